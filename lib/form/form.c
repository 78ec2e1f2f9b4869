#include "form/form.h"

#include "base/text.h"

#include <string.h>

bool form_locate(const Form *form, GError **error)
{
    g_prefix_error(error, "line %d: ", form->line);
    return false;
}

const Form *form_get(const Form *map, const char *key)
{
    for (guint i = 0; map && map->kind == FORM_MAP && i < map->items->len; i++) {
        const Form *entry = map->items->pdata[i];
        if (g_str_equal(entry->key, key))
            return entry;
    }
    return NULL;
}

const Form *form_get_filled(const Form *map, const char *key)
{
    const Form *entry = form_get(map, key);
    return entry && entry->kind != FORM_NULL ? entry : NULL;
}

bool form_is_map(const Form *form, const char *keys, GError **error)
{
    if (form && form->kind != FORM_MAP)
        return FORM_FAULT(error, form, "expected lines of `key: value` here%s%s",
                          keys ? ", with the keys " : "", keys ? keys : "");
    g_auto(GStrv) known = g_strsplit(keys ? keys : "", ", ", -1);
    g_autoptr(Arena) arena = arena_new();
    for (guint i = 0; form && keys && i < form->items->len; i++) {
        const Form *entry = form->items->pdata[i];
        if (!g_strv_contains((const char *const *)known, entry->key))
            return FORM_FAULT(error, entry, "unknown key \"%s\"; here there can be %s",
                              text_shorten(arena, entry->key, 60, "…"), *keys ? keys : "none");
    }
    return true;
}

bool form_text(const char **text, const Form *form, GError **error)
{
    if (form && form->kind == FORM_NULL)
        return FORM_FAULT(
            error, form,
            "%s has no value; a text that is empty, is null or starts with # needs quotes",
            form->key);
    if (form && form->kind != FORM_TEXT)
        return FORM_FAULT(
            error, form,
            "%s must be one text; one that starts with [ or {, or holds \": \", needs quotes",
            form->key);
    if (form)
        *text = form->text;
    return true;
}

bool form_flag(bool *flag, const Form *form, GError **error)
{
    if (!form)
        return true;
    const char *text = form->kind == FORM_TEXT ? form->text : "";
    *flag = g_regex_match_simple("\\A(true|yes|on)\\z", text, G_REGEX_CASELESS, 0);
    return *flag || g_regex_match_simple("\\A(false|no|off)\\z", text, G_REGEX_CASELESS, 0) ||
           FORM_FAULT(error, form, "%s must be true or false", form->key);
}

bool form_number(gint64 *number, const Form *form, gint64 least, gint64 most, GError **error)
{
    return !form ||
           (form->kind == FORM_TEXT &&
            g_ascii_string_to_signed(form->text, 10, least, most, number, NULL)) ||
           FORM_FAULT(error, form,
                      "%s must be a whole number from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT,
                      form->key, least, most);
}

bool form_check_format(const Form *root, int newest, GError **error)
{
    const Form *form = form_get(root, "format");
    gint64 format = newest;
    return form_number(&format, form, 1, G_MAXINT32, error) &&
           (format <= newest ||
            FORM_FAULT(error, form, "this format is from a newer host-agent; upgrade this one"));
}

const GPtrArray *form_items(Arena *arena, const Form *form)
{
    if (form && form->kind == FORM_LIST)
        return form->items;
    GPtrArray *items = arena_list(arena);
    if (form && form->kind != FORM_NULL)
        g_ptr_array_add(items, (void *)form);
    return items;
}
