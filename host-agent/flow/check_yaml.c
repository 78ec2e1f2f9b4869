#include "flow/check_yaml.h"

#include "base/text.h"
#include "flow/check.h"
#include "message/message.h"
#include "skill/skill.h"

#include <string.h>

#define ROLES                                                                                    \
    "button, canvas, checkbox, dialog, field, frame, heading, image, item, link, list, option, " \
    "picker, progress, radio, row, select, slider, switch, tab, text"

bool check_yaml_read_trimmed(const char **text, Arena *arena, const YamlNode *node, GError **error)
{
    if (!node)
        return true;
    if (!yaml_read_text(text, node, error))
        return false;
    const char *trimmed = text_trim(arena, *text);
    *text = trimmed ? trimmed : "";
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

/* A text to look for on a screen. YAML reads an unquoted `Order #99 placed` as `Order`, which would
 * match any order. */
static bool read_screen_text(const char **text, Arena *arena, const YamlNode *node, GError **error)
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

static bool read_role(const char **role, Arena *arena, const YamlNode *node, GError **error)
{
    if (!node)
        return true;
    if (!check_yaml_read_keyword(role, arena, node, error))
        return false;
    g_auto(GStrv) roles = g_strsplit(ROLES, ", ", -1);
    if (!g_strv_contains((const char *const *)roles, *role))
        return YAML_FAULT(error, node, "role must be one of " ROLES);
    return true;
}

bool check_yaml_read_target(Pb__Target **out, Arena *arena, const YamlNode *node, GError **error)
{
    if (!node)
        return true;
    Pb__Target *target = message_new(arena, &pb__target__descriptor);
    *out = target;
    if (node->kind == YAML_KIND_TEXT)
        return read_screen_text(&target->label, arena, node, error);
    if (!yaml_is_map(node, "role, label, test_id, beside, within, state, among", error))
        return false;
    const struct {
        const char *key;
        const char **text;
    } texts[] = {
        {"label", &target->label},   {"test_id", &target->test_id}, {"beside", &target->beside},
        {"within", &target->within}, {"among", &target->among},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        if (!read_screen_text(texts[i].text, arena, yaml_get(node, texts[i].key), error))
            return false;
    }
    if (!read_role(&target->role, arena, yaml_get(node, "role"), error))
        return false;
    return check_yaml_read_keyword(&target->state, arena, yaml_get(node, "state"), error);
}

/* `entry` is the one whose key names the check's kind. */
static bool read_expectation(Pb__Sign *sign, Arena *arena, const YamlNode *entry, GError **error)
{
    if (sign->kind == CHECK_KIND(STATE))
        return check_yaml_read_keyword(&sign->text, arena, entry, error);
    if (sign->kind != CHECK_KIND(CHANGED))
        return read_screen_text(&sign->text, arena, entry, error);
    bool changed = false;
    if (!yaml_read_flag(&changed, entry, error))
        return false;
    if (!changed)
        return YAML_FAULT(error, entry, "changed can only be true; leave it out instead");
    return true;
}

static bool read_sign(Pb__Sign *sign, Arena *arena, const YamlNode *node, GError **error)
{
    if (!yaml_is_map(node, "shows, hides, page, value, state, changed, target", error))
        return false;
    const YamlNode *target = yaml_get(node, "target");
    if (node->items->len != 1 + (target != NULL))
        return YAML_FAULT(error, node,
                          "a sign is one of shows, hides, page, value, state and changed; start "
                          "each with a dash");
    const YamlNode *entry = node->items->pdata[node->items->pdata[0] == target ? 1 : 0];
    sign->kind = message_enum_value(&pb__sign_kind__descriptor, entry->key);
    if (target && sign->kind != CHECK_KIND(STATE) && sign->kind != CHECK_KIND(VALUE))
        return YAML_FAULT(error, target, "only a value or a state has a target");
    if (!read_expectation(sign, arena, entry, error))
        return false;
    return check_yaml_read_target(&sign->target, arena, target, error);
}

Pb__Sign *check_yaml_read(Arena *arena, const YamlNode *node, const json_t *values,
                          bool step_has_target, GError **error)
{
    Pb__Sign *sign = message_new(arena, &pb__sign__descriptor);
    if (!read_sign(sign, arena, node, error))
        return NULL;
    if (!skill_check_sign(sign, values, step_has_target, error)) {
        yaml_locate(node, error);
        return NULL;
    }
    return sign;
}
