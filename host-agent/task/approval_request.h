/* Whether a step waits for a person, and what that person is shown. Private to this folder. */
#pragma once

#include "actions/perform.h"
#include "task/step.h"

/* NULL if the step needs no approval. `call` has passed tool_check. It is given the rules that
 * tool_act must apply to a newer screen. */
Pb__ApprovalRequest *approval_request_for(const Run *run, const Step *step, ToolCall *call);
