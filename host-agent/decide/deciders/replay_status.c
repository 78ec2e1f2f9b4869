#include "deciders/replay_status.h"

enum { LONGEST_QUOTE = 400 };

bool replay_status_asks(const ReplayStatus *status)
{
    return status->phase == REPLAY_PAUSED &&
           (status->obstacle == OBSTACLE_JUDGED || status->obstacle == OBSTACLE_NEW_ITEMS);
}

static void count_failure(ReplayStatus *status)
{
    if (!status->failure && !status->missing_value && !status->starts_elsewhere)
        status->failure = status->reason;
}

void replay_status_pause(ReplayStatus *status, Arena *arena, const Move *move)
{
    const Replay *replay = &status->replay;
    if (replay_due_step(replay))
        status->reason = arena_printf(arena, "step %u: %s", replay->next + 1, move->mismatch);
    else
        status->reason = arena_printf(arena, "at the end: %s", move->mismatch);
    status->phase = move->obstacle == OBSTACLE_OTHER ? REPLAY_STOPPED : REPLAY_PAUSED;
    status->obstacle = move->obstacle;
    status->purpose = arena_strdup(arena, move->purpose);
    status->expected_outcome = arena_strdup(arena, move->expected_outcome);
    status->has_model_acted = false;
    status->starts_elsewhere = replay->next == 0 && move->obstacle == OBSTACLE_PAGE;
    if (move->missing_value)
        status->missing_value = arena_strdup(arena, move->missing_value);
    if (move->kind == MOVE_MISMATCH)
        count_failure(status);
}

void replay_status_stop(ReplayStatus *status, Arena *arena)
{
    if (replay_status_asks(status)) {
        status->reason = arena_printf(arena, "step %u: what the model did does not fit the skill",
                                      status->replay.next + 1);
        count_failure(status);
    }
    status->phase = REPLAY_STOPPED;
}

/* Whether the model chose another element than the skill would have. */
static bool has_chosen_anew(const ReplayStatus *status, const ModelAction *action)
{
    g_autoptr(Arena) arena = arena_new();
    const Move own = replay_next(&status->replay, arena, action->before);
    const ModelAction planned = {
        .tool = own.tool, .arguments = own.arguments, .before = action->before};
    return own.kind != MOVE_ASK ||
           model_action_element(&planned, 0) != model_action_element(action, 0);
}

void replay_status_take_action(ReplayStatus *status, Arena *arena, const ModelAction *action,
                               HandBack result)
{
    if (result == HAND_BACK_NOT_YET)
        return;
    const bool is_new_choice =
        status->obstacle == OBSTACLE_NEW_ITEMS && has_chosen_anew(status, action);
    if (status->obstacle == OBSTACLE_JUDGED || is_new_choice)
        status->model_role = MODEL_ROLE_JUDGED;
    status->needs_new_route |= is_new_choice;

    if (result == HAND_BACK_SAME_STEP) {
        /* A dialog that came between two steps says nothing against the skill. */
        if (status->failure == status->reason)
            status->failure = NULL;
        status->starts_elsewhere = false;
        status->phase = REPLAY_ACTIVE;
    } else if (result == HAND_BACK_NEXT_STEP) {
        if (status->model_role == MODEL_ROLE_NONE)
            status->model_role = MODEL_ROLE_REPAIR;
        status->model_steps++;
        status->phase = REPLAY_ACTIVE;
        replay_pass(&status->replay);
    } else {
        replay_status_stop(status, arena);
    }
}

static const char *quote(Arena *arena, const char *text)
{
    return screen_quote_short(arena, text, LONGEST_QUOTE);
}

const char *replay_status_briefing(const ReplayStatus *status, Arena *arena)
{
    const char *opening = "A saved skill was doing this task, and has stopped";
    const char *request = "Go on from the screen as it is now.";
    if (replay_status_asks(status)) {
        opening = "A saved skill is doing this task, and needs you for one step";
        request = "Those words are from an earlier run. Choose by the goal and the screen as it is "
                  "now, and do only that step.";
    }
    return arena_printf(arena, "%s: %s\nThat step's purpose: %s\nIts expected outcome: %s\n%s",
                        opening, quote(arena, status->reason), quote(arena, status->purpose),
                        quote(arena, status->expected_outcome), request);
}

const char *replay_status_summary(const ReplayStatus *status, Arena *arena)
{
    const Replay *replay = &status->replay;
    GString *summary = arena_string(arena);
    if (status->phase != REPLAY_FINISHED) {
        g_string_printf(summary, "The skill %s stopped; %s", replay->skill->skill_id,
                        status->reason);
        if (status->purpose)
            g_string_append_printf(summary, ". That step's purpose: %s", status->purpose);
        return summary->str;
    }
    g_string_printf(summary, "Replayed the skill %s", replay->skill->skill_id);
    if (replay->needless > 0)
        g_string_append_printf(summary, "; %u of its %zu steps were not needed", replay->needless,
                               replay->skill->n_steps);
    if (status->model_steps > 0)
        g_string_append_printf(summary, "; the model did %u of its %zu steps", status->model_steps,
                               replay->skill->n_steps);
    return summary->str;
}
