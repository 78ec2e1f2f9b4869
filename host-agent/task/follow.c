#include "task/follow.h"

#include "base/fault.h"
#include "flow/offer.h"
#include "flow/page.h"
#include "message/message.h"
#include "screen_diff/screen_diff.h"

#include <string.h>

enum { LONGEST_QUOTE = 400 };

static Pb__SkillUse *name_use(Arena *arena, const Skill *skill, guint step)
{
    Pb__SkillUse *use = message_new(arena, &pb__skill_use__descriptor);
    use->skill_id = skill->skill_id;
    use->version = skill->record ? skill->record->version : 0;
    use->step = step;
    return use;
}

void follow_start(Run *run, const Skill *skill, const json_t *values)
{
    run->following = (Following){.replay = {.skill = skill, .values = values}, .is_steering = true};
}

Pb__SkillUse *follow_name_choice(const Run *run, const Step *step)
{
    OfferChoice choice;
    return run->offers && g_str_equal(step->tool, TOOL_USE_SKILL) &&
                   offer_read_choice(&choice, step->arena, run->offers, step->arguments, NULL)
               ? name_use(step->arena, choice.skill, 0)
               : NULL;
}

/* A skill's own secret goes where the skill puts it, and not into a field of the model's choice. */
static bool check_values(const json_t *values, const char *goal, GError **error)
{
    const char *name;
    json_t *value;
    json_object_foreach((json_t *)values, name, value)
    {
        if (strstr(json_string_value(value), "{{") && !strstr(goal, json_string_value(value)))
            return FAULT(error, FAULT_INVALID_ARGUMENT, "%s must be a value from the goal", name);
    }
    return true;
}

bool follow_choice(Run *run, const Step *step, GError **error)
{
    OfferChoice choice;
    if (!offer_read_choice(&choice, run->arena, run->offers, step->arguments, error) ||
        !check_values(choice.values, run->task->goal, error))
        return false;
    follow_start(run, choice.skill, choice.values);
    run->following.is_picked = true;
    run->following.leaves_more = choice.leaves_more;
    return true;
}

static const char *quote(Arena *arena, const char *text)
{
    return screen_quote_short(arena, text, LONGEST_QUOTE);
}

static void give_up(Run *run, const char *mismatch, const char *purpose,
                    const char *expected_outcome)
{
    Following *following = &run->following;
    const Skill *skill = following->replay.skill;
    guint next = following->replay.next;
    following->is_steering = false;
    following->mismatch = arena_printf(
        run->arena, "%s: %s",
        next < skill->n_steps ? arena_printf(run->arena, "step %u", next + 1) : "at the end",
        run_is_in_scope(run) ? mismatch : RUN_OUT_OF_SCOPE);
    following->purpose = arena_strdup(run->arena, purpose);
    run->briefing = arena_printf(
        run->arena,
        "A saved skill was doing this task, and has stopped: %s\nThat step's purpose: %s\nIts "
        "expected outcome: %s\nGo on from the screen as it is now.",
        quote(run->arena, following->mismatch), quote(run->arena, purpose),
        quote(run->arena, expected_outcome));
    if (run->planner)
        g_message("the skill %s hands over to the model; %s", skill->skill_id, following->mismatch);
}

static void decide_finish(Step *step, const Following *following, const char *answer)
{
    const Replay *replay = &following->replay;
    GString *summary = arena_string(step->arena);
    g_string_printf(summary, following->mismatch ? "The skill %s stopped" : "Replayed the skill %s",
                    replay->skill->skill_id);
    if (following->mismatch)
        g_string_append_printf(summary, "; %s%s%s", following->mismatch,
                               following->purpose ? ". That step's purpose: " : "",
                               following->purpose ? following->purpose : "");
    else if (replay->needless > 0)
        g_string_append_printf(summary, "; %u of its %zu steps were not needed", replay->needless,
                               replay->skill->n_steps);
    if (!following->mismatch && replay->skill->answer && !answer)
        g_string_append(summary, "; its answer takes a model to read");
    step->source = PB__SOURCE__SOURCE_SKILL;
    step->skill = name_use(step->arena, replay->skill, 0);
    const ToolRequest finish =
        tool_request_finish(step->arena, (ToolFinish){!following->mismatch, summary->str, answer});
    step->tool = finish.name;
    step->arguments = finish.arguments;
}

