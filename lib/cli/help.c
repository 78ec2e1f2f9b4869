#include "cli/help.h"

#include <string.h>

static const char *synopsis(Arena *arena, const Command *command)
{
    return command->operand ? arena_printf(arena, "%s %s", command->name, command->operand)
                            : command->name;
}

void help_print_program(FILE *out, const Program *program)
{
    g_autoptr(Arena) arena = arena_new();
    fprintf(out, "Usage: %s COMMAND [FLAGS]\n\n%s\n\nCommands:\n", program->name, program->summary);
    int width = 0;
    for (const Command *command = program->commands; command->name; command++)
        width = MAX(width, (int)strlen(synopsis(arena, command)));
    for (const Command *command = program->commands; command->name; command++)
        fprintf(out, "  %-*s  %s\n", width, synopsis(arena, command), command->summary);
    fprintf(out, "\n`%s COMMAND --help` lists a command's settings.\n", program->name);
    fputs("--version prints the version, --manual the man page, and --completion SHELL the\n"
          "completion script for bash, zsh or fish.\n",
          out);
}

static void print_setting(FILE *out, const Setting *setting)
{
    fputs("  ", out);
    if (setting->flag)
        fprintf(out, "--%s", setting->flag);
    if (setting->flag && setting->placeholder)
        fprintf(out, " %s", setting->placeholder);
    if (setting->variable)
        fprintf(out, "%s%s", setting->flag ? ", " : "", setting->variable);
    if (setting_has_file(setting))
        fprintf(out, ", %s_FILE", setting->variable);

    fprintf(out, "\n      %s\n", setting->help);
    if (setting->choices) {
        g_autofree char *choices = g_strjoinv(", ", (char **)setting->choices);
        fprintf(out, "      one of: %s\n", choices);
    }
    if (setting->fallback)
        fprintf(out, "      default: %s\n", setting->fallback);
}

void help_print_command(FILE *out, const Program *program, const Command *command)
{
    g_autoptr(Arena) arena = arena_new();
    fprintf(out, "Usage: %s %s [FLAGS]\n\n%s\n", program->name, synopsis(arena, command),
            command->summary);
    for (const CommandSettings *use = command->settings; use->group; use++) {
        fprintf(out, "\n%s:\n", use->group->title);
        for (const Setting *setting = use->group->rows; setting->help; setting++)
            print_setting(out, setting);
    }
}
