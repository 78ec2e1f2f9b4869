#include "flow/yaml_text.h"

#include <string.h>

bool check_yaml_read_trimmed(const char **text, Arena *arena, const YamlNode *node, GError **error)
{
    if (!node)
        return true;
    if (!yaml_read_text(text, node, error))
        return false;
    /* A text that was pasted may end in a no-break space. */
    const char *start = *text, *end = start + strlen(start);
    while (g_unichar_isspace(g_utf8_get_char(start)))
        start = g_utf8_next_char(start);
    while (end > start && g_unichar_isspace(g_utf8_get_char(g_utf8_prev_char(end))))
        end = g_utf8_prev_char(end);
    *text = arena_copy(arena, start, (size_t)(end - start));
    return true;
}

bool check_yaml_read_keyword(const char **keyword, Arena *arena, const YamlNode *node,
                             GError **error)
{
    if (!node)
        return true;
    if (!check_yaml_read_trimmed(keyword, arena, node, error))
        return false;
    *keyword = arena_adopt(arena, g_ascii_strdown(*keyword, -1), g_free);
    /* YAML tools write a bare on as true. */
    if (g_str_equal(*keyword, "true"))
        *keyword = "on";
    else if (g_str_equal(*keyword, "false"))
        *keyword = "off";
    return true;
}

bool check_yaml_read_screen_text(const char **text, Arena *arena, const YamlNode *node,
                                 GError **error)
{
    const char *comment = node ? node->comment : NULL;
    if (comment && *comment && !g_ascii_isspace(*comment) && *comment != '#')
        return YAML_FAULT(error, node,
                          "YAML ends this text at the #; put the whole text in quotes, or put a "
                          "space after the # if it starts a comment");
    if (comment && g_ascii_isdigit(comment[strspn(comment, " \t")]))
        g_warning(
            "line %d: YAML ends this text at the #; put it in quotes if the number is part of it",
            node->line);
    return check_yaml_read_trimmed(text, arena, node, error);
}

bool check_yaml_check_variables(const YamlNode *node, const json_t *values, GError **error)
{
    if (!node || node->kind != YAML_KIND_TEXT)
        return true;
    g_auto(GStrv) pieces =
        g_regex_split_simple("\\{\\{(?!secret:)([^{}]{0,40})\\}\\}", node->text, 0, 0);
    for (guint i = 1; i < g_strv_length(pieces); i += 2) {
        if (!json_object_get(values, pieces[i]))
            return YAML_FAULT(error, node, "{{%s}} is not among the variables", pieces[i]);
    }
    return true;
}
