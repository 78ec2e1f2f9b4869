#include "task/action.h"

#include "base/fault.h"
#include "message/message.h"
#include "screen_diff/neighbour.h"
#include "screen_diff/screen_diff.h"

ToolCall action_prepare(const Run *run, Step *step)
{
    step->before = run_screen(run);
    step->result = message_new(step->arena, &pb__step_result__descriptor);
    step->result->task_id = run->world->task_id;
    step->result->step_index = step->index;

    /* An exact step may type a text from a screen, so only its own words give it a secret. */
    const char *goal = step->is_from_flow ? "" : run->spec->goal;
    if (step->secret_texts)
        goal = arena_printf(step->arena, "%s\n%s", goal, step->secret_texts);
    return (ToolCall){
        .arena = step->arena,
        .device = run->device,
        .goal = goal,
        .secrets = run->resources->device_settings.secrets,
        .scope = run->spec->scope,
        .deadline = run->deadline,
        .picture_width = step->picture_width,
        .arguments = step->arguments,
        .is_from_flow = step->is_from_flow,
    };
}

bool action_check(ToolCall *call, const Step *step, GError **error)
{
    return step->is_internal || tool_check(call, step->decision->tool_name, error);
}

static bool shares_name(const Screen *screen, const ScreenElement *element)
{
    int count = 0;
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *other = &screen->elements[i];
        count += other->role == element->role && g_strcmp0(other->label, element->label) == 0;
    }
    return count > 1;
}

/* The call's own element may be of a later screen, so this goes by the one that was decided on. */
static const char *find_neighbour(const Step *step)
{
    const json_t *number =
        tool_argument_of_type(step->decision->tool_name, step->arguments, PARAMETER_ELEMENT, 0);
    const ScreenElement *element = screen_element(step->before, json_integer_value(number));
    if (!element || !shares_name(step->before, element))
        return NULL;
    return arena_strdup(step->arena, neighbour_of(step->before, element).label);
}

static void describe_target(Pb__StepResult *result, Arena *arena, const ScreenElement *element)
{
    const ScreenElement name = {.role = element->role, .label = element->label};
    result->target_label = screen_render_element(arena, &name);
    result->target = message_new(arena, &pb__rect__descriptor);
    result->target->x = element->rect.x;
    result->target->y = element->rect.y;
    result->target->width = element->rect.width;
    result->target->height = element->rect.height;
}

void action_set_result(Step *step, const ToolCall *call, const GError *action_error)
{
    Pb__StepResult *result = step->result;
    if (call->element) {
        describe_target(result, step->arena, call->element);
        result->target_beside = find_neighbour(step);
    }
    if (!action_error) {
        step->status = ACTION_DONE;
        result->success = true;
    } else if (fault_is(action_error, FAULT_UNKNOWN) || fault_is(action_error, FAULT_CANCELLED)) {
        step->status = ACTION_UNKNOWN;
        result->error = arena_printf(step->arena, STEP_RESULT_UNKNOWN "%s", action_error->message);
    } else {
        step->status = ACTION_FAILED;
        step->outcome = PB__OUTCOME__OUTCOME_NOT_MET;
        result->error = arena_strdup(step->arena, action_error->message);
    }
}

static bool is_home_screen(const char *app)
{
    return g_regex_match_simple("launcher|springboard|\\.home$", app, G_REGEX_CASELESS, 0);
}

/* Leaving the home screen, or leaving by an action such as opening another app, is expected. */
static bool has_left_app_unexpectedly(const ToolCall *call, const Screen *before,
                                      const Screen *after)
{
    if (call->may_leave_app || !before->app)
        return false;
    return g_strcmp0(before->place, after->place) != 0 && !is_home_screen(before->place);
}

/* An action on a drawing or a map may change nothing that the list has. */
static bool has_changed_only_picture(const Step *step)
{
    if (step->result->screen_changed || step->picture_width == 0 || !step->screenshot)
        return false;
    if (step->is_internal || tool_has(step->decision->tool_name, TOOL_NEEDS_NO_DEVICE))
        return false;
    return step->status != ACTION_FAILED && screenshot_is_outdated(step->screenshot);
}

void action_describe_effect(const Run *run, Step *step, const ToolCall *call)
{
    Pb__StepResult *result = step->result;
    const Screen *after = run_screen(run);
    result->screen_changed = screen_diff_has_change(step->before, after);
    g_string_assign(run->last_change, screen_diff_describe(step->arena, step->before, after));
    if (has_changed_only_picture(step)) {
        result->screen_changed = true;
        g_string_assign(run->last_change, "The screen changed, but only in its picture.");
    }
    if (call->remark)
        g_string_append_printf(run->last_change, " %s", call->remark);
    if (!has_left_app_unexpectedly(call, step->before, after))
        return;
    result->incident = device_app_incident(run->device, step->arena, step->before);
    if (result->incident)
        result->device_log = device_log_tail(run->device, step->arena);
}
