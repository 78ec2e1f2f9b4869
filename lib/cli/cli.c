#include "cli/cli.h"

#include "base/fault.h"
#include "base/log.h"
#include "cli/completion.h"
#include "cli/help.h"
#include "cli/manual.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

/* One of a command's settings, and what its flag was given. */
typedef struct {
    const Setting *setting;
    void *values;
    char *text;
    char **list;
    gboolean switched_on;
} Slot;

ExitCode cli_exit_code(const GError *error)
{
    switch (error->code) {
    case FAULT_INVALID_ARGUMENT:
    case FAULT_NOT_FOUND:
    case FAULT_ALREADY_EXISTS:
        return EXIT_USAGE;
    case FAULT_CANCELLED:
        return EXIT_INTERRUPTED;
    default:
        return EXIT_UNUSABLE;
    }
}

static bool asks_for_help(const char *word)
{
    return g_str_equal(word, "--help") || g_str_equal(word, "-h");
}

static bool any_asks_for_help(char **words)
{
    for (; *words && !g_str_equal(*words, "--"); words++) {
        if (asks_for_help(*words))
            return true;
    }
    return false;
}

/* The command that `*words` starts with; moves `*words` to the last word of its name. */
static const Command *find_command(const Program *program, char ***words)
{
    g_autofree char *two_words = g_strjoin(" ", (*words)[0], (*words)[1], NULL);
    for (const Command *command = program->commands; command->name; command++) {
        if (g_str_equal(command->name, **words))
            return command;
        if (g_str_equal(command->name, two_words)) {
            ++*words;
            return command;
        }
    }
    return NULL;
}

static GPtrArray *list_slots(Arena *arena, const Command *command, void *settings)
{
    GPtrArray *slots = arena_list(arena);
    for (const CommandSettings *use = command->settings; use->group; use++) {
        for (const Setting *setting = use->group->rows; setting->help; setting++) {
            Slot *slot = ARENA_NEW(arena, Slot, 1);
            *slot = (Slot){.setting = setting, .values = (char *)settings + use->offset};
            g_ptr_array_add(slots, slot);
        }
    }
    return slots;
}

static GOptionEntry entry_for(Slot *slot)
{
    const char *flag = slot->setting->flag;
    if (slot->setting->kind == SETTING_SWITCH)
        return (GOptionEntry){flag, .arg = G_OPTION_ARG_NONE, .arg_data = &slot->switched_on};
    if (slot->setting->kind == SETTING_LIST || slot->setting->joins_repeats)
        return (GOptionEntry){flag, .arg = G_OPTION_ARG_FILENAME_ARRAY, .arg_data = &slot->list};
    return (GOptionEntry){flag, .arg = G_OPTION_ARG_FILENAME, .arg_data = &slot->text};
}

/* `*operands` stays NULL if there are none. Values are parsed as file names, which GLib passes on
 * unconverted. */
static bool parse_flags(char ***operands, Arena *arena, GPtrArray *slots, char **words,
                        GError **error)
{
    GOptionEntry *entries = ARENA_NEW(arena, GOptionEntry, slots->len + 2);
    GOptionEntry *entry = entries;
    *entry++ = (GOptionEntry){
        .long_name = G_OPTION_REMAINING, .arg = G_OPTION_ARG_FILENAME_ARRAY, .arg_data = operands};
    for (guint i = 0; i < slots->len; i++) {
        Slot *slot = slots->pdata[i];
        if (slot->setting->flag)
            *entry++ = entry_for(slot);
    }

    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_add_main_entries(context, entries, NULL);
    g_auto(GStrv) copy = g_strdupv(words);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(context, &copy, &cause)) {
        /* An unknown flag is quoted whole, and may have been given a secret. */
        int shown = (int)strcspn(cause->message, "=");
        return FAULT(error, FAULT_INVALID_ARGUMENT, "%.*s", shown, cause->message);
    }
    for (guint i = 0; i < slots->len; i++) {
        const Slot *slot = slots->pdata[i];
        arena_adopt(arena, slot->text, g_free);
        arena_adopt(arena, slot->list, (GDestroyNotify)g_strfreev);
    }
    arena_adopt(arena, *operands, (GDestroyNotify)g_strfreev);
    return true;
}

