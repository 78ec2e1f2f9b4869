#include "flow/check_list.h"

#include "flow/check.h"
#include "flow/check_yaml.h"

bool check_list_is_empty(const CheckList *checks)
{
    return !checks || checks->len == 0;
}

void check_list_add(CheckList *checks, Arena *arena, const Pb__Sign *sign, const json_t *values)
{
    Check *check = ARENA_NEW(arena, Check, 1);
    *check = (Check){sign, values};
    g_ptr_array_add(checks, check);
}

void check_list_add_final(CheckList *checks, Arena *arena, const Skill *skill, const json_t *values)
{
    for (size_t i = 0; i < skill->n_final_signs; i++) {
        if (skill->final_signs[i]->kind != CHECK_KIND(CHANGED))
            check_list_add(checks, arena, skill->final_signs[i], values);
    }
}

bool check_list_read(CheckList *checks, Arena *arena, const YamlNode *node, const json_t *values,
                     GError **error)
{
    const GPtrArray *items = yaml_items(arena, node);
    for (guint i = 0; i < items->len; i++) {
        const YamlNode *item = items->pdata[i];
        const Pb__Sign *sign = check_yaml_read(arena, item, values, false, error);
        if (!sign)
            return false;
        if (sign->kind == CHECK_KIND(CHANGED))
            return YAML_FAULT(error, item, "changed is a sign of a step, and no check");
        check_list_add(checks, arena, sign, values);
    }
    return true;
}

static bool has_comment(const YamlNode *node)
{
    for (guint i = 0; i < node->items->len; i++) {
        if (has_comment(node->items->pdata[i]))
            return true;
    }
    return node->comment != NULL;
}

bool check_list_parse(CheckList *checks, Arena *arena, const char *text, GError **error)
{
    const YamlNode *node = yaml_parse(arena, text, NULL);
    if (!node || node->kind != YAML_KIND_MAP || has_comment(node))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "a check is written as 'shows: Buy milk'; put its text in double quotes if it "
                     "has a colon or a #, or starts with punctuation");
    return check_list_read(checks, arena, node, json_doc_adopt(arena, json_object()), error);
}

const char *check_list_find_mismatch(Arena *arena, const CheckList *checks, const Screen *screen)
{
    for (guint i = 0; checks && i < checks->len; i++) {
        const Check *check = checks->pdata[i];
        const CheckContext context = {.screen = screen, .values = check->values};
        const char *mismatch =
            checks_find_mismatch(arena, (Pb__Sign *const *)&check->sign, 1, &context);
        if (mismatch)
            return mismatch;
    }
    return NULL;
}