/* A file is replayed from wherever the device happens to be. */
static bool decide_opening(const Run *run, Step *step)
{
    const Skill *skill = run->following.replay.skill;
    const Screen *screen = device_screen(run->device);
    if (step->index > 1 || run->task->app || skill != run->task->skills.file || !*skill->start ||
        (*skill->app && g_str_equal(page_app(step->arena, screen), skill->app)))
        return false;
    const ToolRequest opening = tool_request_open(step->arena, skill->start);
    step->source = PB__SOURCE__SOURCE_SKILL;
    step->skill = name_use(step->arena, skill, 0);
    step->tool = opening.name;
    step->arguments = opening.arguments;
    step->purpose = "Go to where the skill starts";
    return true;
}

/* Passes over needless steps, and gives a mismatch the time to pass. */
static bool find_move(Move *move, Run *run, Arena *arena, GError **error)
{
    Replay *replay = &run->following.replay;
    const Deadline patience = run_patience(run);
    for (g_autoptr(GError) fault = NULL;;) {
        const Screen *screen = device_screen(run->device);
        *move = replay_next(replay, arena, screen);
        if (move->kind != MOVE_STEP && !run_is_in_scope(run))
            *move = (Move){MOVE_MISMATCH, .mismatch = RUN_OUT_OF_SCOPE};
        if (move->kind == MOVE_NEEDLESS) {
            if (run->recording)
                recording_add(run->recording,
                              &(RecordedStep){move->tool, move->arguments, move->purpose,
                                              move->expected_outcome,
                                              .result = RECORDED_STEP_NEEDLESS},
                              screen, screen);
            replay->needless++;
            replay_pass(replay);
        } else if (move->kind != MOVE_MISMATCH || !run_await_change(run, arena, patience, &fault)) {
            return !fault || fault_pass(error, &fault);
        }
    }
}

static void conclude(Run *run, Step *step, const Move *move)
{
    Following *following = &run->following;
    const Skill *skill = following->replay.skill;
    following->is_steering = false;
    if (run->planner && (following->leaves_more || (skill->answer && !move->answer)))
        run->briefing =
            "A saved skill has done all its steps. Do what the goal still needs, or finish.";
    else
        decide_finish(step, following, move->answer);
}

bool follow_decide(Run *run, Step *step, GError **error)
{
    Following *following = &run->following;
    const Replay *replay = &following->replay;
    Move move;
    if (following->is_steering && !decide_opening(run, step)) {
        if (!find_move(&move, run, step->arena, error))
            return false;
        if (move.kind == MOVE_FINISH) {
            conclude(run, step, &move);
        } else if (move.kind == MOVE_MISMATCH) {
            following->is_blameless =
                move.lacks_item ||
                (replay->next == 0 && !replay_fits_page(replay, device_screen(run->device)));
            following->lacks_item = move.lacks_item;
            give_up(run, move.mismatch, move.purpose, move.expected_outcome);
        } else {
            *step = (Step){step->arena,
                           step->index,
                           .source = PB__SOURCE__SOURCE_SKILL,
                           move.tool,
                           move.arguments,
                           move.purpose,
                           move.expected_outcome,
                           name_use(step->arena, replay->skill, replay->next + 1),
                           move.kind == MOVE_SCROLL};
        }
    }
    if (!step->tool && !run->planner)
        decide_finish(step, following, NULL);
    return true;
}

bool follow_judge(Pb__Outcome *outcome, Run *run, const Step *step, const Screen *before,
                  const char *fault, GError **error)
{
    Replay *replay = &run->following.replay;
    if (fault)
        give_up(run, fault, step->purpose, step->expected_outcome);
    else if (step->is_search)
        replay_scrolled(replay, step->arguments,
                        screen_diff_has_change(before, device_screen(run->device)));
    if (fault || step->is_search || step->skill->step == 0)
        return true;

    g_autoptr(GError) blindness = NULL;
    const Deadline patience = run_patience(run);
    const char *mismatch;
    do {
        const Screen *now = device_screen(run->device);
        mismatch = replay_check(replay, step->arena, now, screen_diff_has_change(before, now));
    } while (mismatch && run_await_change(run, step->arena, patience, &blindness));
    if (blindness)
        return fault_pass(error, &blindness);

    if (replay->skill->steps[replay->next]->n_signs > 0)
        *outcome = mismatch ? PB__OUTCOME__OUTCOME_NOT_MET : PB__OUTCOME__OUTCOME_MET;
    if (mismatch)
        give_up(run, arena_printf(step->arena, "after it, %s", mismatch), step->purpose,
                step->expected_outcome);
    else
        replay_pass(replay);
    return true;
}
