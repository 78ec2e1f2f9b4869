#include "deciders/replay_decider.h"

#include "base/fault.h"
#include "flow/page.h"
#include "flow/skill_offer.h"
#include "flow/steps.h"
#include "message/message.h"
#include "screen_diff/screen_diff.h"
#include "task/wait.h"
#include "tools/catalog.h"
#include "tools/request.h"

#include <string.h>

typedef struct {
    Decider base;
    ReplayOptions options;
    ReplayStatus status;
    bool goal_needs_more; /* the model goes on after the skill that it picked */
    StepHints hints;      /* for the fallback's next step */
} ReplayDecider;

static Pb__SkillUse *new_skill_use(Arena *arena, const Skill *skill, guint step_number)
{
    Pb__SkillUse *use = message_new(arena, &pb__skill_use__descriptor);
    use->skill_id = skill->skill_id;
    use->version = skill->record ? skill->record->version : 0;
    use->step = step_number;
    return use;
}

static void start_replay(ReplayDecider *self, const Skill *skill, const json_t *values)
{
    self->status = (ReplayStatus){
        .replay = {.skill = skill, .values = values}, .phase = REPLAY_ACTIVE, .may_repair = true};
}

/* Whether the model may decide the next step. */
static bool may_use_fallback(const ReplayDecider *self)
{
    const ReplayStatus *status = &self->status;
    if (!self->options.fallback)
        return false;
    return status->phase == REPLAY_NONE || status->phase == REPLAY_FINISHED || status->may_repair ||
           replay_status_asks(status);
}

/* Leaves the due step to the model, for the reason in `move`. */
static void hand_over(ReplayDecider *self, const Run *run, Move move)
{
    ReplayStatus *status = &self->status;
    if (!run_is_in_scope(run))
        move.mismatch = RUN_OUT_OF_SCOPE;
    replay_status_pause(status, run->arena, &move);
    self->hints.briefing = replay_status_briefing(status, run->arena);
    if (may_use_fallback(self))
        g_message("the skill %s %s the model; %s", status->replay.skill->skill_id,
                  replay_status_asks(status) ? "asks" : "hands over to", status->reason);
}

static bool needs_model_for_answer(const Skill *skill)
{
    return skill->answer && !skill->answer->pattern;
}

static bool start(Decider *decider, const Run *run, GError **error)
{
    ReplayDecider *self = (ReplayDecider *)decider;
    SkillSelection selection;
    if (!skill_select(&selection, &self->options.source, run, error))
        return false;
    if (!selection.skill && !self->options.fallback)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "no skill has this goal's wording on this device, and no model is set; set "
                     "AI_PLANNER_MODEL and its key");
    self->hints.offers = selection.offers;
    if (!selection.skill)
        return true;
    if (needs_model_for_answer(selection.skill) && !self->options.fallback)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "the skill %s has `answer: model`, and there is no model to read the answer; "
                     "set AI_PLANNER_MODEL and its key, give the answer a pattern, or remove "
                     "that line if the goal asks nothing",
                     selection.skill->skill_id);

    start_replay(self, selection.skill, selection.values);
    self->status.may_repair = !self->options.forbids_repair;
    if (selection.refusal)
        hand_over(self, run, (Move){MOVE_MISMATCH, .mismatch = selection.refusal});
    return true;
}

/* `step_number` counts from 1, and is 0 for a call that is not among the skill's steps. */
static void set_decision(const ReplayDecider *self, Step *step, const char *tool, json_t *arguments,
                         guint step_number)
{
    const Skill *skill = self->status.replay.skill;
    step->decision->source = PB__SOURCE__SOURCE_SKILL;
    step->decision->skill = new_skill_use(step->arena, skill, step_number);
    step->decision->tool_name = tool;
    step->arguments = arguments;
    /* A skill may type the secrets that it names itself. */
    step->secret_texts = flow_typed_texts(step->arena, skill);
}

static void decide_to_finish(const ReplayDecider *self, Step *step, const char *answer)
{
    const ToolFinish finish = {
        .success = self->status.phase == REPLAY_FINISHED,
        .summary = replay_status_summary(&self->status, step->arena),
        .answer = answer,
    };
    const ToolRequest request = tool_request_finish(step->arena, finish);
    set_decision(self, step, request.name, request.arguments, 0);
}

/* A skill file is replayed from wherever the device happens to be, so it opens its own app. */
static bool must_open_start(const ReplayDecider *self, const Run *run, const Step *step)
{
    const Skill *skill = self->status.replay.skill;
    if (step->index > 1 || run->spec->app || skill != self->options.source.file || !*skill->start)
        return false;
    return !*skill->app || !g_str_equal(page_app(step->arena, run_screen(run)), skill->app);
}

