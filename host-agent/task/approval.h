/* Holds an action that --confirm names until a person agrees. Private to this folder. */
#pragma once

#include "actions/perform.h"
#include "task/step.h"

/* For a call that has passed tool_check. If it needs approval, this journals the request, waits,
 * journals the answer, and looks at the screen again. The task's clock stands still meanwhile.
 *
 * Sets `*refusal`, whose message is meant for the model, if the call must not be performed. Fails
 * only if the journal cannot be written, and the call must not be performed then either. */
bool approval_obtain(GError **refusal, Run *run, Step *step, ToolCall *call, GError **error);

/* An answer that the host gives itself. `note` may be NULL. */
Pb__ApprovalAnswer *approval_new_answer(Arena *arena, const Pb__ApprovalRequest *request,
                                        Pb__Ruling ruling, const char *note);

/* The error of a step whose answer was not APPROVED. */
const char *approval_describe_refusal(Arena *arena, const Pb__ApprovalAnswer *answer);
