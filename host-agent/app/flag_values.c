#include "app/flag_values.h"

#include "base/text.h"
#include "event/event.h"

#include <string.h>

const char *flag_text(Arena *arena, const char *argument)
{
    return argument ? text_mend(arena, argument, strlen(argument)) : NULL;
}

json_t *flag_assignments(Arena *arena, const char *const *assignments, GError **error)
{
    json_t *values = json_doc_adopt(arena, json_object());
    for (const char *const *given = assignments; given && *given; given++) {
        char *name = text_mend(arena, *given, strlen(*given));
        char *equals = strchr(name, '=');
        if (!equals)
            return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                              "--set takes NAME=VALUE, such as item=milk");
        *equals = '\0';
        if (json_object_get(values, name))
            return FAULT_NULL(error, FAULT_INVALID_ARGUMENT, "--set gives %s twice", name);
        json_object_set_new(values, name, json_string(equals + 1));
    }
    return values;
}

GPtrArray *flag_names(Arena *arena, const char *flag, const char *list, GError **error)
{
    char **words =
        arena_adopt(arena, g_strsplit(list ? list : "", ",", -1), (GDestroyNotify)g_strfreev);
    GPtrArray *names = arena_list(arena);
    for (char **word = words; *word; word++)
        g_ptr_array_add(names, g_strstrip(*word));
    if (event_check_labels((const char **)names->pdata, names->len, error))
        return names;
    g_prefix_error(error, "%s ", flag);
    return NULL;
}

CheckList *flag_checks(Arena *arena, const char *flag, const char *const *texts, GError **error)
{
    CheckList *checks = arena_list(arena);
    for (const char *const *text = texts; text && *text; text++) {
        if (!check_list_parse(checks, arena, flag_text(arena, *text), error)) {
            g_prefix_error(error, "%s: ", flag);
            return NULL;
        }
    }
    return checks;
}

bool flag_check_task_id(const char *task_id, GError **error)
{
    if (event_check_id(task_id, error))
        return true;
    g_prefix_error(error, "TASK_ID ");
    return false;
}
