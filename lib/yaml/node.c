#include "yaml/node.h"

#include "base/text.h"
#include "text_match/nearest.h"

#include <string.h>

bool yaml_locate(const YamlNode *node, GError **error)
{
    g_prefix_error(error, "line %d: ", node->line);
    return false;
}

const YamlNode *yaml_get(const YamlNode *map, const char *key)
{
    for (guint i = 0; map && map->kind == YAML_KIND_MAP && i < map->items->len; i++) {
        const YamlNode *entry = map->items->pdata[i];
        if (g_str_equal(entry->key, key))
            return entry;
    }
    return NULL;
}

const YamlNode *yaml_get_filled(const YamlNode *map, const char *key)
{
    const YamlNode *entry = yaml_get(map, key);
    return entry && entry->kind != YAML_KIND_NULL ? entry : NULL;
}

static const char *suggest_key(Arena *arena, const char *key, GStrv known)
{
    const GPtrArray *nearest =
        text_nearest(arena, key, (const char *const *)known, g_strv_length(known), 1);
    if (nearest->len == 0)
        return "";
    return arena_printf(arena, " (did you mean \"%s\"?)", (char *)nearest->pdata[0]);
}

bool yaml_is_map(const YamlNode *node, const char *keys, GError **error)
{
    if (node && node->kind != YAML_KIND_MAP)
        return YAML_FAULT(error, node, "expected lines of `key: value` here%s%s",
                          keys ? ", with the keys " : "", keys ? keys : "");
    g_auto(GStrv) known = g_strsplit(keys ? keys : "", ", ", -1);
    g_autoptr(Arena) arena = arena_new();
    for (guint i = 0; node && keys && i < node->items->len; i++) {
        const YamlNode *entry = node->items->pdata[i];
        if (!g_strv_contains((const char *const *)known, entry->key))
            return YAML_FAULT(error, entry, "unknown key \"%s\"%s; here there can be %s",
                              text_shorten(arena, entry->key, 60, "…"),
                              suggest_key(arena, entry->key, known), *keys ? keys : "none");
    }
    return true;
}

bool yaml_read_text(const char **text, const YamlNode *node, GError **error)
{
    if (node && node->kind == YAML_KIND_NULL)
        return YAML_FAULT(
            error, node,
            "%s has no value; a text that is empty, is null or starts with # needs quotes",
            node->key);
    if (node && node->kind != YAML_KIND_TEXT)
        return YAML_FAULT(
            error, node,
            "%s must be one text; one that starts with [ or {, or holds \": \", needs quotes",
            node->key);
    if (node)
        *text = node->text;
    return true;
}

bool yaml_read_flag(bool *flag, const YamlNode *node, GError **error)
{
    if (!node)
        return true;
    const char *text = node->kind == YAML_KIND_TEXT ? node->text : "";
    *flag = g_regex_match_simple("\\A(true|yes|on)\\z", text, G_REGEX_CASELESS, 0);
    if (!*flag && !g_regex_match_simple("\\A(false|no|off)\\z", text, G_REGEX_CASELESS, 0))
        return YAML_FAULT(error, node, "%s must be true or false", node->key);
    return true;
}

bool yaml_read_number(gint64 *number, const YamlNode *node, gint64 least, gint64 most,
                      GError **error)
{
    if (!node)
        return true;
    if (node->kind == YAML_KIND_TEXT &&
        g_ascii_string_to_signed(node->text, 10, least, most, number, NULL))
        return true;
    return YAML_FAULT(error, node,
                      "%s must be a whole number from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT,
                      node->key, least, most);
}

bool yaml_check_format(const YamlNode *root, int newest, GError **error)
{
    const YamlNode *node = yaml_get(root, "format");
    gint64 format = newest;
    if (!yaml_read_number(&format, node, 1, G_MAXINT32, error))
        return false;
    if (format > newest)
        return YAML_FAULT(error, node, "this format is from a newer host-agent; upgrade this one");
    return true;
}

const GPtrArray *yaml_items(Arena *arena, const YamlNode *node)
{
    if (node && node->kind == YAML_KIND_LIST)
        return node->items;
    GPtrArray *items = arena_list(arena);
    if (node && node->kind != YAML_KIND_NULL)
        g_ptr_array_add(items, (void *)node);
    return items;
}
