#include "flow/check_list.h"

#include "flow/check.h"
#include "flow/check_yaml.h"
#include "flow/target.h"
#include "message/message.h"
#include "skill/wording.h"

bool check_list_is_empty(const CheckList *checks)
{
    return !checks || checks->len == 0;
}

void check_list_add(CheckList *checks, Arena *arena, Check check)
{
    Check *copy = ARENA_NEW(arena, Check, 1);
    *copy = check;
    g_ptr_array_add(checks, copy);
}

void check_list_add_final(CheckList *checks, Arena *arena, const Skill *skill, const json_t *values)
{
    for (size_t i = 0; i < skill->n_final_signs; i++) {
        const Pb__Sign *sign = skill->final_signs[i];
        const gint64 timeout =
            sign->timeout_seconds > 0 ? (gint64)sign->timeout_seconds : CHECK_DEFAULT_TIMEOUT;
        if (sign->kind != CHECK_KIND(CHANGED))
            check_list_add(checks, arena, (Check){sign, values, timeout});
    }
}

static bool read_check(Check *check, Arena *arena, const YamlNode *node, GError **error)
{
    check->sign = check_yaml_read(arena, node, check->values, CHECK_AUTHORED, error);
    if (!check->sign)
        return false;
    if (check->sign->kind == CHECK_KIND(CHANGED))
        return YAML_FAULT(
            error, node,
            "changed is a sign of a step in a skill file, and cannot be used as a check");
    return yaml_read_number(&check->timeout_seconds, yaml_get(node, "timeout"), 0,
                            CHECK_LONGEST_TIMEOUT_SECONDS, error);
}

bool check_list_read(CheckList *checks, Arena *arena, const YamlNode *node, const json_t *values,
                     GError **error)
{
    const GPtrArray *items = yaml_items(arena, node);
    for (guint i = 0; i < items->len; i++) {
        Check check = {.values = values, .timeout_seconds = CHECK_DEFAULT_TIMEOUT};
        if (!read_check(&check, arena, items->pdata[i], error))
            return false;
        check_list_add(checks, arena, check);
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

CheckList *check_list_with_values(Arena *arena, const CheckList *checks, const json_t *values)
{
    CheckList *copy = arena_list(arena);
    for (guint i = 0; checks && i < checks->len; i++) {
        const Check *check = checks->pdata[i];
        check_list_add(copy, arena, (Check){check->sign, values, check->timeout_seconds});
    }
    return copy;
}

static guint count_questions(const CheckList *checks)
{
    guint count = 0;
    for (guint i = 0; checks && i < checks->len; i++)
        count += ((const Check *)checks->pdata[i])->sign->kind == CHECK_KIND(ASK);
    return count;
}

bool check_list_needs_model(const CheckList *checks)
{
    return count_questions(checks) > 0;
}

bool check_list_verifies(const CheckList *checks)
{
    return checks && count_questions(checks) < checks->len;
}

const char *check_describe(Arena *arena, const Check *check)
{
    const Pb__Sign *sign = check->sign;
    const char *kind = message_enum_name(arena, &pb__sign_kind__descriptor, (int)sign->kind);
    const char *text = wording_fill(arena, sign->text, check->values);
    if (!sign->target)
        return arena_printf(arena, "%s \"%s\"", kind, text);
    return arena_printf(arena, "%s \"%s\" of %s", kind, text,
                        target_describe(arena, sign->target, check->values));
}

static const char *describe(Arena *arena, const Pb__Sign *sign, const json_t *values)
{
    return arena_printf(arena, "%s\n%s", wording_fill(arena, sign->text, values),
                        sign->target ? target_describe(arena, sign->target, values) : "");
}

const char *check_filled_text(Arena *arena, const Check *check)
{
    return describe(arena, check->sign, check->values);
}

json_t *check_used_values(Arena *arena, const Check *check)
{
    json_t *used = json_doc_adopt(arena, json_object());
    const GPtrArray *names = wording_names(arena, describe(arena, check->sign, NULL));
    for (guint i = 0; i < names->len; i++) {
        json_t *value = json_object_get(check->values, names->pdata[i]);
        if (value)
            json_object_set(used, names->pdata[i], value);
    }
    return used;
}

const char *check_list_find_mismatch(Arena *arena, const CheckList *checks, const Screen *screen)
{
    for (guint i = 0; checks && i < checks->len; i++) {
        const Check *check = checks->pdata[i];
        const CheckContext context = {.screen = screen, .values = check->values, .is_strict = true};
        const char *mismatch =
            checks_find_mismatch(arena, (Pb__Sign *const *)&check->sign, 1, &context);
        if (mismatch)
            return mismatch;
    }
    return NULL;
}