static bool check_operands(const Command *command, char **operands, GError **error)
{
    guint count = operands ? g_strv_length(operands) : 0;
    if (!command->operand && count > 0)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "%s takes no arguments, only flags",
                     command->name);
    if (command->operand && count == 0)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "%s needs a %s", command->name,
                     command->operand);
    if (count > 1)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "%s takes one %s; put it in quotes if it has spaces", command->name,
                     command->operand);
    return true;
}

static bool resolve_slots(Arena *arena, GPtrArray *slots, GError **error)
{
    g_auto(GStrv) environment = g_get_environ();
    for (guint i = 0; i < slots->len; i++) {
        const Slot *slot = slots->pdata[i];
        const char *flag_value = slot->switched_on ? "true" : slot->text;
        if (slot->list && slot->setting->joins_repeats)
            flag_value = arena_adopt(arena, g_strjoinv(",", slot->list), g_free);
        else if (slot->list)
            memcpy((char *)slot->values + slot->setting->offset, &slot->list, sizeof slot->list);
        if (!setting_resolve(slot->values, arena, slot->setting, flag_value, environment, error))
            return false;
    }
    return true;
}

static ExitCode run_command(const Program *program, const Command *command, char **words)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    void *settings = arena_alloc(arena, 1, program->settings_size);
    GPtrArray *slots = list_slots(arena, command, settings);
    char **operands = NULL;
    if (!parse_flags(&operands, arena, slots, words, &error) ||
        !check_operands(command, operands, &error) || !resolve_slots(arena, slots, &error)) {
        g_message("%s (see `%s %s --help`)", error->message, program->name, command->name);
        return EXIT_USAGE;
    }

    ExitCode code = command->run(arena, settings, operands ? operands[0] : NULL, &error);
    if (error)
        g_message("%s", error->message);
    return code;
}

static ExitCode print_completion(const Program *program, const char *shell)
{
    g_autoptr(GError) error = NULL;
    if (completion_print(stdout, program, shell, &error))
        return EXIT_DONE;
    g_message("--completion: %s", error->message);
    return EXIT_USAGE;
}

static ExitCode dispatch(const Program *program, char **words)
{
    if (!words[0]) {
        help_print_program(stderr, program);
        return EXIT_USAGE;
    }
    if (g_str_equal(words[0], "--version")) {
        printf("%s %s\n", program->name, program->version);
        return EXIT_DONE;
    }
    if (g_str_equal(words[0], "--manual")) {
        manual_print(stdout, program);
        return EXIT_DONE;
    }
    if (g_str_equal(words[0], "--completion"))
        return print_completion(program, words[1]);

    const Command *command = find_command(program, &words);
    if (command && !any_asks_for_help(words))
        return run_command(program, command, words);
    if (command) {
        help_print_command(stdout, program, command);
        return EXIT_DONE;
    }
    if (g_str_equal(words[0], "help") || any_asks_for_help(words)) {
        help_print_program(stdout, program);
        return EXIT_DONE;
    }
    g_message("\"%.*s\" is not a command", (int)strcspn(words[0], "="), words[0]);
    help_print_program(stderr, program);
    return EXIT_USAGE;
}

ExitCode cli_main(const Program *program, char **argv)
{
    g_set_prgname(program->name);
    log_start();
    /* A closed pipe or a file size limit must be an error from write(), and not end the process. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    ExitCode code = dispatch(program, argv + 1);
    if ((fflush(stdout) != 0 || ferror(stdout)) && code == EXIT_DONE) {
        g_message("the result could not be written to standard output");
        return EXIT_UNUSABLE;
    }
    return code;
}
