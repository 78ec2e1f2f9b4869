#include "world/timeline.h"

#include "base/text.h"
#include "message/message.h"

#define KIND(name) PB__REPORT_REQUEST__EVENT_##name

void timeline_print_line(FILE *out, const char *label, const char *text)
{
    g_autoptr(Arena) arena = arena_new();
    if (text)
        fprintf(out, "  %-10s %s\n", label, text_printable(arena, text));
}

static void print_decision(FILE *out, Arena *arena, const WorldEvent *step, bool in_full)
{
    fprintf(out, "\nStep %d\n", step->step_index);
    if (step->flow)
        timeline_print_line(out, "flow",
                            arena_printf(arena, "%s, line %u", step->flow->file, step->flow->line));
    if (step->skill && step->skill->step > 0)
        timeline_print_line(
            out, "skill",
            arena_printf(arena, "%s, step %u", step->skill->skill_id, step->skill->step));
    timeline_print_line(out, "page", step->page);
    timeline_print_line(out, "screen", in_full ? step->scene_summary : NULL);
    timeline_print_line(out, "thinking", in_full ? step->thinking : NULL);
    timeline_print_line(out, "rationale", step->rationale);
    timeline_print_line(out, "action", world_describe_action(arena, step));
    timeline_print_line(out, "purpose", step->purpose);
    timeline_print_line(out, "expects", step->expected_outcome);
}

static void print_result(FILE *out, Arena *arena, const Pb__StepResult *result, bool in_full)
{
    const char *done = result->screen_changed ? "done, and the screen changed" : "done";
    timeline_print_line(out, "target", result->target_label);
    timeline_print_line(out, "result",
                        result->error ? arena_printf(arena, "failed: %s", result->error) : done);
    timeline_print_line(out, "incident", result->incident);
    g_auto(GStrv) log =
        g_strsplit(in_full && result->device_log ? result->device_log : "", "\n", -1);
    for (char **line = log; *line; line++)
        timeline_print_line(out, "log", **line ? *line : NULL);
}

static void print_verdict(FILE *out, Arena *arena, const Pb__StepVerdict *verdict)
{
    const char *outcome = "unknown";
    if (verdict->outcome == PB__OUTCOME__OUTCOME_MET)
        outcome = "met";
    else if (verdict->outcome == PB__OUTCOME__OUTCOME_NOT_MET)
        outcome = "not met";
    bool by_model = verdict->judge == PB__JUDGE__JUDGE_MODEL;
    timeline_print_line(out, "outcome",
                        by_model ? arena_printf(arena, "%s, says the model", outcome) : outcome);
}

static void print_answer(FILE *out, Arena *arena, const Pb__ApprovalAnswer *answer)
{
    const char *ruling = message_enum_name(arena, &pb__ruling__descriptor, answer->ruling);
    GString *text = g_string_append(arena_string(arena), ruling ? ruling : "unknown");
    g_strdelimit(text->str, "_", ' ');
    if (answer->answered_by)
        g_string_append_printf(text, " by %s", answer->answered_by);
    if (answer->note)
        g_string_append_printf(text, ": %s", answer->note);
    timeline_print_line(out, "approval", text->str);
}

void timeline_print(FILE *out, const World *world, const Event *event, bool in_full)
{
    g_autoptr(Arena) arena = arena_new();
    switch (event->event_case) {
    case KIND(TASK_STARTED):
        fprintf(out, "Task %s: %s\n", world->task_id, text_printable(arena, world->goal));
        break;
    case KIND(MODEL_MISS):
        fprintf(out, "\nNo decision for step %d\n", event->model_miss->step_index);
        timeline_print_line(out, "reason", event->model_miss->reason);
        timeline_print_line(out, "reply", in_full ? event->model_miss->reply : NULL);
        break;
    case KIND(DECISION):
        print_decision(out, arena, world_last_event(world), in_full);
        break;
    case KIND(APPROVAL_REQUEST):
        timeline_print_line(out, "held", event->approval_request->reason);
        break;
    case KIND(APPROVAL_ANSWER):
        print_answer(out, arena, event->approval_answer);
        break;
    case KIND(STEP_RESULT):
        print_result(out, arena, event->step_result, in_full);
        break;
    case KIND(STEP_VERDICT):
        print_verdict(out, arena, event->step_verdict);
        break;
    case KIND(TASK_FINISHED):
        fputc('\n', out);
        break;
    default:
        break;
    }
}

void timeline_print_ending(FILE *out, const World *world)
{
    g_autoptr(Arena) arena = arena_new();
    const Pb__TaskFinished *ending = world->ending;
    if (!ending) {
        fprintf(out, "\nTask %s has no end: it is still running, or was cut off.\n",
                world->task_id);
        return;
    }
    fprintf(out, "Task %s: %s (steps: %u, model calls: %u)\n", world->task_id,
            message_enum_name(arena, &pb__task_status__descriptor, ending->status),
            world->events->len, world->model_calls);
    timeline_print_line(out, "summary", ending->summary);
    timeline_print_line(out, "answer", ending->answer);
    timeline_print_line(out, "verified", ending->verified ? "yes, its checks held" : NULL);
}
