/* The actions that hosts hold for a person. A host's ApprovalRequest opens one, an operator answers
 * it, and the host's ApprovalAnswer says what the host went by. */
#pragma once

#include "store/events.h"
#include "store/viewer.h"
#include "whytap/v1/host_service.pb-c.h"
#include "whytap/v1/task_service.pb-c.h"

Pb__ListApprovalsResponse *store_list_approvals(Store *store, Viewer viewer, Arena *arena,
                                                const Pb__ListApprovalsRequest *request,
                                                GError **error);

/* Stores the viewer's answer, and audits it. Fails with FAILED_PRECONDITION if the step does not
 * wait, unless this repeats the viewer's own answer. */
Pb__ApprovalAnswer *store_answer_approval(Store *store, Viewer viewer, Arena *arena,
                                          const Pb__AnswerApprovalRequest *request, GError **error);

/* Sets `answer` to NULL if there is none yet, or if the request has yet to arrive. Fails with
 * FAILED_PRECONDITION if another request is stored for that step. */
bool store_find_answer(Pb__ApprovalAnswer **answer, Store *store, Viewer viewer, Arena *arena,
                       const Pb__AwaitApprovalRequest *request, GError **error);

/* For the transaction that first stores an event: opens a request, or closes it with the host's
 * answer. Does nothing for other kinds. */
bool approvals_apply_event(Sql *sql, const ReportedEvent *reported, GError **error);
