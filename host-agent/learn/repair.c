#include "learn/repair.h"

#include "base/fault.h"
#include "flow/check.h"
#include "flow/target.h"
#include "learn/learn_step.h"
#include "message/message.h"

static bool uses_same_variables(Arena *arena, const Pb__Target *old, const Pb__Target *new)
{
    GPtrArray *needed = target_variables(arena, old), *used = target_variables(arena, new);
    for (guint i = 0; i < needed->len; i++) {
        if (!g_ptr_array_find_with_equal_func(used, needed->pdata[i], g_str_equal, NULL))
            return false;
    }
    return true;
}

static bool repair_step(FlowStep *step, Arena *arena, const char *goal, const StepRepair *repair)
{
    const FlowStep old = *step;
    const LearnContext context = {arena, goal, repair->values, arena_list(arena)};
    GPtrArray *route = arena_list(arena);
    g_ptr_array_add(route, (void *)repair->recorded);
    if (!old.target || repair->recorded->is_judged || !learn_step_targets(step, &context, route, 0))
        return false;
    step->target->state = old.target->state;
    step->irreversible |= repair->recorded->is_irreversible;
    return uses_same_variables(arena, old.target, step->target) &&
           uses_same_variables(arena, old.to_target, step->to_target);
}

Skill *repair_targets(Arena *arena, const Skill *skill, const char *goal, const GArray *repairs)
{
    Skill *repaired =
        message_unpack(arena, &pb__skill__descriptor, message_pack(arena, &skill->base), NULL);
    if (!repaired)
        return NULL;
    repaired->record = NULL;
    for (guint i = 0; i < repairs->len; i++) {
        const StepRepair *repair = &g_array_index(repairs, StepRepair, i);
        if (!repair_step(repaired->steps[repair->index], arena, goal, repair))
            return NULL;
    }
    return skill_complete(repaired, arena, NULL) ? repaired : NULL;
}

/* A check on the step's own target is about whichever element now does that job. */
static const char *find_mismatch(Arena *arena, Pb__Sign *sign, const FlowStep *step,
                                 const json_t *values, const RecordedStep *recorded,
                                 const Screen *screen)
{
    CheckContext context = {
        .screen = screen, .has_changed = true, .target = step->target, .values = values};
    if (step->target && recorded && recorded->element &&
        target_find(arena, screen, step->target, values)->len == 0)
        context.target = target_of_element(arena, recorded->element);
    return checks_find_mismatch(arena, &sign, 1, &context);
}

/* NULL if the check holds on the last screen or, unless `at_end`, after any step. */
static const char *find_lasting_mismatch(Arena *arena, Pb__Sign *sign, const FlowStep *step,
                                         const json_t *values, const Recording *recording,
                                         bool at_end)
{
    const char *mismatch = find_mismatch(arena, sign, step, values, NULL, recording->last);
    for (guint i = 0; mismatch && i < recording->steps->len; i++) {
        const RecordedStep *recorded = recording->steps->pdata[i];
        const Screen *screen = at_end ? recording->last : recorded->after;
        if (!find_mismatch(arena, sign, step, values, recorded, screen))
            return NULL;
    }
    return mismatch;
}

/* Which page a step leads to is part of the route, unless it is the last. */
static const char *check_step(Arena *arena, const Skill *skill, size_t index, const json_t *values,
                              const Recording *recording)
{
    const FlowStep *step = skill->steps[index];
    const bool is_last = index + 1 == skill->n_steps;
    for (size_t i = 0; i < step->n_signs; i++) {
        Pb__Sign *sign = step->signs[i];
        if (sign->kind == CHECK_KIND(PAGE) && !is_last)
            continue;
        const bool at_end = is_last && sign->kind == CHECK_KIND(HIDES);
        const char *mismatch = find_lasting_mismatch(arena, sign, step, values, recording, at_end);
        if (mismatch)
            return mismatch;
    }
    return NULL;
}

bool repair_check_outcome(const Skill *skill, const json_t *values, guint stopped_at,
                          const Recording *recording, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const CheckContext context = {.screen = recording->last, .has_changed = true, .values = values};
    const char *mismatch =
        checks_find_mismatch(arena, skill->final_signs, skill->n_final_signs, &context);
    if (!mismatch && stopped_at < skill->n_steps)
        mismatch = check_step(arena, skill, stopped_at, values, recording);
    if (!mismatch && skill->n_steps > 0)
        mismatch = check_step(arena, skill, skill->n_steps - 1, values, recording);
    if (mismatch)
        return FAULT(error, FAULT_FAILED_PRECONDITION,
                     "the repair does not end as the skill %s does: %s", skill->skill_id, mismatch);
    return true;
}
