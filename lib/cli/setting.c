#include "cli/setting.h"

#include "base/fault.h"
#include "base/file.h"

#include <string.h>

/* A value, and the name of the flag or variable that gave it. */
typedef struct {
    const char *value;
    const char *origin;
} Given;

bool setting_has_file(const Setting *setting)
{
    return setting->variable && (setting->kind == SETTING_SECRET || setting->kind == SETTING_URL);
}

static const char *variable_value(char **environment, const char *name)
{
    const char *value = g_environ_getenv(environment, name);
    return value && *value ? value : NULL;
}

static bool read_file(Given *given, Arena *arena, const char *path, GError **error)
{
    char *content = file_read_text(arena, path, 1, error);
    if (!content) {
        g_prefix_error(error, "%s: ", given->origin);
        return false;
    }
    given->value = g_strstrip(content);
    if (!*given->value)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "%s: the file %s is empty", given->origin,
                     path);
    return true;
}

static bool read_environment(Given *given, Arena *arena, const Setting *setting, char **environment,
                             GError **error)
{
    *given = (Given){variable_value(environment, setting->variable), setting->variable};
    if (!setting_has_file(setting))
        return true;

    const char *file_variable = arena_printf(arena, "%s_FILE", setting->variable);
    const char *path = variable_value(environment, file_variable);
    if (!path)
        return true;
    if (given->value)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "%s and %s are both set; unset one of them",
                     setting->variable, file_variable);
    given->origin = file_variable;
    return read_file(given, arena, path, error);
}

static bool holds_password(const char *url)
{
    return g_regex_match_simple("://[^/?]*:[^/]*@|[?& ](ssl)?password=", url, 0, 0);
}

static bool check_text(Arena *arena, const Setting *setting, const char *value, GError **error)
{
    if (!*value)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "must not be empty");
    if (setting->kind == SETTING_SECRET && !setting->has_spaces &&
        !g_regex_match_simple("\\A[!-~]+\\z", value, G_REGEX_RAW, 0))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "must be one word of printable ASCII; look for a stray space or line break");
    if (setting->choices && !g_strv_contains(setting->choices, value)) {
        char *choices = arena_adopt(arena, g_strjoinv(", ", (char **)setting->choices), g_free);
        return FAULT(error, FAULT_INVALID_ARGUMENT, "must be one of %s, not \"%s\"", choices,
                     value);
    }
    return !setting->check || setting->check(value, error);
}

static bool store(void *member, Arena *arena, const Setting *setting, const char *value,
                  GError **error)
{
    if (setting->kind == SETTING_SWITCH) {
        *(bool *)member = g_str_equal(value, "true") || g_str_equal(value, "1");
        if (*(bool *)member || g_str_equal(value, "false") || g_str_equal(value, "0"))
            return true;
        return FAULT(error, FAULT_INVALID_ARGUMENT, "must be true or false, not \"%s\"", value);
    }
    if (setting->kind != SETTING_NUMBER) {
        *(const char **)member = arena_strdup(arena, value);
        return check_text(arena, setting, value, error);
    }
    if (!g_ascii_string_to_signed(value, 10, setting->minimum, setting->maximum, member, NULL))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "must be a whole number from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT
                     ", not \"%s\"",
                     setting->minimum, setting->maximum, value);
    return true;
}

bool setting_resolve(void *values, Arena *arena, const Setting *setting, const char *flag_value,
                     char **environment, GError **error)
{
    const char *name =
        setting->flag ? arena_printf(arena, "--%s", setting->flag) : setting->variable;
    if (flag_value && setting->kind == SETTING_URL && holds_password(flag_value))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "%s holds a password, which other users can see on a command line; put the "
                     "URL in %s or %s_FILE",
                     name, setting->variable, setting->variable);

    Given given = {flag_value, name};
    if (!given.value && setting->variable &&
        !read_environment(&given, arena, setting, environment, error))
        return false;
    if (!given.value)
        given = (Given){setting->fallback, name};
    if (!given.value && setting->required)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "%s is required: %s", name, setting->help);
    if (!given.value)
        return true;

    if (store((char *)values + setting->offset, arena, setting, given.value, error))
        return true;
    g_prefix_error(error, "%s ", given.origin);
    return false;
}
