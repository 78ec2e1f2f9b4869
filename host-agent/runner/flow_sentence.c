#include "runner/flow_sentence.h"

#include "base/text.h"
#include "message/message.h"
#include "skill/skill.h"
#include "skill/wording.h"
#include "task/task_limits.h"
#include "tools/request.h"

struct Sentence {
    Arena *arena;
    const FlowDeciderOptions *options;
    FoundRecording recording;
    const char *secret_texts; /* the sentence as its author wrote it */

    TaskSpec spec;
    World world;
    Run run;
    Decider *replay;
    TaskObserver *learning;

    Step *unjudged; /* a copy of its last step, if an interruption came before its judgement */
    const CheckList *due_checks; /* for a step of their own after its finish; may be NULL */
    bool is_done;
};

static bool save_recording(void *context, const Skill *skill, GError **error G_GNUC_UNUSED)
{
    const Sentence *sentence = context;
    recordings_add(sentence->options->task->recordings, sentence->options->context->report->arena,
                   sentence->recording.name, skill, sentence->recording.skill);
    return true;
}

/* The sentence's own view of the task. */
static const Run *view(Sentence *sentence, const Run *run)
{
    sentence->world.tokens = run->world->tokens;
    sentence->run = *run;
    sentence->run.arena = sentence->arena;
    sentence->run.spec = &sentence->spec;
    sentence->run.world = &sentence->world;
    return &sentence->run;
}

static bool find_skills(SkillOptions *skills, Sentence *sentence, const Turn *turn, GError **error)
{
    const Statement *statement = turn->statement;
    const json_t *values = json_doc_adopt(sentence->arena, json_copy(turn->values.plain));
    *skills = sentence->options->context->skills;
    skills->source =
        (SkillSource){.file = statement->skill, .file_values = values, .variables = values};
    if (statement->skill)
        return true;
    skills->destination = (SkillDestination){0};
    const Recordings *recordings = sentence->options->task->recordings;
    if (!recordings)
        return true;
    if (!recordings_find(&sentence->recording, recordings, sentence->arena, statement,
                         run_screen(turn->run)->kind, sentence->spec.goal, values, error))
        return false;
    GPtrArray *candidates = arena_list(sentence->arena);
    if (sentence->recording.skill)
        g_ptr_array_add(candidates, sentence->recording.skill);
    skills->source.candidates = candidates;
    skills->destination =
        (SkillDestination){.save = save_recording, .context = sentence, .keeps_new_targets = true};
    return true;
}

static bool start_deciders(Sentence *sentence, const Turn *turn, GError **error)
{
    const DeviceContext *context = sentence->options->context;
    SkillOptions skills;
    if (!find_skills(&skills, sentence, turn, error))
        return false;
    if (!context->model.planner && !skills.source.file && !sentence->recording.skill)
        return FAULT(error, FAULT_FAILED_PRECONDITION,
                     "this sentence has no recording for %s yet, so it needs a model; set "
                     "AI_PLANNER_MODEL and its key",
                     flow_platform_name(run_screen(turn->run)->kind));

    Arena *arena = sentence->arena;
    Decider *model = context->model.planner ? model_decider_new(arena, context->model) : NULL;
    const ReplayOptions options = {skills.source, model, skills.forbids_repair};
    sentence->replay = replay_decider_new(arena, &options);
    sentence->learning =
        learning_observer_new(arena, replay_decider_status(sentence->replay), skills.destination,
                              skills.source.variables, model != NULL);
    const Run *run = view(sentence, turn->run);
    if (!sentence->replay->start(sentence->replay, run, error))
        return false;
    sentence->learning->on_start(sentence->learning, run);
    return true;
}

