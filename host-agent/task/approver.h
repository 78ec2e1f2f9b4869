/* A way to ask a person whether an action may be done. An implementation has this struct as its
 * first member. */
#pragma once

#include "base/arena.h"
#include "base/deadline.h"
#include "whytap/v1/approval.pb-c.h"

typedef struct Approver Approver;

struct Approver {
    /* The request has been journalled. Returns an answer whose ruling is APPROVED or REFUSED. Fails
     * as deadline_check does, or with the reason why nobody can be asked. */
    Pb__ApprovalAnswer *(*ask)(Approver *approver, Arena *arena, const Pb__ApprovalRequest *request,
                               Deadline deadline, GError **error);
};