static void decide_to_open_start(const ReplayDecider *self, Step *step)
{
    const ToolRequest request = tool_request_open(step->arena, self->status.replay.skill->start);
    set_decision(self, step, request.name, request.arguments, 0);
    step->decision->purpose = "Go to where the skill starts";
}

typedef struct {
    Replay *replay;
    const Run *run;
    Step *step;
    Move move;
} MoveSearch;

/* Items seem to have changed while some of them are still to be drawn. */
static bool is_worth_waiting_for(const Move *move)
{
    return move->kind == MOVE_MISMATCH ||
           (move->kind == MOVE_ASK && move->obstacle == OBSTACLE_NEW_ITEMS);
}

/* A ScreenTest that finds the next move, after doing any reads and skipping the steps that are not
 * needed. */
static const char *find_move(void *context, Arena *arena, const Screen *screen)
{
    MoveSearch *search = context;
    Move *move = &search->move;
    for (;;) {
        *move = replay_next(search->replay, arena, screen);
        if (move->kind != MOVE_STEP && !run_is_in_scope(search->run))
            *move = (Move){MOVE_MISMATCH, .mismatch = RUN_OUT_OF_SCOPE};
        if (move->kind == MOVE_READ) {
            search->replay->values =
                json_doc_adopt(search->run->arena, json_deep_copy(move->values));
            replay_pass(search->replay);
            continue;
        }
        if (move->kind != MOVE_NEEDLESS)
            return is_worth_waiting_for(move) ? move->mismatch : NULL;

        SkippedAction *skipped = ARENA_NEW(arena, SkippedAction, 1);
        *skipped = (SkippedAction){move->tool, move->arguments, move->purpose,
                                   move->expected_outcome, screen};
        g_ptr_array_add(search->step->skipped, skipped);
        search->replay->needless++;
        replay_pass(search->replay);
    }
}

/* The number of such choices may depend on the screen too, so only the model knows the last one. */
static bool ends_with_choices(const Skill *skill)
{
    const size_t count = skill->n_steps;
    return count >= 2 && skill->steps[count - 1]->judged && skill->steps[count - 2]->judged;
}

static void end_replay(ReplayDecider *self, Step *step, const Move *move)
{
    const Skill *skill = self->status.replay.skill;
    self->status.phase = REPLAY_FINISHED;
    if (self->goal_needs_more || needs_model_for_answer(skill) || ends_with_choices(skill))
        self->hints.briefing =
            "A saved skill has done all its steps. Do what the goal still needs, or finish.";
    else
        decide_to_finish(self, step, move->answer);
}

/* Applies those of a stored skill's final checks that no one screen settles. A file's are among
 * the task's own checks. */
static bool wait_for_final_signs(Move *move, const ReplayDecider *self, const Run *run, Step *step,
                                 GError **error)
{
    const Replay *replay = &self->status.replay;
    bool needs_wait = false;
    for (size_t i = 0; i < replay->skill->n_final_signs; i++)
        needs_wait |= skill_sign_needs_own_wait(replay->skill->final_signs[i]);
    if (!needs_wait || replay->skill == self->options.source.file)
        return true;
    /* The wait frees the screens that it replaces. */
    for (guint i = 0; i < step->skipped->len; i++) {
        SkippedAction *skipped = step->skipped->pdata[i];
        skipped->screen = screen_copy(step->arena, skipped->screen);
    }
    CheckList *checks = arena_list(step->arena);
    check_list_add_final(checks, step->arena, replay->skill, replay->values);
    Step checking = *step;
    checking.decision = message_copy(step->arena, &step->decision->base);
    checking.decision->source = PB__SOURCE__SOURCE_SKILL;
    checking.decision->skill = new_skill_use(step->arena, replay->skill, 0);
    const Wait wait = {.run = run, .step = &checking, .timeout_seconds = CHECK_DEFAULT_TIMEOUT};
    const char *mismatch = NULL;
    const bool has_waited = wait_for_checks(&mismatch, &wait, checks, error);
    step->index = checking.index;
    if (mismatch)
        *move = (Move){MOVE_MISMATCH, .obstacle = OBSTACLE_OTHER, .mismatch = mismatch};
    return has_waited;
}