Sentence *sentence_start(const FlowDeciderOptions *options, Turn *turn)
{
    const char *template = turn->statement->text;
    if (values_forge_secret(&turn->values, template)) {
        turn_fail(turn, "a text that was read from a screen looks like a secret's placeholder, so "
                        "it cannot go in a sentence; type it with type_text");
        return NULL;
    }
    Arena *arena = arena_new();
    Sentence *sentence = ARENA_NEW(arena, Sentence, 1);
    *sentence = (Sentence){
        .arena = arena,
        .options = options,
        .secret_texts = wording_fill(arena, template, turn->values.authored),
        .spec = *turn->run->spec,
        .world = *turn->run->world,
    };
    sentence->spec.goal = text_trim(arena, wording_fill(arena, template, turn->values.plain));
    sentence->spec.limits = options->limits;
    if (!turn->statement->skill)
        sentence->spec.app = NULL; /* a recording starts wherever the flow has got to */
    sentence->world.goal = sentence->spec.goal;
    sentence->world.events = arena_list(arena);

    g_autoptr(GError) error = NULL;
    if (start_deciders(sentence, turn, &error))
        return sentence;
    turn_fail(turn, arena_strdup(turn->step->arena, error->message));
    turn->is_error = true;
    sentence_free(sentence);
    return NULL;
}

void sentence_free(Sentence *sentence)
{
    arena_free(sentence->arena);
}

static bool judge(Sentence *sentence, const Run *run, Step *step, GError **error)
{
    if (!sentence->replay->observe(sentence->replay, run, step, error))
        return false;
    sentence->learning->on_step(sentence->learning, run, step);
    return true;
}

static const char *explain_failure(const Sentence *sentence, Turn *turn, const char *summary)
{
    const ReplayStatus *status = replay_decider_status(sentence->replay);
    if (turn->step->decision->source != PB__SOURCE__SOURCE_SKILL)
        return arena_printf(turn->step->arena, "the model could not do it: %s", summary);
    turn->is_error = replay_status_asks(status);
    if (turn->is_error)
        return arena_printf(turn->step->arena, "its recording needs a model at %s", status->reason);
    return arena_printf(turn->step->arena,
                        "its recording stopped; %s. If the app has changed on purpose, run with "
                        "--heal",
                        status->reason);
}

/* The checks that a person wrote into the recording. NULL if there are none, or if the replay has
 * applied them in full, which it does only where one of them needs a wait. */
static const CheckList *find_due_checks(const Sentence *sentence, const Step *step)
{
    const Replay *replay = &replay_decider_status(sentence->replay)->replay;
    if (!sentence->recording.skill || !replay->skill)
        return NULL;
    const bool has_replay_ended = step->decision->source == PB__SOURCE__SOURCE_SKILL;
    for (size_t i = 0; has_replay_ended && i < replay->skill->n_final_signs; i++) {
        if (skill_sign_needs_own_wait(replay->skill->final_signs[i]))
            return NULL;
    }
    CheckList *checks = arena_list(sentence->arena);
    recordings_add_written_checks(checks, sentence->arena, replay->skill, replay->values);
    return checks->len > 0 ? checks : NULL;
}

/* The model's finish fails if the screen contradicts a written check, so that nothing is learned
 * from its word alone. */
static const char *find_failed_written_check(const Sentence *sentence, const Step *step)
{
    if (step->decision->source == PB__SOURCE__SOURCE_SKILL)
        return NULL;
    CheckList *checks = arena_list(step->arena);
    const Replay *replay = &replay_decider_status(sentence->replay)->replay;
    if (sentence->recording.skill)
        recordings_add_written_checks(checks, step->arena, replay->skill, replay->values);
    else if (replay->skill) /* the file that the case names */
        check_list_add_final(checks, step->arena, replay->skill, replay->values);
    const char *mismatch =
        check_list_find_mismatch(step->arena, checks, run_screen(&sentence->run));
    return mismatch ? arena_printf(step->arena, "a check failed: %s", mismatch) : NULL;
}

