#include "deciders/replay_decider.h"

#include "base/fault.h"
#include "flow/offer.h"
#include "flow/page.h"
#include "flow/steps.h"
#include "message/message.h"
#include "screen_diff/screen_diff.h"
#include "tools/catalog.h"
#include "tools/request.h"

#include <string.h>

enum { LONGEST_QUOTE = 400 };

typedef struct {
    Decider base;
    ReplayOptions options;
    ReplayStatus status;
    bool goal_needs_more;       /* the model goes on after the skill that it picked */
    const char *failed_purpose; /* of the step at which the skill stopped; may be NULL */
    StepHints hints;            /* for the fallback's next step */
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
    self->status = (ReplayStatus){.replay = {.skill = skill, .values = values}, .is_active = true};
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
    if (selection.skill)
        start_replay(self, selection.skill, selection.values);
    if (selection.skill && self->options.forbids_repair)
        self->options.fallback = NULL;
    return true;
}

static const char *quote(Arena *arena, const char *text)
{
    return screen_quote_short(arena, text, LONGEST_QUOTE);
}

/* Stops the replay, and prepares the briefing for the fallback. */
static void hand_over(ReplayDecider *self, const Run *run, const char *mismatch,
                      const char *purpose, const char *expected_outcome)
{
    Arena *arena = run->arena;
    ReplayStatus *status = &self->status;
    const Skill *skill = status->replay.skill;
    const char *where = "at the end";
    if (status->replay.next < skill->n_steps)
        where = arena_printf(arena, "step %u", status->replay.next + 1);
    status->is_active = false;
    status->mismatch =
        arena_printf(arena, "%s: %s", where, run_is_in_scope(run) ? mismatch : RUN_OUT_OF_SCOPE);
    self->failed_purpose = arena_strdup(arena, purpose);
    self->hints.briefing = arena_printf(
        arena,
        "A saved skill was doing this task, and has stopped: %s\nThat step's purpose: %s\nIts "
        "expected outcome: %s\nGo on from the screen as it is now.",
        quote(arena, status->mismatch), quote(arena, purpose), quote(arena, expected_outcome));
    if (self->options.fallback)
        g_message("the skill %s hands over to the model; %s", skill->skill_id, status->mismatch);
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

static const char *summarize(const ReplayDecider *self, Arena *arena, const char *answer)
{
    const Replay *replay = &self->status.replay;
    GString *summary = arena_string(arena);
    if (self->status.mismatch) {
        g_string_printf(summary, "The skill %s stopped; %s", replay->skill->skill_id,
                        self->status.mismatch);
        if (self->failed_purpose)
            g_string_append_printf(summary, ". That step's purpose: %s", self->failed_purpose);
        return summary->str;
    }
    g_string_printf(summary, "Replayed the skill %s", replay->skill->skill_id);
    if (replay->needless > 0)
        g_string_append_printf(summary, "; %u of its %zu steps were not needed", replay->needless,
                               replay->skill->n_steps);
    if (replay->skill->answer && !answer)
        g_string_append(summary, "; its answer takes a model to read");
    return summary->str;
}

static void decide_to_finish(const ReplayDecider *self, Step *step, const char *answer)
{
    const ToolFinish finish = {
        .success = !self->status.mismatch,
        .summary = summarize(self, step->arena, answer),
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

/* A ScreenTest that finds the next move, and skips the steps that are not needed. */
static const char *find_move(void *context, Arena *arena, const Screen *screen)
{
    MoveSearch *search = context;
    Move *move = &search->move;
    for (;;) {
        *move = replay_next(search->replay, arena, screen);
        if (move->kind != MOVE_STEP && !run_is_in_scope(search->run))
            *move = (Move){MOVE_MISMATCH, .mismatch = RUN_OUT_OF_SCOPE};
        if (move->kind != MOVE_NEEDLESS)
            return move->kind == MOVE_MISMATCH ? move->mismatch : NULL;

        SkippedAction *skipped = ARENA_NEW(arena, SkippedAction, 1);
        *skipped = (SkippedAction){move->tool, move->arguments, move->purpose,
                                   move->expected_outcome, screen};
        g_ptr_array_add(search->step->skipped, skipped);
        search->replay->needless++;
        replay_pass(search->replay);
    }
}

static void end_replay(ReplayDecider *self, Step *step, const Move *move)
{
    const bool needs_answer = self->status.replay.skill->answer && !move->answer;
    self->status.is_active = false;
    if (self->options.fallback && (self->goal_needs_more || needs_answer))
        self->hints.briefing =
            "A saved skill has done all its steps. Do what the goal still needs, or finish.";
    else
        decide_to_finish(self, step, move->answer);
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

    const Move *move = &search.move;
    if (mismatch) {
        const bool starts_elsewhere =
            status->replay.next == 0 && !replay_fits_page(&status->replay, run_screen(run));
        status->lacks_item = move->lacks_item;
        status->is_blameless = move->lacks_item || starts_elsewhere;
        hand_over(self, run, mismatch, move->purpose, move->expected_outcome);
    } else if (move->kind == MOVE_FINISH) {
        end_replay(self, step, move);
    } else {
        set_decision(self, step, move->tool, move->arguments, status->replay.next + 1);
        step->decision->purpose = move->purpose;
        step->decision->expected_outcome = move->expected_outcome;
        /* Scrolling in search of a target has a limit of its own. */
        step->is_uncounted = move->kind == MOVE_SCROLL;
    }
    return true;
}

static bool decide_by_fallback(ReplayDecider *self, const Run *run, Step *step, GError **error)
{
    Decider *fallback = self->options.fallback;
    step->hints = self->hints;
    self->hints.briefing = NULL;
    if (!fallback->decide(fallback, run, step, error))
        return false;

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
    if (self->status.is_active && !decide_from_skill(self, run, step, error))
        return false;
    if (step->decision->source)
        return true;
    if (self->options.fallback)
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

static bool judge_skill_step(ReplayDecider *self, const Run *run, Step *step, GError **error)
{
    Replay *replay = &self->status.replay;
    const Pb__PlannerDecisionRecord *decision = step->decision;
    if (step->status != ACTION_DONE) {
        hand_over(self, run, step->result->error, decision->purpose, decision->expected_outcome);
        return true;
    }
    if (step->is_uncounted) {
        replay_scrolled(replay, step->arguments,
                        screen_diff_has_change(step->before, run_screen(run)));
        return true;
    }
    if (decision->skill->step == 0)
        return true;

    const char *mismatch = NULL;
    StepCheck check = {replay, step->before};
    if (!run_wait_until(&mismatch, run, step->arena, check_step, &check, error))
        return false;
    if (replay->skill->steps[replay->next]->n_signs > 0)
        step->outcome = mismatch ? PB__OUTCOME__OUTCOME_NOT_MET : PB__OUTCOME__OUTCOME_MET;
    if (mismatch)
        hand_over(self, run, arena_printf(step->arena, "after it, %s", mismatch), decision->purpose,
                  decision->expected_outcome);
    else
        replay_pass(replay);
    return true;
}

static bool observe(Decider *decider, const Run *run, Step *step, GError **error)
{
    ReplayDecider *self = (ReplayDecider *)decider;
    /* Skills start from the first screen. They stay on offer only after a pick that was refused. */
    if (!step->is_internal || step->status == ACTION_DONE)
        self->hints.offers = NULL;
    if (step->decision->source == PB__SOURCE__SOURCE_SKILL)
        return judge_skill_step(self, run, step, error);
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
