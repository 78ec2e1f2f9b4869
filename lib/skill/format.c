#include "skill/format.h"

#include "skill/pattern.h"

static bool target_is_new(const Pb__Target *target)
{
    if (!target)
        return false;
    return target->test_id || target->within || target->among ||
           pattern_has_wildcard(target->label) || pattern_has_wildcard(target->beside);
}

static bool signs_are_new(Pb__Sign *const *signs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (target_is_new(signs[i]->target) || pattern_has_wildcard(signs[i]->text))
            return true;
    }
    return false;
}

static bool step_is_new(const FlowStep *step)
{
    return step->judged || step->to_target || step->list || skill_step_reads(step) ||
           pattern_has_wildcard(step->page) || target_is_new(step->target) ||
           signs_are_new(step->signs, step->n_signs);
}

int skill_format(const Skill *skill)
{
    bool is_new = signs_are_new(skill->final_signs, skill->n_final_signs);
    for (size_t i = 0; i < skill->n_steps; i++)
        is_new |= step_is_new(skill->steps[i]);
    return is_new ? SKILL_NEWEST_FORMAT : SKILL_FIRST_FORMAT;
}