/* Leaves the step without a decision if the skill has none to give. */
static bool decide_from_skill(ReplayDecider *self, const Run *run, Step *step, GError **error)
{
    ReplayStatus *status = &self->status;
    if (must_open_start(self, run, step)) {
        decide_to_open_start(self, step);
        return true;
    }
    const char *mismatch = NULL;
    MoveSearch search = {.replay = &status->replay, .run = run, .step = step};
    if (!run_wait_until(&mismatch, run, step->arena, find_move, &search, error))
        return false;

    Move *move = &search.move;
    if (move->kind == MOVE_FINISH && !wait_for_final_signs(move, self, run, step, error))
        return false;
    if (move->kind == MOVE_MISMATCH || move->kind == MOVE_ASK) {
        hand_over(self, run, *move);
    } else if (move->kind == MOVE_FINISH) {
        end_replay(self, step, move);
    } else {
        set_decision(self, step, move->tool, move->arguments, status->replay.next + 1);
        step->decision->purpose = move->purpose;
        step->decision->expected_outcome = move->expected_outcome;
        /* Scrolling in search of a target has a limit of its own. */
        step->is_uncounted = move->kind == MOVE_SCROLL;
        step->is_irreversible =
            move->kind == MOVE_STEP && replay_due_step(&status->replay)->irreversible;
    }
    return true;
}

/* The model may be doing the step that the skill could not, without knowing what that step does. */
static bool may_be_irreversible_step(const ReplayStatus *status, const char *tool)
{
    if (status->phase != REPLAY_PAUSED)
        return false;
    const FlowStep *due = replay_due_step(&status->replay);
    return due && due->irreversible && tool_find(tool) && !tool_has(tool, TOOL_READ_ONLY);
}

static bool decide_by_fallback(ReplayDecider *self, const Run *run, Step *step, GError **error)
{
    Decider *fallback = self->options.fallback;
    const ReplayStatus *status = &self->status;
    step->hints = self->hints;
    if (!replay_status_asks(status))
        self->hints.briefing = NULL;
    if (!fallback->decide(fallback, run, step, error))
        return false;
    if (step->failure)
        return true;
    step->is_irreversible = may_be_irreversible_step(status, step->decision->tool_name);
    if (replay_status_asks(status))
        step->decision->skill =
            new_skill_use(step->arena, status->replay.skill, status->replay.next + 1);

    const GPtrArray *offers = step->hints.offers;
    step->is_internal = offers && g_str_equal(step->decision->tool_name, TOOL_USE_SKILL);
    OfferChoice choice;
    if (step->is_internal && offer_read_choice(&choice, step->arena, offers, step->arguments, NULL))
        step->decision->skill = new_skill_use(step->arena, choice.skill, 0);
    return true;
}

static bool decide(Decider *decider, const Run *run, Step *step, GError **error)
{
    ReplayDecider *self = (ReplayDecider *)decider;
    if (self->status.phase == REPLAY_ACTIVE && !decide_from_skill(self, run, step, error))
        return false;
    if (step->decision->source)
        return true;
    if (may_use_fallback(self))
        return decide_by_fallback(self, run, step, error);
    decide_to_finish(self, step, NULL);
    return true;
}

/* The model must not put a skill's own secret into a field of its choice. */
static bool check_picked_values(const json_t *values, const char *goal, GError **error)
{
    const char *name;
    json_t *value;
    json_object_foreach((json_t *)values, name, value)
    {
        const char *text = json_string_value(value);
        if (strstr(text, "{{") && !strstr(goal, text))
            return FAULT(error, FAULT_INVALID_ARGUMENT, "%s must be a value from the goal", name);
    }
    return true;
}

/* The only internal step is the one in which the model picks an offered skill. */
static bool start_picked_skill(Decider *decider, const Run *run, const Step *step, GError **error)
{
    ReplayDecider *self = (ReplayDecider *)decider;
    OfferChoice choice;
    if (!offer_read_choice(&choice, run->arena, step->hints.offers, step->arguments, error))
        return false;
    if (!check_picked_values(choice.values, run->spec->goal, error))
        return false;
    start_replay(self, choice.skill, choice.values);
    self->status.is_picked = true;
    self->goal_needs_more = choice.leaves_more;
    return true;
}

typedef struct {
    const Replay *replay;
    const Screen *before;
} StepCheck;

/* A ScreenTest for the checks of the skill's step that has just been done. */
static const char *check_step(void *context, Arena *arena, const Screen *screen)
{
    const StepCheck *check = context;
    return replay_check(check->replay, arena, screen,
                        screen_diff_has_change(check->before, screen));
}

/* How long the signs of the step that is due may take. A `wait` ends at the first change, so its
 * signs get its time too. */
static WaitLimits limits_for_signs(const Replay *replay, const Run *run, const Step *step)
{
    const FlowStep *due = replay_due_step(replay);
    gint64 seconds = 0;
    if (tool_has(due->tool_name, TOOL_WAITS))
        seconds = tool_wait_seconds(step->arguments);
    for (size_t i = 0; i < due->n_signs; i++)
        seconds = MAX(seconds, due->signs[i]->timeout_seconds);
    const WaitLimits usual = run_wait_limits(run);
    return (WaitLimits){MAX(usual.unchanged_ms, seconds * 1000),
                        MAX(usual.total_ms, seconds * 1000)};
}

