#include "skill/format.h"

#include "skill/pattern.h"

static bool target_is_new(const Pb__Target *target)
{
    if (!target)
        return false;
    return target->test_id || target->within || target->among ||
           pattern_has_wildcard(target->label) || pattern_has_wildcard(target->beside);
}

static bool sign_is_new(const Pb__Sign *sign)
{
    if (sign->kind == PB__SIGN_KIND__SIGN_KIND_STATE &&
        text_is_one_of(sign->text, "enabled|disabled"))
        return true;
    return sign->kind > PB__SIGN_KIND__SIGN_KIND_CHANGED || sign->timeout_seconds > 0 ||
           target_is_new(sign->target) || pattern_has_wildcard(sign->text);
}

static bool signs_are_new(Pb__Sign *const *signs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (sign_is_new(signs[i]))
            return true;
    }
    return false;
}

static bool step_is_new(const FlowStep *step)
{
    return step->judged || step->irreversible || step->to_target || step->list ||
           skill_step_reads(step) || pattern_has_wildcard(step->page) ||
           target_is_new(step->target) || signs_are_new(step->signs, step->n_signs);
}

int skill_format(const Skill *skill)
{
    bool is_new = signs_are_new(skill->final_signs, skill->n_final_signs);
    for (size_t i = 0; i < skill->n_steps; i++)
        is_new |= step_is_new(skill->steps[i]);
    return is_new ? SKILL_NEWEST_FORMAT : SKILL_FIRST_FORMAT;
}
