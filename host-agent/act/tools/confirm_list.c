#include "tools/confirm_list.h"

#include "base/fault.h"
#include "base/text.h"
#include "text_match/text_match.h"
#include "tools/catalog.h"
#include "tools/schema.h"

#include <string.h>

enum { LONGEST_LIST = 8192 };

static char **split(Arena *arena, const char *text, const char *separator)
{
    return arena_adopt(arena, g_strsplit(text, separator, -1), (GDestroyNotify)g_strfreev);
}

/* Without white space, or the quotes that a person may put around a label. */
static const char *unwrap(Arena *arena, const char *written)
{
    const char *entry = text_trim(arena, written);
    if (!entry)
        return "";
    const char *const quotes[] = {"\"", "'"};
    for (size_t i = 0; i < G_N_ELEMENTS(quotes); i++) {
        const char *inside = text_between(arena, entry, quotes[i], quotes[i]);
        if (inside)
            return inside;
    }
    return entry;
}

/* A line break or a full-width comma separates entries too. Blank ones are left out. */
static GPtrArray *entries_of(Arena *arena, ConfirmList list)
{
    GPtrArray *entries = arena_list(arena);
    g_auto(GStrv) parts = g_regex_split_simple("[,，\r\n]", list ? list : "", 0, 0);
    for (char **part = parts; *part; part++) {
        const char *entry = unwrap(arena, *part);
        if (!text_same(entry, "", TEXT_ANY_CASE))
            g_ptr_array_add(entries, (char *)entry);
    }
    return entries;
}

/* A misspelt word would count as a label, and hold nothing. */
static bool check_entry(Arena *arena, const char *entry, GError **error)
{
    if (g_regex_match_simple("^irr?ev[a-z]*ble$", entry, G_REGEX_CASELESS, 0) &&
        !text_same(entry, TOOL_IRREVERSIBLE, TEXT_ANY_CASE))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "must say " TOOL_IRREVERSIBLE ", not \"%s\"; for a label, write \"%s*\"",
                     entry, entry);
    const char *with_underscores = g_strdelimit(arena_strdup(arena, entry), "-", '_');
    const bool looks_like_tool =
        g_regex_match_simple("^[a-z]+(_[a-z]+)+$", entry, 0, 0) || tool_find(with_underscores);
    if (looks_like_tool && !tool_find(entry))
        return FAULT(
            error, FAULT_INVALID_ARGUMENT,
            "must name a tool as in open_url, and \"%s\" is not a tool; if it is a label, start "
            "it with a capital",
            entry);
    return true;
}

bool confirm_list_check(const char *list, GError **error)
{
    if (strlen(list) > LONGEST_LIST || !text_is_sound(list, strlen(list)))
        return FAULT(error, FAULT_INVALID_ARGUMENT, "must be UTF-8 text of at most %d bytes",
                     LONGEST_LIST);
    g_autoptr(Arena) arena = arena_new();
    const GPtrArray *entries = entries_of(arena, list);
    if (entries->len == 0)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "must list labels, tools or " TOOL_IRREVERSIBLE ", such as 'Pay*,Delete*'");
    for (guint i = 0; i < entries->len; i++) {
        if (!check_entry(arena, entries->pdata[i], error))
            return false;
    }
    return true;
}

static bool has_word(ConfirmList list, const char *word, TextCase sensitivity)
{
    g_autoptr(Arena) arena = arena_new();
    const GPtrArray *entries = entries_of(arena, list);
    for (guint i = 0; i < entries->len; i++) {
        if (text_same(entries->pdata[i], word, sensitivity))
            return true;
    }
    return false;
}

bool confirm_list_has_tool(ConfirmList list, const char *name)
{
    return has_word(list, name, TEXT_SAME_CASE);
}

bool confirm_list_has_irreversible(ConfirmList list)
{
    return has_word(list, TOOL_IRREVERSIBLE, TEXT_ANY_CASE);
}

/* Both texts are folded. */
static bool matches(Arena *arena, const char *pattern, const char *text)
{
    char **parts = split(arena, pattern, "*");
    if (!parts[0] || !parts[1])
        return g_str_equal(pattern, text);
    if (!g_str_has_prefix(text, parts[0]))
        return false;
    text += strlen(parts[0]);
    char **part = parts + 1;
    for (; part[1]; part++) {
        text = strstr(text, *part);
        if (!text)
            return false;
        text += strlen(*part);
    }
    return g_str_has_suffix(text, *part);
}

const char *confirm_list_match(Arena *arena, ConfirmList list, const char *label)
{
    if (!label)
        return NULL;
    const GPtrArray *entries = entries_of(arena, list);
    const char *whole = text_fold(arena, label);
    char **parts = split(arena, whole, " | ");
    for (guint i = 0; i < entries->len; i++) {
        const char *pattern = text_fold(arena, entries->pdata[i]);
        if (matches(arena, pattern, whole))
            return entries->pdata[i];
        for (char **part = parts; *part; part++) {
            if (matches(arena, pattern, *part))
                return entries->pdata[i];
        }
    }
    return NULL;
}

ConfirmList confirm_list_join(Arena *arena, ConfirmList a, ConfirmList b)
{
    if (!a || !b)
        return a ? a : b;
    return arena_printf(arena, "%s,%s", a, b);
}