static void stop_after_step(ReplayDecider *self, const Run *run, const Step *step, const char *why)
{
    hand_over(self, run,
              (Move){MOVE_MISMATCH, .purpose = step->decision->purpose,
                     .expected_outcome = step->decision->expected_outcome, .mismatch = why});
}

static bool judge_skill_step(ReplayDecider *self, const Run *run, Step *step, GError **error)
{
    Replay *replay = &self->status.replay;
    if (tool_has(step->decision->tool_name, TOOL_ENDS_TASK) || step->may_be_retried)
        return true;
    const guint number = step->decision->skill->step;
    self->status.has_done_last_step = !step->is_uncounted && number == replay->skill->n_steps;
    if (step->status != ACTION_DONE) {
        stop_after_step(self, run, step, step->result->error);
        return true;
    }
    if (step->is_uncounted) {
        replay_scrolled(replay, step->arguments,
                        screen_diff_has_change(step->before, run_screen(run)));
        return true;
    }
    if (number == 0)
        return true;

    const char *mismatch = NULL;
    StepCheck check = {replay, step->before};
    if (!run_wait_within(&mismatch, run, step->arena, limits_for_signs(replay, run, step),
                         check_step, &check, error))
        return false;
    if (replay->skill->steps[replay->next]->n_signs > 0)
        step->outcome = mismatch ? PB__OUTCOME__OUTCOME_NOT_MET : PB__OUTCOME__OUTCOME_MET;
    if (mismatch)
        stop_after_step(self, run, step, arena_printf(step->arena, "after it, %s", mismatch));
    else
        replay_pass(replay);
    return true;
}

typedef struct {
    const ReplayStatus *status;
    ModelAction action;
    HandBack result;
} HandBackCheck;

/* A ScreenTest that passes once it is clear what the model's action was to the skill. */
static const char *check_hand_back(void *context, Arena *arena G_GNUC_UNUSED, const Screen *screen)
{
    HandBackCheck *check = context;
    check->action.after = screen;
    check->result =
        hand_back_judge(&check->status->replay, check->status->obstacle, &check->action);
    return check->result == HAND_BACK_UNPROVEN ? "the step's checks do not hold" : NULL;
}

static bool judge_model_step(ReplayDecider *self, const Run *run, const Step *step, GError **error)
{
    ReplayStatus *status = &self->status;
    const char *tool = step->decision->tool_name;
    if (step->is_internal || step->status == ACTION_FAILED || tool_has(tool, TOOL_ENDS_TASK))
        return true;
    status->has_model_acted |= !tool_has(tool, TOOL_READ_ONLY);
    if (status->phase != REPLAY_PAUSED)
        return true;

    const bool was_asked = replay_status_asks(status);
    HandBackCheck check = {
        status,
        {tool, step->arguments, .before = step->before, .is_judged = step->is_judged},
        HAND_BACK_NEVER};
    const char *mismatch = NULL;
    if (step->status == ACTION_DONE && run_is_in_scope(run) &&
        !run_wait_until(&mismatch, run, step->arena, check_hand_back, &check, error))
        return false;
    replay_status_take_action(status, run->arena, &check.action, check.result);
    if (status->phase == REPLAY_ACTIVE)
        self->hints.briefing = NULL;
    else if (was_asked && status->phase == REPLAY_STOPPED)
        self->hints.briefing = "The saved skill has stopped. Do the rest of the task yourself.";
    return true;
}

static bool observe(Decider *decider, const Run *run, Step *step, GError **error)
{
    ReplayDecider *self = (ReplayDecider *)decider;
    /* Skills start from the first screen. They stay on offer only after a pick that was refused. */
    if (!step->is_internal || step->status == ACTION_DONE)
        self->hints.offers = NULL;
    self->status.model_role = MODEL_ROLE_NONE;
    if (step->decision->source == PB__SOURCE__SOURCE_SKILL)
        return judge_skill_step(self, run, step, error);
    if (!judge_model_step(self, run, step, error))
        return false;
    Decider *fallback = self->options.fallback;
    return !fallback->observe || fallback->observe(fallback, run, step, error);
}

Decider *replay_decider_new(Arena *arena, const ReplayOptions *options)
{
    ReplayDecider *self = ARENA_NEW(arena, ReplayDecider, 1);
    self->base = (Decider){
        .start = start, .decide = decide, .perform = start_picked_skill, .observe = observe};
    self->options = *options;
    return &self->base;
}

const ReplayStatus *replay_decider_status(const Decider *decider)
{
    return &((const ReplayDecider *)decider)->status;
}
