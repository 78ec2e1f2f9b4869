/* The second half of a step: from a decision to its journalled result. */
#include "base/fault.h"
#include "flow/steps.h"
#include "message/message.h"
#include "screen_diff/screen_diff.h"
#include "task/follow.h"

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

/* Giving way to other apps is what a home screen is for. */
static bool is_home_screen(const char *app)
{
    return g_regex_match_simple("launcher|springboard|\\.home$", app, G_REGEX_CASELESS, 0);
}

/* The device is asked only when the screen gives cause: it is another app's. */
static void notice_incident(Pb__StepResult *result, const ToolCall *call, const Screen *before)
{
    const Screen *after = device_screen(call->device);
    if (call->may_leave_app || before->kind == SCREEN_WEB || !before->app ||
        g_strcmp0(before->place, after->place) == 0 || is_home_screen(before->place))
        return;
    result->incident = device_app_incident(call->device, call->arena, before);
    if (result->incident)
        result->device_log = device_log_tail(call->device, call->arena);
}

/* Whether the fault leaves open what the device did. */
static bool is_inconclusive(const GError *fault)
{
    return fault_is(fault, FAULT_UNKNOWN) || fault_is(fault, FAULT_CANCELLED);
}

static const char *explain(Arena *arena, const GError *fault)
{
    if (!is_inconclusive(fault))
        return fault->message;
    return arena_printf(arena, STEP_IN_DOUBT "%s", fault->message);
}

static bool perform(ToolCall *call, Run *run, const Step *step, GError **error)
{
    if (run->offers && g_str_equal(step->tool, TOOL_USE_SKILL))
        return follow_choice(run, step, error);
    /* A skill may use the secrets that it names itself. */
    if (step->source == PB__SOURCE__SOURCE_SKILL)
        call->goal = arena_printf(step->arena, "%s\n%s", call->goal,
                                  flow_typed_texts(step->arena, run->following.replay.skill));
    return tool_check(call, step->tool, error) && tool_act(call, error);
}

static void extend_trail(Run *run, const Step *step, const Screen *before, const GError *fault,
                         Pb__Outcome outcome)
{
    if (!run_is_in_scope(run))
        run->recording = NULL; /* nothing of such a screen is to be kept */
    if (!run->recording || tool_has(step->tool, TOOL_ENDS_TASK) ||
        g_str_equal(step->tool, TOOL_USE_SKILL))
        return;
    const RecordedStep recorded = {
        .tool = step->tool,
        .arguments = step->arguments,
        .purpose = step->purpose,
        .expected_outcome = step->expected_outcome,
        .result = !fault                   ? RECORDED_STEP_DONE
                  : is_inconclusive(fault) ? RECORDED_STEP_UNKNOWN
                                           : RECORDED_STEP_FAILED,
        .is_unmet = outcome == PB__OUTCOME__OUTCOME_NOT_MET,
    };
    recording_add(run->recording, &recorded, before, device_screen(run->device));
}

bool step_act(Run *run, Step *step, GError **error)
{
    const Screen *before = device_screen(run->device);
    const gint64 start = g_get_monotonic_time();
    ToolCall call = {
        .arena = step->arena,
        .device = run->device,
        .goal = run->task->goal,
        .secrets = run->task->device.secrets,
        .scope = run->task->scope,
        .deadline = run->deadline,
        .picture_width = step->picture_width,
        .arguments = step->arguments,
    };
    g_autoptr(GError) fault = NULL;
    g_autoptr(GError) blindness = NULL;
    Pb__StepResult *result = message_new(step->arena, &pb__step_result__descriptor);
    result->task_id = run->world->task_id;
    result->step_index = step->index;
    result->success = perform(&call, run, step, &fault);
    result->error = fault ? explain(step->arena, fault) : NULL;
    if (call.element)
        describe_target(result, step->arena, call.element);
    /* The skills start from the first screen, so they are on offer until the device is touched. */
    if (result->success || !g_str_equal(step->tool, TOOL_USE_SKILL))
        run->offers = NULL;

    /* Also after a failure, which may have come halfway. */
    Pb__Outcome outcome = fault && !is_inconclusive(fault) ? PB__OUTCOME__OUTCOME_NOT_MET : 0;
    if (device_settle(run->device, step->arena, &blindness) &&
        (step->source != PB__SOURCE__SOURCE_SKILL ||
         follow_judge(&outcome, run, step, before, result->error, &blindness))) {
        const Screen *after = device_screen(run->device);
        result->screen_changed = screen_diff_has_change(before, after);
        g_string_assign(run->change, screen_diff_describe(step->arena, before, after));
        notice_incident(result, &call, before);
        extend_trail(run, step, before, fault, outcome);
    }
    result->duration_ms = deadline_elapsed_ms(start);

    ProtobufCMessage *records[] = {
        &result->base,
        outcome ? step_verdict(step->arena, run->world, outcome, PB__JUDGE__JUDGE_HOST) : NULL,
    };
    return recorder_write(run->recorder, records, G_N_ELEMENTS(records), error) &&
           (!blindness || fault_pass(error, &blindness));
}
