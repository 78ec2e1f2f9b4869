#include "language/interpreter.h"

/* A list of steps that has been entered. */
typedef struct {
    const GPtrArray *statements;
    guint next;
    gint64 rounds_done; /* by the `repeat` that is due */
    const VariableScope *scope;
    bool is_in_interruption;
} Frame;

struct Interpreter {
    Arena *arena;
    const Flow *flow;
    const VariableScope *scope; /* the case's */
    guint sections_entered;
    GArray *frames; /* the innermost is last; empty once the flow is over */
    bool has_failed;
    guint steps_taken;
    guint interruptions_in_a_row;
};

static Frame *top(const Interpreter *interpreter)
{
    return &g_array_index(interpreter->frames, Frame, interpreter->frames->len - 1);
}

static void push(Interpreter *interpreter, const GPtrArray *statements, const VariableScope *scope)
{
    const Frame frame = {
        .statements = statements,
        .scope = scope,
        .is_in_interruption = interpreter->frames->len > 0 && top(interpreter)->is_in_interruption,
    };
    g_array_append_val(interpreter->frames, frame);
}

/* Leaves the lists that are done, and enters the next section after the last of them. */
static void find_due(Interpreter *interpreter)
{
    GArray *frames = interpreter->frames;
    while (frames->len > 0 && top(interpreter)->next == top(interpreter)->statements->len)
        g_array_set_size(frames, frames->len - 1);

    const GPtrArray *sections = interpreter->flow->sections;
    while (frames->len == 0 && interpreter->sections_entered < sections->len) {
        const Section *section = sections->pdata[interpreter->sections_entered++];
        if (section->kind == SECTION_TEARDOWN)
            interpreter->steps_taken = 0;
        if (section->kind == SECTION_TEARDOWN || !interpreter->has_failed)
            push(interpreter, section->statements, interpreter->scope);
    }
}

Interpreter *interpreter_new(Arena *arena, const Flow *flow, const BuiltIns *built_ins)
{
    Interpreter *interpreter = ARENA_NEW(arena, Interpreter, 1);
    *interpreter = (Interpreter){
        .arena = arena,
        .flow = flow,
        .scope = variables_new_scope(arena, flow->variables, built_ins),
        .frames = arena_adopt(arena, g_array_new(FALSE, FALSE, sizeof(Frame)),
                              (GDestroyNotify)g_array_unref),
    };
    find_due(interpreter);
    return interpreter;
}

const Statement *interpreter_due(const Interpreter *interpreter)
{
    if (interpreter->frames->len == 0)
        return NULL;
    return top(interpreter)->statements->pdata[top(interpreter)->next];
}

const VariableScope *interpreter_scope(const Interpreter *interpreter)
{
    return top(interpreter)->scope;
}

SectionKind interpreter_section(const Interpreter *interpreter)
{
    const Section *section = interpreter->flow->sections->pdata[interpreter->sections_entered - 1];
    return section->kind;
}

bool interpreter_is_in_interruption(const Interpreter *interpreter)
{
    return top(interpreter)->is_in_interruption;
}

gint64 interpreter_rounds_done(const Interpreter *interpreter)
{
    return top(interpreter)->rounds_done;
}

bool interpreter_is_exhausted(const Interpreter *interpreter)
{
    return interpreter->steps_taken >= FLOW_MOST_TAKEN_STEPS;
}

/* Whether the `repeat` is due again after the round that starts now. */
static bool is_due_again(const Statement *repeat, const Frame *frame, bool holds)
{
    return repeat->checks ? holds : frame->rounds_done + 1 < repeat->rounds;
}

void interpreter_pass(Interpreter *interpreter, bool holds)
{
    const Statement *statement = interpreter_due(interpreter);
    Frame *frame = top(interpreter);
    interpreter->steps_taken++;
    interpreter_note_progress(interpreter);
    if (statement->kind == STATEMENT_REPEAT && is_due_again(statement, frame, holds)) {
        frame->rounds_done++;
    } else {
        frame->rounds_done = 0;
        frame->next++;
    }

    const bool has_condition = statement->checks || statement->wanted_platforms;
    const GPtrArray *inner = has_condition && !holds ? statement->otherwise : statement->body;
    const VariableScope *scope = frame->scope;
    if (statement->kind == STATEMENT_RUN)
        scope = variables_nest_scope(interpreter->arena, statement->templates, scope);
    if (inner)
        push(interpreter, inner, scope);
    find_due(interpreter);
}

void interpreter_fail(Interpreter *interpreter)
{
    interpreter->has_failed = true;
    interpreter->interruptions_in_a_row = 0;
    g_array_set_size(interpreter->frames, 0);
    find_due(interpreter);
}

void interpreter_set_read(Interpreter *interpreter, const json_t *read)
{
    json_object_update(interpreter->scope->read, (json_t *)read);
}

const Statement *interpreter_find_interruption(const Interpreter *interpreter, const Screen *screen)
{
    if (interpreter_is_in_interruption(interpreter))
        return NULL;
    g_autoptr(Arena) arena = arena_new();
    const GPtrArray *interruptions = interpreter->flow->interruptions;
    for (guint i = 0; i < interruptions->len; i++) {
        const Statement *interruption = interruptions->pdata[i];
        const Values values = variables_select(arena, interpreter->scope, interruption->names);
        const CheckList *when = check_list_with_values(arena, interruption->checks, values.plain);
        if (!check_list_find_mismatch(arena, when, screen))
            return interruption;
    }
    return NULL;
}

bool interpreter_interrupt(Interpreter *interpreter, const Statement *interruption)
{
    if (interpreter->interruptions_in_a_row == FLOW_MOST_INTERRUPTIONS_IN_A_ROW)
        return false;
    GPtrArray *statements = arena_list(interpreter->arena);
    g_ptr_array_add(statements, (Statement *)interruption);
    push(interpreter, statements, interpreter->scope);
    top(interpreter)->is_in_interruption = true;
    interpreter->interruptions_in_a_row++;
    return true;
}

void interpreter_note_progress(Interpreter *interpreter)
{
    if (!interpreter_is_in_interruption(interpreter))
        interpreter->interruptions_in_a_row = 0;
}
