#include "runner/flow_decider.h"

#include "message/message.h"
#include "runner/flow_sentence.h"
#include "tools/request.h"

typedef struct {
    Decider base;
    const FlowDeciderOptions *options;
    Interpreter *interpreter;
    Turn turn; /* of the step in progress; it has no statement for the task's last step */
    /* The `do` in progress: that of the flow, and that of an interruption. Either may be NULL. */
    Sentence *sentences[2];
    bool is_sentence_step; /* the step in progress is one of a `do`'s own */

    const char *failure; /* the first, with its place; NULL while all is well */
    bool is_error;
    bool is_verified;
    guint checks_held;

    const char *place_before; /* the app that the last step began in */
    const char *incident, *incident_place;
    const Statement *incident_statement; /* the one that it followed */
    int incident_step;
    bool are_own_steps_over;
} FlowDecider;

static Sentence **current_sentence(FlowDecider *self)
{
    return &self->sentences[interpreter_is_in_interruption(self->interpreter)];
}

static void free_sentences(void *object)
{
    FlowDecider *self = object;
    for (size_t i = 0; i < G_N_ELEMENTS(self->sentences); i++)
        g_clear_pointer(&self->sentences[i], sentence_free);
}

/* The step may still borrow from it. */
static void release_sentence(Sentence **sentence, const Step *step)
{
    arena_adopt(step->arena, g_steal_pointer(sentence), (GDestroyNotify)sentence_free);
}

static void set_location(Step *step, const char *file, int line)
{
    step->decision->source = PB__SOURCE__SOURCE_FLOW;
    step->decision->flow = message_new(step->arena, &pb__flow_location__descriptor);
    step->decision->flow->file = file;
    step->decision->flow->line = (guint32)line;
}

/* The loop finds an incident only after `observe`, so it is picked up at the next step. */
static void follow_incident(FlowDecider *self, const Run *run)
{
    const WorldEvent *last = world_last_event(run->world);
    if (last && last->result && last->result->incident && !self->incident) {
        self->incident = last->result->incident;
        self->incident_place = self->place_before;
        self->incident_statement = self->turn.statement;
        self->incident_step = last->step_index;
    }
    const char *place = run_screen(run)->place;
    if (self->incident && g_strcmp0(place, self->incident_place) == 0)
        self->incident = NULL;
    if (g_strcmp0(place, self->place_before) != 0)
        self->place_before = arena_strdup(run->arena, place);
}

/* Only the first failure is kept. */
static void keep_failure(FlowDecider *self, const Run *run, const Statement *statement,
                         int step_index, const char *reason)
{
    if (self->failure)
        return;
    self->failure = arena_printf(run->arena, "%s, line %d%s: %s", statement->file, statement->line,
                                 self->are_own_steps_over ? ", in the teardown" : "", reason);
    TaskReport *report = self->options->context->report;
    report->failed_step = step_index;
    report->file = statement->file;
    report->line = statement->line;
    task_report_keep_screen(report, run);
}

/* A case must not pass because no step was left to notice that its app had gone. A sentence's own
 * deciders have judged that for themselves. */
static void check_app_before_teardown(FlowDecider *self, const Run *run)
{
    if (self->are_own_steps_over)
        return;
    if (interpreter_due(self->interpreter) &&
        interpreter_section(self->interpreter) != SECTION_TEARDOWN)
        return;
    if (self->incident && self->incident_statement->kind != STATEMENT_DO)
        keep_failure(self, run, self->incident_statement, self->incident_step,
                     arena_printf(run->arena, "%s; if it should, add a check of what then shows",
                                  self->incident));
    self->are_own_steps_over = true;
}

static bool decide_to_end(FlowDecider *self, Step *step, GError **error)
{
    const Flow *flow = self->options->task->flow;
    self->turn = (Turn){0};
    if (self->is_error)
        return FAULT(error, FAULT_UNAVAILABLE, "%s", self->failure);
    ToolFinish finish = {.success = !self->failure, .summary = self->failure};
    if (finish.success)
        finish.summary =
            arena_printf(step->arena, "Every step passed (checks: %u)", self->checks_held);
    const ToolRequest request = tool_request_finish(step->arena, finish);
    set_location(step, flow->file, flow->line);
    step->decision->tool_name = request.name;
    step->arguments = request.arguments;
    return true;
}

static bool take_turn(FlowDecider *self, GError **error)
{
    Turn *turn = &self->turn;
    Sentence **sentence = current_sentence(self);
    self->is_sentence_step = *sentence != NULL;
    if (*sentence) {
        if (run_is_in_scope(turn->run))
            turn->interruption =
                interpreter_find_interruption(self->interpreter, run_screen(turn->run));
        return turn->interruption || sentence_decide(*sentence, turn, error);
    }
    if (interpreter_is_exhausted(self->interpreter)) {
        turn_fail(turn, arena_printf(turn->step->arena, "a case can take at most %d steps",
                                     FLOW_MOST_TAKEN_STEPS));
        return true;
    }
    if (!turn_decide(turn, error))
        return false;
    if (turn->statement->kind == STATEMENT_DO && !turn->interruption && !turn->failure)
        *sentence = sentence_start(self->options, turn);
    return true;
}

