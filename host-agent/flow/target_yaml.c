#include "flow/target_yaml.h"

#include "flow/yaml_text.h"
#include "message/message.h"
#include "skill/skill.h"

#include <string.h>

#define ROLES                                                                                    \
    "button, canvas, checkbox, dialog, field, frame, heading, image, item, link, list, option, " \
    "picker, progress, radio, row, select, slider, switch, tab, text"

enum { LONGEST_TEXT = 1000, LARGEST_INDEX = 999, DEEPEST_WITHIN = 3 };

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

static bool read_role_and_state(Pb__Target *target, Arena *arena, const YamlNode *node,
                                GError **error)
{
    if (!read_role(&target->role, arena, yaml_get(node, "role"), error))
        return false;
    return check_yaml_read_keyword(&target->state, arena, yaml_get(node, "state"), error);
}

bool target_yaml_read_learned(Pb__Target **out, Arena *arena, const YamlNode *node, GError **error)
{
    if (!node)
        return true;
    Pb__Target *target = message_new(arena, &pb__target__descriptor);
    *out = target;
    if (node->kind == YAML_KIND_TEXT)
        return check_yaml_read_screen_text(&target->label, arena, node, error);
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
        if (!check_yaml_read_screen_text(texts[i].text, arena, yaml_get(node, texts[i].key), error))
            return false;
    }
    return read_role_and_state(target, arena, node, error);
}

static bool read_authored_text(const char **text, Arena *arena, const YamlNode *node,
                               const json_t *values, GError **error)
{
    if (!check_yaml_read_screen_text(text, arena, node, error))
        return false;
    if (node && strlen(*text) > LONGEST_TEXT)
        return YAML_FAULT(error, node, "a target's text may take %d bytes; shorten it with *",
                          LONGEST_TEXT);
    return check_yaml_check_variables(node, values, error);
}

static bool read_authored_keys(Pb__Target *target, Arena *arena, const YamlNode *node,
                               const json_t *values, GError **error)
{
    if (!yaml_is_map(node, TARGET_AUTHORED_KEYS, error))
        return false;
    if (!read_authored_text(&target->label, arena, yaml_get(node, "label"), values, error))
        return false;
    if (!read_authored_text(&target->test_id, arena, yaml_get(node, "test_id"), values, error))
        return false;
    if (!read_authored_text(&target->beside, arena, yaml_get(node, "beside"), values, error))
        return false;
    if (!read_role_and_state(target, arena, node, error))
        return false;
    if (target->state && !skill_check_expected_state(target->state, error))
        return yaml_locate(yaml_get(node, "state"), error);
    gint64 index = -1;
    if (!yaml_read_number(&index, yaml_get(node, "index"), 0, LARGEST_INDEX, error))
        return false;
    target->position = (guint32)(index + 1);

    const bool names_something = *target->role || target->label || target->test_id ||
                                 target->beside || yaml_get(node, "within");
    if (!names_something)
        return YAML_FAULT(
            error, node,
            "a target needs a role, a label, a test_id, or what it is beside or within");
    return true;
}

// NOLINTNEXTLINE(misc-no-recursion): `depth` is the limit
static bool read_authored(Pb__Target **out, Arena *arena, const YamlNode *node,
                          const json_t *values, int depth, GError **error)
{
    Pb__Target *target = message_new(arena, &pb__target__descriptor);
    target->authored = true;
    *out = target;
    if (node->kind == YAML_KIND_TEXT || node->kind == YAML_KIND_NULL)
        return read_authored_text(&target->label, arena, node, values, error);
    if (!read_authored_keys(target, arena, node, values, error))
        return false;

    const YamlNode *within = yaml_get(node, "within");
    if (!within || within->kind != YAML_KIND_MAP)
        return read_authored_text(&target->within, arena, within, values, error);
    if (depth == DEEPEST_WITHIN)
        return YAML_FAULT(error, within, "targets may be nested %d deep", DEEPEST_WITHIN);
    return read_authored(&target->within_target, arena, within, values, depth + 1, error);
}

Pb__Target *target_yaml_read_authored(Arena *arena, const YamlNode *node, const json_t *values,
                                      GError **error)
{
    Pb__Target *target = NULL;
    return read_authored(&target, arena, node, values, 1, error) ? target : NULL;
}
