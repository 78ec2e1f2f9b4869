#include "flow/rejoin_after_model.h"

#include "flow/check.h"
#include "flow/page.h"
#include "flow/similar_items.h"
#include "flow/steps.h"
#include "flow/target.h"
#include "message/message.h"
#include "screen_diff/screen_diff.h"
#include "skill/wording.h"
#include "text_match/text_match.h"
#include "tools/catalog.h"

const ScreenElement *model_action_element(const ModelAction *action, int index)
{
    const json_t *number =
        tool_argument_of_type(action->tool, action->arguments, PARAMETER_ELEMENT, index);
    return screen_element(action->before, json_integer_value(number));
}

/* A flag that is left out is false. */
static bool is_same_argument(const json_t *a, const json_t *b)
{
    if (!a || !b)
        return (!a || json_is_false(a)) && (!b || json_is_false(b));
    return json_equal(a, b);
}

static bool has_same_arguments(const Replay *replay, Arena *arena, const ModelAction *action)
{
    const json_t *wanted = flow_arguments(arena, replay_due_step(replay), replay->values);
    for (const Parameter *parameter = tool_find(action->tool)->parameters; parameter->name;
         parameter++) {
        if (parameter->type != PARAMETER_ELEMENT &&
            !is_same_argument(json_object_get(wanted, parameter->name),
                              json_object_get(action->arguments, parameter->name)))
            return false;
    }
    return true;
}

/* Whether the action is the step that is due, but for which element it is on. */
static bool is_like_step(const Replay *replay, Arena *arena, const ModelAction *action)
{
    const FlowStep *step = replay_due_step(replay);
    if (!g_str_equal(step->tool_name, action->tool))
        return false;
    const ScreenElement *element = model_action_element(action, 0);
    const Role role = step->target ? role_from_name(step->target->role) : ROLE_NONE;
    if (role && (!element || element->role != role))
        return false;
    return step->judged || has_same_arguments(replay, arena, action);
}

/* The step's checks, with the element that the model chose in place of the step's target. */
static bool checks_hold(const Replay *replay, Arena *arena, const ModelAction *action,
                        const Screen *screen, bool has_changed)
{
    const FlowStep *step = replay_due_step(replay);
    const ScreenElement *element = model_action_element(action, 0);
    const CheckContext context = {
        .screen = screen,
        .has_changed = has_changed,
        .target = element ? target_of_element(arena, element) : step->target,
        .values = replay->values,
    };
    return !checks_find_mismatch(arena, step->signs, step->n_signs, &context);
}

static bool can_go_on(Replay replay, Arena *arena, const Screen *screen)
{
    replay_pass(&replay);
    const MoveKind kind = replay_next(&replay, arena, screen).kind;
    return kind != MOVE_MISMATCH && kind != MOVE_SCROLL;
}

static bool has_check(const FlowStep *step, Pb__SignKind kind)
{
    for (size_t i = 0; i < step->n_signs; i++) {
        if (step->signs[i]->kind == kind)
            return true;
    }
    return false;
}

static bool stays_on_page(Arena *arena, const ModelAction *action)
{
    return g_str_equal(page_name(arena, action->before), page_name(arena, action->after));
}

/* That the screen changed does not tell a renamed button from one that closes a banner. */
static bool is_evident(const Replay *replay, Arena *arena, const ModelAction *action)
{
    if (tool_read_input(action->tool, action->arguments))
        return true;
    if (has_check(replay_due_step(replay), CHECK_KIND(PAGE)) ||
        !checks_hold(replay, arena, action, action->before, true))
        return true;
    return !can_go_on(*replay, arena, action->before) && can_go_on(*replay, arena, action->after);
}

/* A tap on a link or a button may only prepare for the choice, by sorting or turning a page. */
static bool is_the_choice(const Replay *replay, Arena *arena, const ModelAction *action)
{
    const ScreenElement *element = model_action_element(action, 0);
    if (action->is_judged || !element || !(element->role & (ROLE_LINK | ROLE_BUTTON)))
        return true;
    if (element->role == ROLE_BUTTON && similar_items_count(action->before, element) >= 2)
        return true;
    return is_evident(replay, arena, action);
}

/* Whether the model's element is one that the target matches or, with `or_alike`, one like it. */
static bool is_candidate(const Replay *replay, Arena *arena, const ModelAction *action,
                         bool or_alike)
{
    const ScreenElement *element = model_action_element(action, 0);
    const GPtrArray *found =
        target_find(arena, action->before, replay_due_step(replay)->target, replay->values);
    for (guint i = 0; element && i < found->len; i++) {
        const ScreenElement *match = found->pdata[i];
        if (match == element ||
            (or_alike && similar_items_are_alike(action->before, match, element)))
            return true;
    }
    return false;
}

/* Whether the action may only have led to the missing target, as a menu or a master switch does. */
static bool may_have_led_to_target(const Replay *replay, Arena *arena, const ModelAction *action)
{
    const FlowStep *step = replay_due_step(replay);
    if (target_find(arena, action->after, step->target, replay->values)->len > 0)
        return true;
    if (!has_check(step, CHECK_KIND(STATE)))
        return false;
    const char *goal = wording_fill(arena, replay->skill->wording, replay->values);
    return action->after->count > action->before->count ||
           text_contains(goal, wording_fill(arena, step->target->label, replay->values));
}

static bool has_closed_dialog(const Replay *replay, const ModelAction *action)
{
    return page_has_dialog(action->before) && !page_has_dialog(action->after) &&
           replay_due_step(replay)->page && replay_fits_page(replay, action->after);
}

HandBack hand_back_judge(const Replay *replay, Obstacle obstacle, const ModelAction *action)
{
    g_autoptr(Arena) arena = arena_new();
    const FlowStep *step = replay_due_step(replay);
    if (!step || skill_step_reads(step) || obstacle == OBSTACLE_OTHER)
        return HAND_BACK_NEVER;
    const bool only_looks = tool_has(action->tool, TOOL_READ_ONLY);
    if (obstacle == OBSTACLE_PAGE) {
        if (only_looks)
            return HAND_BACK_NOT_YET;
        return has_closed_dialog(replay, action) ? HAND_BACK_SAME_STEP : HAND_BACK_NEVER;
    }
    if (!is_like_step(replay, arena, action))
        return only_looks ? HAND_BACK_NOT_YET : HAND_BACK_NEVER;

    const bool has_changed = screen_diff_has_change(action->before, action->after);
    if (!checks_hold(replay, arena, action, action->after, has_changed))
        return HAND_BACK_UNPROVEN;
    if (has_check(step, CHECK_KIND(PAGE)) && stays_on_page(arena, action))
        return HAND_BACK_UNPROVEN;

    bool is_proven = false;
    if (obstacle == OBSTACLE_JUDGED)
        is_proven = is_the_choice(replay, arena, action);
    else if (obstacle == OBSTACLE_AMBIGUOUS)
        is_proven = is_candidate(replay, arena, action, false);
    else if (obstacle == OBSTACLE_NEW_ITEMS)
        is_proven = action->is_judged || is_candidate(replay, arena, action, true);
    else if (may_have_led_to_target(replay, arena, action))
        return HAND_BACK_NEVER;
    else
        is_proven = is_evident(replay, arena, action);
    return is_proven ? HAND_BACK_NEXT_STEP : HAND_BACK_UNPROVEN;
}