static bool decide(Decider *decider, const Run *run, Step *step, GError **error)
{
    FlowDecider *self = (FlowDecider *)decider;
    Turn *turn = &self->turn;
    follow_incident(self, run);
    check_app_before_teardown(self, run);
    for (;;) {
        const Statement *statement = interpreter_due(self->interpreter);
        if (!statement)
            return decide_to_end(self, step, error);
        *turn = (Turn){
            .run = run,
            .step = step,
            .interpreter = self->interpreter,
            .statement = statement,
            .values = variables_select(step->arena, interpreter_scope(self->interpreter),
                                       statement->names),
            .has_model = self->options->context->model.planner != NULL,
            .incident = self->incident,
        };
        set_location(step, statement->file, statement->line);

        /* When the model cannot be reached, the teardown still can run. */
        g_autoptr(GError) cause = NULL;
        if (!take_turn(self, &cause)) {
            if (!deadline_check(run->deadline, NULL) || self->is_error)
                return fault_pass(error, &cause);
            turn_fail(turn, arena_strdup(step->arena, cause->message));
            turn->is_error = true;
            return true;
        }
        if (!turn->interruption)
            return true;
        if (!interpreter_interrupt(self->interpreter, turn->interruption)) {
            turn_fail(turn,
                      arena_printf(step->arena,
                                   "the interruption at line %d still shows after %d tries; "
                                   "check its `when` and its steps",
                                   turn->interruption->line, FLOW_MOST_INTERRUPTIONS_IN_A_ROW));
            return true;
        }
    }
}

static bool perform(Decider *decider, const Run *run, const Step *step, GError **error)
{
    FlowDecider *self = (FlowDecider *)decider;
    if (self->turn.failure)
        return FAULT(error, FAULT_FAILED_PRECONDITION, "%s", self->turn.failure);
    return !self->is_sentence_step || sentence_perform(*current_sentence(self), run, step, error);
}

static void fail(FlowDecider *self, const Run *run, const Step *step)
{
    if (!self->failure)
        self->is_error = self->turn.is_error;
    keep_failure(self, run, self->turn.statement, step->index, step->result->error);
    for (size_t i = 0; i < G_N_ELEMENTS(self->sentences); i++)
        release_sentence(&self->sentences[i], step);
    interpreter_fail(self->interpreter);
}

/* The case is verified by a check among its own steps, unless a sentence comes after that check. */
static void pass(FlowDecider *self)
{
    const Statement *statement = self->turn.statement;
    const bool is_own_step = interpreter_section(self->interpreter) == SECTION_STEPS &&
                             !interpreter_is_in_interruption(self->interpreter);
    if (statement->kind == STATEMENT_CHECK) {
        self->checks_held += statement->checks->len;
        self->is_verified |= is_own_step && check_list_verifies(statement->checks);
        if (!turn_checks_only_absence(statement->checks))
            self->incident = NULL; /* the flow expected this other app */
    }
    if (statement->kind == STATEMENT_DO && is_own_step)
        self->is_verified = false;
    if (self->turn.read)
        interpreter_set_read(self->interpreter, self->turn.read);
    interpreter_pass(self->interpreter, self->turn.holds);
}

static bool observe_sentence(FlowDecider *self, const Run *run, Step *step, GError **error)
{
    Sentence **sentence = current_sentence(self);
    interpreter_note_progress(self->interpreter);
    const bool is_interrupted =
        run_is_in_scope(run) && interpreter_find_interruption(self->interpreter, run_screen(run));
    if (!sentence_observe(*sentence, run, step, is_interrupted, error))
        return false;
    if (self->turn.failure) {
        fail(self, run, step);
    } else if (sentence_is_done(*sentence)) {
        release_sentence(sentence, step);
        pass(self);
    }
    return true;
}

/* The device may refuse an optional step without a target, as when there is no dialog to answer. */
static bool has_failed(const Statement *statement, const Step *step)
{
    if (step->is_held_back)
        return true;
    if (step->status == ACTION_FAILED && !step->is_internal && !statement->targets[0])
        return !statement->is_optional;
    return step->status != ACTION_DONE;
}

static bool observe(Decider *decider, const Run *run, Step *step, GError **error)
{
    FlowDecider *self = (FlowDecider *)decider;
    const Statement *statement = self->turn.statement;
    if (!statement)
        return true;
    if (self->is_sentence_step)
        return observe_sentence(self, run, step, error);
    if (step->may_be_retried)
        return true;
    if (has_failed(statement, step)) {
        fail(self, run, step);
        return true;
    }
    if (statement->kind == STATEMENT_CHECK)
        step->outcome = PB__OUTCOME__OUTCOME_MET;
    if (statement->kind != STATEMENT_DO) /* which stays due until its sentence is done */
        pass(self);
    return true;
}

static bool has_verified(const Decider *decider)
{
    return ((const FlowDecider *)decider)->is_verified;
}

Decider *flow_decider_new(Arena *arena, const FlowDeciderOptions *options)
{
    FlowDecider *self = ARENA_NEW(arena, FlowDecider, 1);
    *self = (FlowDecider){
        .base = {.decide = decide,
                 .perform = perform,
                 .observe = observe,
                 .has_verified = has_verified},
        .options = options,
        .interpreter = interpreter_new(arena, options->task->flow, options->task->built_ins),
    };
    arena_adopt(arena, self, free_sentences);
    return &self->base;
}