bool sentence_decide(Sentence *sentence, Turn *turn, GError **error)
{
    if (sentence->due_checks) {
        if (!turn_decide_checks(turn, sentence->due_checks, error))
            return false;
        sentence->is_done = !turn->interruption && !turn->failure;
        return true;
    }
    Step *step = turn->step;
    const Run *run = view(sentence, turn->run);
    Step *unjudged = g_steal_pointer(&sentence->unjudged);
    if (unjudged && !judge(sentence, run, unjudged, error))
        return false;
    const char *limit = limits_find_reached(run);
    if (limit) {
        turn_fail(turn, arena_strdup(step->arena, limit));
        return true;
    }

    step->decision->source = 0; /* the inner deciders take a source for a decision */
    if (!sentence->replay->decide(sentence->replay, run, step, error))
        return false;
    if (step->failure) {
        turn_fail(turn, g_steal_pointer(&step->failure));
        return true;
    }
    step->secret_texts = arena_printf(step->arena, "%s\n%s", sentence->secret_texts,
                                      step->secret_texts ? step->secret_texts : "");
    ToolFinish finish;
    if (!tool_read_finish(&finish, step->decision->tool_name, step->arguments))
        return true;
    /* As an internal step it keeps the toasts, which the flow's next check may be about. */
    step->is_internal = true;
    step->is_partial_finish = true;
    if (finish.success)
        turn->failure = find_failed_written_check(sentence, step);
    else
        turn->failure = explain_failure(sentence, turn, finish.summary);
    return true;
}

bool sentence_perform(Sentence *sentence, const Run *run, const Step *step, GError **error)
{
    if (step->is_partial_finish || sentence->due_checks)
        return true;
    return sentence->replay->perform(sentence->replay, view(sentence, run), step, error);
}

static Step *copy_step(Arena *arena, const Step *step)
{
    Step *copy = ARENA_NEW(arena, Step, 1);
    *copy = *step;
    copy->arena = arena;
    copy->screenshot = NULL;
    copy->secret_texts = NULL;
    copy->decision = message_copy(arena, &step->decision->base);
    copy->result = message_copy(arena, &step->result->base);
    copy->arguments = json_doc_adopt(arena, json_deep_copy(step->arguments));
    copy->before = screen_copy(arena, step->before);
    copy->records = arena_list(arena);
    copy->skipped = arena_list(arena);
    for (guint i = 0; i < step->skipped->len; i++) {
        const SkippedAction *skipped = step->skipped->pdata[i];
        SkippedAction *own = ARENA_NEW(arena, SkippedAction, 1);
        *own = *skipped;
        own->tool = arena_strdup(arena, skipped->tool);
        own->arguments = json_doc_adopt(arena, json_deep_copy(skipped->arguments));
        own->purpose = arena_strdup(arena, skipped->purpose);
        own->expected_outcome = arena_strdup(arena, skipped->expected_outcome);
        own->screen = screen_copy(arena, skipped->screen);
        g_ptr_array_add(copy->skipped, own);
    }
    return copy;
}

static void end(Sentence *sentence, const Run *run, const Step *step)
{
    ToolFinish finish;
    tool_read_finish(&finish, step->decision->tool_name, step->arguments);
    finish.success &= step->status == ACTION_DONE;
    Pb__TaskFinished *ending = message_new(step->arena, &pb__task_finished__descriptor);
    ending->status = finish.success ? PB__TASK_STATUS__TASK_STATUS_SUCCEEDED
                                    : PB__TASK_STATUS__TASK_STATUS_FAILED;
    ending->summary = finish.summary;
    ending->answer = finish.answer;
    sentence->learning->on_end(sentence->learning, run, ending);
    if (!finish.success)
        return;
    task_report_note_replay(sentence->options->context->report,
                            replay_decider_status(sentence->replay));
    sentence->due_checks = find_due_checks(sentence, step);
    sentence->is_done = !sentence->due_checks;
}

bool sentence_observe(Sentence *sentence, const Run *outer, Step *step, bool is_interrupted,
                      GError **error)
{
    if (step->decision->source == PB__SOURCE__SOURCE_FLOW)
        return true; /* the step is not from its deciders */
    const Run *run = view(sentence, outer);
    g_ptr_array_add(sentence->world.events, (WorldEvent *)world_last_event(outer->world));
    if (is_interrupted && !step->is_internal) {
        sentence->unjudged = copy_step(sentence->arena, step);
        return true;
    }
    if (!judge(sentence, run, step, error))
        return false;
    if (step->is_partial_finish)
        end(sentence, run, step);
    return true;
}

bool sentence_is_done(const Sentence *sentence)
{
    return sentence->is_done;
}
