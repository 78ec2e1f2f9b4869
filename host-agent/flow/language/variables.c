#include "language/variables.h"

#include "language/suggestion.h"
#include "skill/wording.h"

#include <stdlib.h>
#include <string.h>

#define SECRET_START "{{secret:"
#define DAYS_AFTER "today_plus_"
#define DAYS_BEFORE "today_minus_"

enum { MOST_DAY_DIGITS = 5, LONGEST_PLACEHOLDER = 40 };

const BuiltIns *variables_sample_built_ins(Arena *arena)
{
    BuiltIns *sample = ARENA_NEW(arena, BuiltIns, 1);
    sample->unique = "unique";
    g_date_set_dmy(&sample->today, 1, G_DATE_JANUARY, 2000);
    return sample;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the YAML
void variables_rename_dates(Arena *arena, const YamlNode *node)
{
    for (guint i = 0; i < node->items->len; i++)
        variables_rename_dates(arena, node->items->pdata[i]);
    if (!node->text || !strstr(node->text, "{{today"))
        return;
    g_autoptr(GRegex) after = g_regex_new("\\{\\{today *\\+ *(?=[0-9]{1,5}\\}\\})", 0, 0, NULL);
    g_autoptr(GRegex) before = g_regex_new("\\{\\{today *- *(?=[0-9]{1,5}\\}\\})", 0, 0, NULL);
    g_autofree char *half =
        g_regex_replace_literal(after, node->text, -1, 0, "{{" DAYS_AFTER, 0, NULL);
    ((YamlNode *)node)->text = arena_adopt(
        arena, g_regex_replace_literal(before, half, -1, 0, "{{" DAYS_BEFORE, 0, NULL), g_free);
}

static bool read_days(int *days, const char *name, const char *prefix)
{
    if (!g_str_has_prefix(name, prefix))
        return false;
    const char *digits = name + strlen(prefix);
    const size_t count = strspn(digits, G_CSET_DIGITS);
    if (count == 0 || count > MOST_DAY_DIGITS || digits[count])
        return false;
    *days = (int)strtol(digits, NULL, 10);
    return true;
}

/* NULL if there is none of that name. */
static const char *built_in_value(Arena *arena, const BuiltIns *built_ins, const char *name)
{
    if (g_str_equal(name, "unique"))
        return built_ins->unique;
    GDate date = built_ins->today;
    int days = 0;
    if (read_days(&days, name, DAYS_AFTER))
        g_date_add_days(&date, (guint)days);
    else if (read_days(&days, name, DAYS_BEFORE))
        g_date_subtract_days(&date, (guint)days);
    else if (!g_str_equal(name, "today"))
        return NULL;
    return arena_printf(arena, "%04d-%02d-%02d", g_date_get_year(&date), g_date_get_month(&date),
                        g_date_get_day(&date));
}

bool variables_is_built_in(const char *name)
{
    g_autoptr(Arena) arena = arena_new();
    return built_in_value(arena, variables_sample_built_ins(arena), name) != NULL;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the YAML
void variables_collect_names(GPtrArray *names, Arena *arena, const YamlNode *node)
{
    if (!node)
        return;
    for (guint i = 0; i < node->items->len; i++)
        variables_collect_names(names, arena, node->items->pdata[i]);
    const GPtrArray *used = wording_names(arena, node->text);
    for (guint i = 0; i < used->len; i++) {
        if (!g_ptr_array_find_with_equal_func(names, used->pdata[i], g_str_equal, NULL))
            g_ptr_array_add(names, used->pdata[i]);
    }
}

bool variables_check_name(const YamlNode *entry, GError **error)
{
    if (g_regex_match_simple("\\A[a-z][a-z0-9_]{0,31}\\z", entry->key, 0, 0))
        return true;
    return YAML_FAULT(error, entry,
                      "a variable's name is 1 to 32 of a-z 0-9 _, the first a letter");
}

static Values values_new(Arena *arena)
{
    return (Values){json_doc_adopt(arena, json_object()), json_doc_adopt(arena, json_object()),
                    json_doc_adopt(arena, json_object())};
}

static void values_set(Values *values, const char *name, const char *plain, const char *authored,
                       const char *for_url)
{
    json_object_set_new(values->plain, name, json_string(plain));
    json_object_set_new(values->authored, name, json_string(authored));
    json_object_set_new(values->for_url, name, json_string(for_url));
}

VariableScope *variables_nest_scope(Arena *arena, const json_t *templates,
                                    const VariableScope *outer)
{
    VariableScope *scope = ARENA_NEW(arena, VariableScope, 1);
    *scope = (VariableScope){outer, values_new(arena), outer->read, outer->built_ins};
    g_autoptr(Arena) scratch = arena_new();
    const char *name;
    json_t *entry;
    json_object_foreach((json_t *)templates, name, entry)
    {
        const char *template = json_string_value(entry);
        const Values used = variables_select(scratch, outer, wording_names(scratch, template));
        values_set(&scope->declared, name, wording_fill(scratch, template, used.plain),
                   wording_fill(scratch, template, used.authored),
                   wording_fill(scratch, template, used.for_url));
    }
    return scope;
}

VariableScope *variables_new_scope(Arena *arena, const json_t *templates, const BuiltIns *built_ins)
{
    VariableScope *empty = ARENA_NEW(arena, VariableScope, 1);
    *empty = (VariableScope){.read = json_doc_adopt(arena, json_object()), .built_ins = built_ins};
    return variables_nest_scope(arena, templates, empty);
}

static const Values *find_declared(const VariableScope *scope, const char *name)
{
    while (scope && !json_object_get(scope->declared.plain, name))
        scope = scope->outer;
    return scope ? &scope->declared : NULL;
}

const char *variables_fill(Arena *arena, const VariableScope *scope, const char *template)
{
    const Values values = variables_select(arena, scope, wording_names(arena, template));
    return wording_fill(arena, template, values.plain);
}

bool variables_is_declared(const VariableScope *scope, const char *name)
{
    return find_declared(scope, name) != NULL;
}

bool variables_has(const VariableScope *scope, const char *name)
{
    return find_declared(scope, name) || json_object_get(scope->read, name) ||
           variables_is_built_in(name);
}

static void append_names(GString *names, const json_t *values)
{
    for (void *at = json_object_iter((json_t *)values); at;
         at = json_object_iter_next((json_t *)values, at))
        g_string_append_printf(names, ", %s", json_object_iter_key(at));
}

static bool refuse_name(const VariableScope *scope, const YamlNode *node, const char *name,
                        GError **error)
{
    g_autoptr(GString) known = g_string_new("unique, today");
    append_names(known, scope->read);
    for (; scope; scope = scope->outer)
        append_names(known, scope->declared.plain);
    g_autoptr(Arena) arena = arena_new();
    const char *nearest = suggestion_find(arena, name, known->str);
    if (nearest)
        return YAML_FAULT(error, node, "{{%s}} is not among the variables; did you mean {{%s}}?",
                          name, nearest);
    return YAML_FAULT(error, node,
                      "{{%s}} is not among the variables; add it to `variables`, or `read` it in a "
                      "step that always runs before this one",
                      name);
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the YAML
bool variables_check_used(const VariableScope *scope, const YamlNode *node, GError **error)
{
    for (guint i = 0; node && i < node->items->len; i++) {
        if (!variables_check_used(scope, node->items->pdata[i], error))
            return false;
    }
    for (const char *at = node ? node->text : NULL; at && (at = strstr(at, "{{")); at++) {
        const size_t length = strcspn(at + 2, "{}");
        if (length > LONGEST_PLACEHOLDER || !g_str_has_prefix(at + 2 + length, "}}"))
            continue;
        g_autofree char *name = g_strndup(at + 2, length);
        if (!g_str_has_prefix(at, SECRET_START) && !variables_has(scope, name))
            return refuse_name(scope, node, name, error);
    }
    return true;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the YAML
bool variables_check_braces(const VariableScope *scope, const YamlNode *node, GError **error)
{
    for (guint i = 0; node && i < node->items->len; i++) {
        if (!variables_check_braces(scope, node->items->pdata[i], error))
            return false;
    }
    for (const char *at = node ? node->text : NULL; at && (at = strchr(at, '{')); at++) {
        const size_t length = strcspn(at + 1, "{}");
        const char *end = at + 1 + length;
        if (*end != '}' || (at > node->text && at[-1] == '{' && end[1] == '}'))
            continue;
        g_autofree char *name = g_strndup(at + 1, length);
        if (variables_has(scope, name) || g_str_has_prefix(name, "secret:"))
            return YAML_FAULT(error, node, "write {{%s}}, with two braces on each side", name);
    }
    return true;
}

Values variables_select(Arena *arena, const VariableScope *scope, const GPtrArray *names)
{
    Values values = values_new(arena);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        const Values *declared = find_declared(scope, name);
        const char *read = json_doc_text(scope->read, name);
        const char *built_in = built_in_value(arena, scope->built_ins, name);
        if (declared) {
            values_set(&values, name, json_doc_text(declared->plain, name),
                       json_doc_text(declared->authored, name),
                       json_doc_text(declared->for_url, name));
        } else if (read) {
            g_autofree char *encoded = g_uri_escape_string(read, NULL, FALSE);
            values_set(&values, name, read, "?", encoded);
        } else if (built_in) {
            values_set(&values, name, built_in, built_in, built_in);
        }
    }
    return values;
}

bool values_bring_read_text(const Values *values, const char *template)
{
    g_autoptr(Arena) arena = arena_new();
    return !g_str_equal(wording_fill(arena, template, values->for_url),
                        wording_fill(arena, template, values->authored));
}

/* Each placeholder of the text, one after the other. */
static const char *list_secrets(Arena *arena, const char *text)
{
    GString *secrets = arena_string(arena);
    for (const char *at = text; (at = strstr(at, SECRET_START)); at++)
        g_string_append_len(secrets, at, (gssize)strcspn(at, "}"));
    return secrets->str;
}

bool values_forge_secret(const Values *values, const char *template)
{
    g_autoptr(Arena) arena = arena_new();
    return !g_str_equal(list_secrets(arena, wording_fill(arena, template, values->plain)),
                        list_secrets(arena, wording_fill(arena, template, values->authored)));
}
