#include "store/approvals.h"

#include "base/fault.h"
#include "event/event.h"
#include "message/message.h"
#include "store/audit.h"
#include "store/listing.h"
#include "store/schema.h"

#define OF_ITS_TASK(column) "(SELECT " column " FROM task WHERE task_id = approval.task_id)"

static void filter_approvals(Listing *listing, Arena *arena, Viewer viewer, const char *task_id)
{
    if (*task_id)
        listing_where(listing, arena, "task_id = ?", sql_text(task_id));
    else
        listing_where(listing, arena, "ruling IS NULL AND (" SCHEMA_APPROVAL_WAITS ") = ?",
                      sql_boolean(true));
    const char *project = viewer_project_filter(viewer);
    if (project)
        listing_where(listing, arena, OF_ITS_TASK("project") " = ?", sql_text(project));
    const char *host = viewer_host_filter(viewer);
    if (host)
        listing_where(listing, arena, OF_ITS_TASK("host") " = ?", sql_text(host));
}

Pb__ListApprovalsResponse *store_list_approvals(Store *store, Viewer viewer, Arena *arena,
                                                const Pb__ListApprovalsRequest *request,
                                                GError **error)
{
    const Listing by_step = {
        .tables = {&schema_approval, &schema_approval_request},
        .order = {{"approval.step_index", SQL_INTEGER}},
    };
    /* A task waits for one step at a time. */
    const Listing by_age = {
        .tables = {&schema_approval, &schema_approval_request},
        .order = {{"approval.opened_at", SQL_INTEGER}, {"approval.task_id", SQL_TEXT}},
    };
    Listing listing = *request->task_id ? by_step : by_age;
    filter_approvals(&listing, arena, viewer, request->task_id);
    Page page;
    if (!listing_read(&page, store, arena, &listing, request->page_size, request->page_token,
                      error))
        return NULL;

    /* Each approval is made from its request, and deleted with it. */
    for (guint i = 0; i < MIN(page.messages[0]->len, page.messages[1]->len); i++) {
        Pb__Approval *approval = page.messages[0]->pdata[i];
        approval->request = page.messages[1]->pdata[i];
        if (approval->answer) {
            approval->answer->task_id = approval->task_id;
            approval->answer->step_index = approval->step_index;
        }
    }
    Pb__ListApprovalsResponse *response =
        message_new(arena, &pb__list_approvals_response__descriptor);
    MESSAGE_SET_LIST(response, approvals, page.messages[0]);
    response->next_page_token = page.next_token;
    return response;
}

/* Sets `answer` to NULL if the step has none. */
static bool read_answer(Pb__ApprovalAnswer **answer, Sql *sql, Arena *arena, const char *task_id,
                        int step_index, GError **error)
{
    g_autoptr(GError) cause = NULL;
    const SqlValue key[] = {sql_text(task_id), sql_integer(step_index)};
    const Pb__Approval *approval = table_get(sql, arena, &schema_approval, key, &cause);
    if (cause)
        return fault_pass(error, &cause);
    *answer = approval ? approval->answer : NULL;
    if (*answer) {
        (*answer)->task_id = task_id;
        (*answer)->step_index = step_index;
    }
    return true;
}

typedef struct {
    Viewer viewer;
    Arena *arena;
    const Pb__AnswerApprovalRequest *request;
    Pb__Ruling ruling;
    Pb__ApprovalAnswer *stored;
} Answering;

static bool explain_late_answer(const Answering *answering, GError **error)
{
    const Pb__AnswerApprovalRequest *request = answering->request;
    const Pb__ApprovalAnswer *first = answering->stored;
    if (!first || !first->answered_by)
        return FAULT(error, FAULT_FAILED_PRECONDITION,
                     "step %d of task %s does not wait for approval, or no longer does",
                     request->step_index, request->task_id);
    if (first->ruling == answering->ruling &&
        g_str_equal(first->answered_by, answering->viewer.name))
        return true;
    return FAULT(error, FAULT_FAILED_PRECONDITION,
                 "%s has already %s step %d of task %s, and the first answer stands",
                 first->answered_by, first->ruling == RULING(APPROVED) ? "approved" : "refused",
                 request->step_index, request->task_id);
}

