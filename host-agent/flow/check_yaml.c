#include "flow/check_yaml.h"

#include "base/text.h"
#include "flow/check.h"
#include "flow/check_pattern.h"
#include "flow/target_yaml.h"
#include "message/message.h"
#include "skill/skill.h"
#include "skill/wording.h"
#include "text_match/text_match.h"

/* The entry whose key names the check's kind. */
static const YamlNode *find_expectation(const YamlNode *node, GError **error)
{
    const YamlNode *found = NULL;
    guint count = 0;
    for (guint i = 0; i < node->items->len; i++) {
        const YamlNode *entry = node->items->pdata[i];
        if (!g_str_equal(entry->key, "target") && !g_str_equal(entry->key, "timeout")) {
            found = entry;
            count++;
        }
    }
    if (count == 1)
        return found;
    (void)YAML_FAULT(error, node,
                     "a sign is one of " CHECK_KEYS " and changed; start each with a dash");
    return NULL;
}

static bool read_changed(const YamlNode *entry, GError **error)
{
    bool changed = false;
    if (!yaml_read_flag(&changed, entry, error))
        return false;
    if (!changed)
        return YAML_FAULT(error, entry, "changed can only be true; leave it out instead");
    return true;
}

/* A check that a text is gone would always hold if a variable in it were mistyped or empty. */
static bool check_gone_text(const Pb__Sign *sign, Arena *arena, const YamlNode *entry,
                            const json_t *values, GError **error)
{
    if (!check_yaml_check_variables(entry, values, error))
        return false;
    if (!text_trim(arena, wording_fill(arena, sign->text, values)))
        return YAML_FAULT(error, entry, "%s is empty", entry->key);
    return true;
}

static bool read_expectation(Pb__Sign *sign, Arena *arena, const YamlNode *entry,
                             const json_t *values, CheckPlace place, GError **error)
{
    if (sign->kind == CHECK_KIND(STATE))
        return check_yaml_read_keyword(&sign->text, arena, entry, error);
    if (sign->kind == CHECK_KIND(CHANGED))
        return read_changed(entry, error);
    if (!check_yaml_read_screen_text(&sign->text, arena, entry, error))
        return false;
    if (sign->kind == CHECK_KIND(MATCHES) && !check_pattern_validate(sign->text, values, error))
        return yaml_locate(entry, error);
    const bool wants_text_gone =
        sign->kind == CHECK_KIND(HIDES) || sign->kind == CHECK_KIND(ABSENT);
    if (wants_text_gone && place == CHECK_AUTHORED)
        return check_gone_text(sign, arena, entry, values, error);
    if (sign->kind == CHECK_KIND(ABSENT))
        return check_yaml_check_variables(entry, values, error);
    return true;
}

/* A target that was copied from a skill names the state that its element had before the tap. */
static void drop_opposite_state(Pb__Target *target, const char *expected)
{
    g_autofree char *pair = g_strdup_printf("%s %s", target->state ? target->state : "", expected);
    if (text_is_one_of(pair, "on off|off on|expanded collapsed|collapsed expanded"))
        target->state = NULL;
}

static bool read_target(Pb__Sign *sign, Arena *arena, const YamlNode *node, const json_t *values,
                        CheckPlace place, GError **error)
{
    if (!node)
        return true;
    if (!skill_sign_takes_target(sign))
        return YAML_FAULT(error, node, "only a value, a state or a count has a target");
    if (place != CHECK_AUTHORED)
        return target_yaml_read_learned(&sign->target, arena, node, error);
    sign->target = target_yaml_read_authored(arena, node, values, error);
    if (sign->target && sign->kind == CHECK_KIND(STATE))
        drop_opposite_state(sign->target, sign->text);
    return sign->target != NULL;
}

static bool check_rules(const Pb__Sign *sign, const json_t *values, CheckPlace place,
                        GError **error)
{
    if (place != CHECK_AUTHORED)
        return skill_check_sign(sign, values, place == CHECK_OF_STEP_ON_TARGET, error);
    /* An authored target has its own rules, which its reader has applied. */
    Pb__Sign without_target = *sign;
    without_target.target = NULL;
    return skill_check_sign(&without_target, values, sign->target != NULL, error);
}

Pb__Sign *check_yaml_read(Arena *arena, const YamlNode *node, const json_t *values,
                          CheckPlace place, GError **error)
{
    const char *keys = place == CHECK_AUTHORED && !yaml_get(node, "changed")
                           ? CHECK_KEYS ", target, timeout"
                           : CHECK_KEYS ", changed, target, timeout";
    if (!yaml_is_map(node, keys, error))
        return NULL;
    const YamlNode *entry = find_expectation(node, error);
    if (!entry)
        return NULL;
    Pb__Sign *sign = message_new(arena, &pb__sign__descriptor);
    sign->kind = message_enum_value(&pb__sign_kind__descriptor, entry->key);
    if (!read_expectation(sign, arena, entry, values, place, error))
        return NULL;
    if (!read_target(sign, arena, yaml_get(node, "target"), values, place, error))
        return NULL;
    if (!check_rules(sign, values, place, error)) {
        yaml_locate(node, error);
        return NULL;
    }
    return sign;
}
