#include "flow/value_use.h"

#include "flow/steps.h"
#include "skill/format.h"
#include "skill/wording.h"
#include "text_match/text_match.h"

#include <string.h>

static void append(GString *lines, const char *template)
{
    if (template)
        g_string_append_printf(lines, "%s\n", template);
}

static void append_target(GString *lines, const Pb__Target *target)
{
    if (!target)
        return;
    append(lines, target->label);
    append(lines, target->beside);
    append(lines, target->within);
}

/* The templates of every target and argument, one on each line. */
static GString *list_actions(Arena *arena, const Skill *skill)
{
    GString *lines = arena_string(arena);
    for (size_t i = 0; i < skill->n_steps; i++) {
        const FlowStep *step = skill->steps[i];
        append_target(lines, step->target);
        append_target(lines, step->to_target);
        const char *name;
        json_t *arguments = flow_arguments(arena, step, NULL), *argument;
        json_object_foreach(arguments, name, argument)
        {
            append(lines, json_string_value(argument));
        }
    }
    return lines;
}

bool flow_acts_on_variable(const Skill *skill, const char *name)
{
    g_autoptr(Arena) arena = arena_new();
    return strstr(list_actions(arena, skill)->str, arena_printf(arena, "{{%s}}", name)) != NULL;
}

bool flow_acts_on_text(const Skill *skill, const char *text)
{
    g_autoptr(Arena) arena = arena_new();
    const char *actions = list_actions(arena, skill)->str;
    return text_contains(wording_fill(arena, actions, skill_examples(arena, skill)), text);
}

static void append_checks(GString *lines, Pb__Sign *const *signs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        append(lines, signs[i]->text);
        append_target(lines, signs[i]->target);
    }
}

const char *flow_find_unused_quote(Arena *arena, const Skill *skill)
{
    GString *lines = list_actions(arena, skill);
    append(lines, skill->answer ? skill->answer->pattern : NULL);
    append_checks(lines, skill->final_signs, skill->n_final_signs);
    /* In the first format, nothing stops a pick that the goal does not name. A check after it would
     * come too late. */
    const bool counts_checks = skill_format(skill) > SKILL_FIRST_FORMAT;
    for (size_t i = 0; i < skill->n_steps; i++) {
        const FlowStep *step = skill->steps[i];
        append(lines, step->page);
        if (step->judged)
            append(lines, step->purpose);
        if (counts_checks)
            append_checks(lines, step->signs, step->n_signs);
    }

    const char *used = wording_fill(arena, lines->str, skill_examples(arena, skill));
    const GPtrArray *quoted = wording_quoted_values(arena, skill->goal);
    for (guint i = 0; i < quoted->len; i++) {
        if (!text_contains(used, quoted->pdata[i]))
            return quoted->pdata[i];
    }
    return NULL;
}