static bool answer(Sql *sql, void *context, GError **error)
{
    Answering *answering = context;
    const Pb__AnswerApprovalRequest *request = answering->request;
    Arena *arena = answering->arena;
    const SqlRows *changed = sql_query(
        sql, arena,
        "UPDATE approval SET ruling = $3, answered_by = $4, note = nullif($5, ''),"
        " answered_at = whytap_now() WHERE task_id = $1 AND step_index = $2"
        " AND " SCHEMA_APPROVAL_WAITS " AND " OF_ITS_TASK("project") " = $6 RETURNING 1",
        SQL_PARAMS(sql_text(request->task_id), sql_integer(request->step_index),
                   sql_text(message_enum_name(arena, &pb__ruling__descriptor, answering->ruling)),
                   sql_text(answering->viewer.name), sql_text(request->note),
                   sql_text(answering->viewer.project)),
        error);
    if (!changed)
        return false;
    if (!read_answer(&answering->stored, sql, arena, request->task_id, request->step_index, error))
        return false;
    if (changed->count == 0)
        return explain_late_answer(answering, error);
    const AuditEntry entry = {answering->viewer.project, answering->viewer.name,
                              request->approve ? "task.approve" : "task.refuse", request->task_id,
                              arena_printf(arena, "step %d", request->step_index)};
    return audit_write(sql, entry, error);
}

Pb__ApprovalAnswer *store_answer_approval(Store *store, Viewer viewer, Arena *arena,
                                          const Pb__AnswerApprovalRequest *request, GError **error)
{
    if (!viewer_check_sees_all(viewer, error))
        return NULL;
    if (!viewer_check_task(viewer, store, request->task_id, error))
        return NULL;
    Answering answering = {viewer, arena, request,
                           request->approve ? RULING(APPROVED) : RULING(REFUSED), NULL};
    if (!store_transaction(store, answer, &answering, error))
        return NULL;
    store_notify(store, STORE_TOPIC_TASK, request->task_id);
    return answering.stored;
}

bool store_find_answer(Pb__ApprovalAnswer **answer, Store *store, Viewer viewer, Arena *arena,
                       const Pb__AwaitApprovalRequest *request, GError **error)
{
    *answer = NULL;
    g_auto(SqlLease) lease = sql_pool_lease(store->pool, error);
    if (!lease.sql)
        return false;
    const SqlRows *rows = sql_query(
        lease.sql, arena,
        "SELECT (SELECT request_id FROM approval_request WHERE task_id = $1 AND step_index = $2)"
        " FROM task WHERE task_id = $1 AND host = $3 AND project = $4",
        SQL_PARAMS(sql_text(request->task_id), sql_integer(request->step_index),
                   sql_text(viewer.name), sql_text(viewer.project)),
        error);
    if (!rows)
        return false;
    if (rows->count == 0 || rows->cells[0].is_null)
        return true;
    if (!g_str_equal(rows->cells[0].bytes, request->request_id))
        return FAULT(error, FAULT_FAILED_PRECONDITION,
                     "step %d of task %s has another request for approval; use a new task id",
                     request->step_index, request->task_id);
    return read_answer(answer, lease.sql, arena, request->task_id, request->step_index, error);
}

/* An operator's answer stands, unless the host had given up before that answer reached it. */
static bool copy_host_answer(Sql *sql, const char *task_id, int step_index, GError **error)
{
    return sql_execute(sql,
                       "UPDATE approval SET ruling = a.ruling, answered_by = a.answered_by,"
                       " note = a.note, answered_at = a.answered_at FROM approval_answer a"
                       " WHERE a.task_id = $1 AND a.step_index = $2"
                       " AND approval.task_id = $1 AND approval.step_index = $2"
                       " AND (approval.ruling IS NULL OR a.ruling IN ('timed_out', 'withdrawn'))",
                       SQL_PARAMS(sql_text(task_id), sql_integer(step_index)), error);
}

bool approvals_apply_event(Sql *sql, const ReportedEvent *reported, GError **error)
{
    const Event *event = reported->event;
    if (event->event_case == PB__REPORT_REQUEST__EVENT_APPROVAL_ANSWER)
        return copy_host_answer(sql, event->approval_answer->task_id,
                                event->approval_answer->step_index, error);
    if (event->event_case != PB__REPORT_REQUEST__EVENT_APPROVAL_REQUEST)
        return true;

    /* No host waits for the answer to an imported request. */
    const Pb__ApprovalRequest *request = event->approval_request;
    const gint64 timeout =
        reported->is_imported ? 0 : request->timeout_seconds * G_TIME_SPAN_SECOND;
    if (!sql_execute(sql,
                     "INSERT INTO approval (task_id, step_index, opened_at, expires_at)"
                     " SELECT $1, $2, opened, opened + $3"
                     " FROM (SELECT whytap_now() AS opened LIMIT 1) AS clock",
                     SQL_PARAMS(sql_text(request->task_id), sql_integer(request->step_index),
                                sql_integer(timeout)),
                     error))
        return false;
    return copy_host_answer(sql, request->task_id, request->step_index, error);
}
