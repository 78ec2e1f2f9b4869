#include "runner/learning_observer.h"

#include "learn/learn.h"
#include "learn/repair.h"
#include "message/message.h"
#include "screen/secret.h"
#include "skill/format.h"
#include "tools/catalog.h"
#include "tools/schema.h"

#include <string.h>

enum { STORE_TIMEOUT_MS = 5000 };

typedef struct {
    TaskObserver base;
    const ReplayStatus *replay;
    SkillDestination destination;
    const json_t *variables;
    bool learns;
    bool has_held_back;   /* an action was not approved, which says nothing about a skill */
    bool has_finished;    /* --until may instead end the task partway through its goal */
    GArray *repairs;      /* of StepRepair */
    Recording *recording; /* NULL if no skill is to be learned */
} LearningObserver;

static void on_start(TaskObserver *observer, const Run *run)
{
    LearningObserver *self = (LearningObserver *)observer;
    if (self->learns && run_is_in_scope(run))
        self->recording = recording_new(run->arena, run_screen(run));
}

static void record_skipped(Recording *recording, const SkippedAction *skipped)
{
    const RecordedStep recorded = {
        .tool = skipped->tool,
        .arguments = skipped->arguments,
        .purpose = skipped->purpose,
        .expected_outcome = skipped->expected_outcome,
        .result = RECORDED_STEP_NEEDLESS,
    };
    recording_add(recording, &recorded, skipped->screen, skipped->screen);
}

static void record_action(LearningObserver *self, const Run *run, const Step *step)
{
    static const RecordedStepResult results[] = {
        [ACTION_DONE] = RECORDED_STEP_DONE,
        [ACTION_FAILED] = RECORDED_STEP_FAILED,
        [ACTION_UNKNOWN] = RECORDED_STEP_UNKNOWN,
    };
    const char *json = step->decision->arguments_json; /* only these still have the note */
    const RecordedStep recorded = {
        .tool = step->decision->tool_name,
        .note = json_doc_text(json_doc_parse(step->arena, json, strlen(json), NULL), TOOL_NOTE),
        .arguments = step->arguments,
        .purpose = step->decision->purpose,
        .expected_outcome = step->decision->expected_outcome,
        .result = results[step->status],
        .is_unmet = step->outcome == PB__OUTCOME__OUTCOME_NOT_MET,
        .is_judged = step->is_judged || self->replay->model_role == MODEL_ROLE_JUDGED,
        .is_irreversible = step->is_irreversible,
    };
    const RecordedStep *copy =
        recording_add(self->recording, &recorded, step->before, run_screen(run));
    const Replay *replay = &self->replay->replay;
    if (copy && self->replay->model_role == MODEL_ROLE_REPAIR) {
        const StepRepair repair = {replay->next - 1, replay->values, copy};
        g_array_append_val(self->repairs, repair);
    }
}

static void on_step(TaskObserver *observer, const Run *run, const Step *step)
{
    LearningObserver *self = (LearningObserver *)observer;
    self->has_held_back |= step->is_held_back;
    self->has_finished = tool_has(step->decision->tool_name, TOOL_ENDS_TASK);
    if (!run_is_in_scope(run))
        self->recording = NULL; /* nothing from such a screen may be stored */
    if (!self->recording)
        return;

    for (guint i = 0; i < step->skipped->len; i++)
        record_skipped(self->recording, step->skipped->pdata[i]);
    if (step->previous_outcome && step->previous_outcome != PB__OUTCOME__OUTCOME_UNKNOWN)
        recording_judge(self->recording, step->previous_outcome == PB__OUTCOME__OUTCOME_MET);
    const char *tool = step->decision->tool_name;
    if (!tool_has(tool, TOOL_ENDS_TASK) && !g_str_equal(tool, TOOL_USE_SKILL))
        record_action(self, run, step);
}

/* Whether the skill stopped early and the model found nothing left to do, as when the trash was
 * already empty. That is no failure of the skill, and no repair to save. */
static bool had_nothing_to_do(const ReplayStatus *status)
{
    if (status->phase != REPLAY_PAUSED && status->phase != REPLAY_STOPPED)
        return false;
    return replay_due_step(&status->replay) && !status->has_done_last_step &&
           !status->has_model_acted;
}

/* A stop signal does not cancel it: the task is over, and the call takes only a moment. */
static SkillClientCall store_call(const LearningObserver *self, const Run *run)
{
    return (SkillClientCall){self->destination.client, run->arena,
                             deadline_within(DEADLINE_NEVER, STORE_TIMEOUT_MS), false};
}

static bool replay_counts(const ReplayStatus *status, bool has_succeeded)
{
    const Skill *skill = status->replay.skill;
    if (!skill || !skill->record)
        return false;
    if (status->failure) /* a skill that the model picked may be the wrong one for the goal */
        return !status->is_picked;
    return has_succeeded && status->phase == REPLAY_FINISHED && !status->missing_value &&
           !status->needs_new_route;
}

static void count_replay(const LearningObserver *self, const Run *run)
{
    const Skill *skill = self->replay->replay.skill;
    Pb__RecordReplayRequest *request =
        message_new(run->arena, &pb__record_replay_request__descriptor);
    request->skill_id = skill->skill_id;
    request->version = skill->record->version;
    request->task_id = run->world->task_id;
    request->failure = self->replay->failure;

    g_autoptr(GError) error = NULL;
    const SkillClientCall call = store_call(self, run);
    if (!skill_client_record_replay(&call, request, &error))
        g_warning("cannot record this replay of the skill: %s", error->message);
}

