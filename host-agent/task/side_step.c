#include "task/side_step.h"

#include "base/fault.h"
#include "message/message.h"
#include "task/asker.h"
#include "task/loop.h"
#include "tools/request.h"

/* A decider for one step. */
typedef struct {
    Decider base;
    const Wait *wait;
    const char *text;   /* the scroll's purpose, or the question */
    ToolRequest scroll; /* has no name for a question */
    bool is_yes;
    const char *reason;
} SideStep;

static bool decide_to_ask(SideStep *self, const Run *run, Step *step, GError **error)
{
    const Asker *asker = run->resources->asker;
    const char *reason = NULL;
    step->is_internal = true;
    if (!asker->ask(asker, run, step, self->text, &self->is_yes, &reason, error))
        return false;
    self->reason = arena_strdup(self->wait->step->arena, reason);
    return true;
}

static bool decide(Decider *decider, const Run *run, Step *step, GError **error)
{
    SideStep *self = (SideStep *)decider;
    step->decision = message_copy(step->arena, &self->wait->step->decision->base);
    step->decision->expected_outcome = NULL;
    if (!self->scroll.name)
        return decide_to_ask(self, run, step, error);
    step->decision->tool_name = self->scroll.name;
    step->decision->purpose = self->text;
    step->arguments = self->scroll.arguments;
    return true;
}

static bool perform_nothing(Decider *decider G_GNUC_UNUSED, const Run *run G_GNUC_UNUSED,
                            const Step *step G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    return true;
}

static bool take(SideStep *side_step, GError **error)
{
    const Wait *wait = side_step->wait;
    side_step->base = (Decider){.decide = decide, .perform = perform_nothing};
    Loop loop = {
        .run = *wait->run,
        .decider = &side_step->base,
        .ending = message_new(wait->step->arena, &pb__task_finished__descriptor),
    };
    if (!deadline_check(wait->run->deadline, error) || !loop_take_step(&loop, error))
        return false;
    wait->step->index = (int)wait->run->world->events->len + 1;
    return true;
}

bool side_step_scroll(const char **failure, const Wait *wait, const char *direction,
                      const ScreenElement *list, const char *purpose, GError **error)
{
    Arena *arena = wait->step->arena;
    SideStep side_step = {
        .wait = wait, .text = purpose, .scroll = tool_request_scroll(arena, direction, list)};
    if (!take(&side_step, error))
        return false;
    *failure = arena_strdup(arena, world_last_event(wait->run->world)->result->error);
    return true;
}

bool side_step_ask(const char **mismatch, const Wait *wait, const char *question, GError **error)
{
    if (!wait->run->resources->asker)
        return FAULT(error, FAULT_INVALID_ARGUMENT, WAIT_ASK_NEEDS_MODEL);
    SideStep side_step = {.wait = wait, .text = question};
    if (!take(&side_step, error))
        return false;
    *mismatch = NULL;
    if (!side_step.is_yes)
        *mismatch = arena_printf(wait->step->arena, "the model answered no to \"%s\": %s", question,
                                 side_step.reason);
    return true;
}
