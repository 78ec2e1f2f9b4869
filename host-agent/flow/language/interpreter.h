/* Follows a flow from step to step. It says which step is due, and touches nothing. Pure. */
#pragma once

#include "language/flow.h"
#include "language/variables.h"

typedef struct Interpreter Interpreter;

/* Lives as long as `arena`, and borrows the flow and the built-in values. */
Interpreter *interpreter_new(Arena *arena, const Flow *flow, const BuiltIns *built_ins);

/* NULL once the flow is over. */
const Statement *interpreter_due(const Interpreter *interpreter);

/* These four are about the step that is due. */
const VariableScope *interpreter_scope(const Interpreter *interpreter);
SectionKind interpreter_section(const Interpreter *interpreter);
bool interpreter_is_in_interruption(const Interpreter *interpreter);
gint64 interpreter_rounds_done(const Interpreter *interpreter); /* by a `repeat` */

/* Whether the flow has taken FLOW_MOST_TAKEN_STEPS. Its teardown may take as many again. */
bool interpreter_is_exhausted(const Interpreter *interpreter);

/* The due step has succeeded. `holds` is the result of its condition, if it has one. */
void interpreter_pass(Interpreter *interpreter, bool holds);

/* It has failed. The flow goes on with its next teardown. */
void interpreter_fail(Interpreter *interpreter);

/* Takes the object of texts that a `read` has found. */
void interpreter_set_read(Interpreter *interpreter, const json_t *read);

/* The first interruption whose `when` holds. NULL if there is none, and within an interruption. */
const Statement *interpreter_find_interruption(const Interpreter *interpreter,
                                               const Screen *screen);

/* Makes it due. The step that it interrupts is due again afterwards. False, with no
 * effect, after FLOW_MOST_INTERRUPTIONS_IN_A_ROW. */
bool interpreter_interrupt(Interpreter *interpreter, const Statement *interruption);

/* The due step, a `do`, has got further, so the interruptions in a row count from 0 again. */
void interpreter_note_progress(Interpreter *interpreter);