static bool save(const LearningObserver *self, const Run *run, Skill *skill, GError **error)
{
    if (self->destination.save)
        return self->destination.save(self->destination.context, skill, error);

    const Skill *replayed = self->replay->replay.skill;
    const bool is_repair = replayed && g_str_equal(replayed->skill_id, skill->skill_id);
    skill->record = message_new(run->arena, &pb__skill_record__descriptor);
    skill->record->task_id = run->world->task_id;
    skill->record->origin = is_repair ? PB__SKILL_ORIGIN__SKILL_ORIGIN_REPAIRED
                                      : PB__SKILL_ORIGIN__SKILL_ORIGIN_LEARNED;
    Pb__PutSkillRequest *request = message_new(run->arena, &pb__put_skill_request__descriptor);
    request->skill = skill;
    request->newest_format = SKILL_NEWEST_FORMAT;

    const SkillClientCall call = store_call(self, run);
    const Pb__PutSkillResponse *response = skill_client_put(&call, request, error);
    if (!response)
        return false;
    if (response->skill && response->skill->record)
        g_message("%s the skill %s, version %u: %s", is_repair ? "repaired" : "learned",
                  skill->skill_id, response->skill->record->version, skill->wording);
    return true;
}

static const char *without_secrets(const Run *run, const char *url)
{
    g_auto(GStrv) sides = g_regex_split_simple("(?<=://)[^/?#]*@", url, 0, 0);
    const char *bare = arena_adopt(run->arena, g_strjoinv("", sides), g_free);
    return secret_mask(run->arena, run->resources->device_settings.secrets, bare);
}

static Skill *learn(const LearningObserver *self, const Run *run, const Pb__TaskFinished *ending,
                    const Skill *repairs, GError **error)
{
    const Lesson lesson = {
        .goal = run->spec->goal,
        .recording = self->recording,
        .variables = self->variables,
        .start = run->spec->app ? without_secrets(run, run->spec->app) : NULL,
        .answer = ending->answer,
        .summary = ending->summary,
        .repairs = repairs,
        .fixed_value = self->replay->missing_value,
    };
    return learn_skill(run->arena, &lesson, error);
}

/* New targets for the steps that the model did, if that is enough, and otherwise the whole run. */
static Skill *repair(const LearningObserver *self, const Run *run, const Pb__TaskFinished *ending,
                     GError **error)
{
    const ReplayStatus *status = self->replay;
    const Replay *replay = &status->replay;
    if (status->phase == REPLAY_FINISHED && !status->needs_new_route) {
        Skill *repaired = repair_targets(run->arena, replay->skill, run->spec->goal, self->repairs);
        if (repaired)
            return repaired;
    }
    /* The checks of a skill that the model chose anew for may be about the item of its lesson. */
    const bool is_same_task = status->phase != REPLAY_FINISHED && !status->needs_new_route &&
                              !status->missing_value && !status->starts_elsewhere;
    if (is_same_task &&
        !repair_check_outcome(replay->skill, replay->values, replay->next, self->recording, error))
        return NULL;
    return learn(self, run, ending, status->starts_elsewhere ? NULL : replay->skill, error);
}

static void keep_skill(const LearningObserver *self, const Run *run, const Pb__TaskFinished *ending)
{
    const ReplayStatus *status = self->replay;
    const bool has_replayed = status->replay.skill && !status->is_picked;
    const bool was_enough =
        status->phase == REPLAY_FINISHED && self->repairs->len == 0 && !status->needs_new_route;
    if (has_replayed && (was_enough || !status->may_repair))
        return;

    g_autoptr(GError) error = NULL;
    Skill *skill =
        has_replayed ? repair(self, run, ending, &error) : learn(self, run, ending, NULL, &error);
    if (!skill || !save(self, run, skill, &error))
        g_message("the task is not kept as a skill: %s", error->message);
}

/* The model has found the skill's moved targets, and all its steps are done, but a check at the end
 * fails. The new targets are worth keeping, and the check stays as it is. */
static void keep_new_targets(const LearningObserver *self, const Run *run)
{
    const ReplayStatus *status = self->replay;
    if (self->repairs->len == 0 || status->needs_new_route || replay_due_step(&status->replay))
        return;
    g_autoptr(GError) error = NULL;
    Skill *skill = repair_targets(run->arena, status->replay.skill, run->spec->goal, self->repairs);
    if (skill && !save(self, run, skill, &error))
        g_message("the repair is not kept: %s", error->message);
}

/* The repair is saved before the failure is counted, so that several hosts that repair one skill at
 * once do not set it aside. */
static void on_end(TaskObserver *observer, const Run *run, const Pb__TaskFinished *ending)
{
    const LearningObserver *self = (LearningObserver *)observer;
    const bool has_succeeded = ending->status == PB__TASK_STATUS__TASK_STATUS_SUCCEEDED;
    if (self->has_held_back || (has_succeeded && had_nothing_to_do(self->replay)))
        return;
    if (has_succeeded && self->has_finished && self->recording)
        keep_skill(self, run, ending);
    if (ending->status == PB__TASK_STATUS__TASK_STATUS_FAILED &&
        self->destination.keeps_new_targets)
        keep_new_targets(self, run);
    if (self->destination.client && replay_counts(self->replay, has_succeeded))
        count_replay(self, run);
}

TaskObserver *learning_observer_new(Arena *arena, const ReplayStatus *replay,
                                    SkillDestination destination, const json_t *variables,
                                    bool learns)
{
    LearningObserver *self = ARENA_NEW(arena, LearningObserver, 1);
    *self = (LearningObserver){
        .base = {.on_start = on_start, .on_step = on_step, .on_end = on_end},
        .replay = replay,
        .destination = destination,
        .variables = variables,
        .repairs = arena_adopt(arena, g_array_new(FALSE, FALSE, sizeof(StepRepair)),
                               (GDestroyNotify)g_array_unref),
        .learns = learns && (destination.save || destination.client),
    };
    return &self->base;
}
