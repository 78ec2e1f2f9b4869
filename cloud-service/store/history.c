#include "store/history.h"

#include "base/fault.h"
#include "event/reason.h"
#include "message/message.h"
#include "message/timestamp.h"
#include "store/listing.h"
#include "store/schema.h"

enum { MOST_TASK_IDS = 1000, LARGEST_TOTAL = 100000 };

/* Unlike LIKE, this gives no character a meaning. */
#define CONTAINS(column) "replace(lower(" column "), lower(?), '') <> lower(" column ")"

/* `what` names the record in the error if it is missing. */
static void *get(Store *store, Arena *arena, const Table *table, const SqlValue *key,
                 const char *what, GError **error)
{
    g_auto(SqlLease) lease = sql_pool_lease(store->pool, error);
    if (!lease.sql)
        return NULL;
    g_autoptr(GError) cause = NULL;
    void *message = table_get(lease.sql, arena, table, key, &cause);
    if (cause)
        fault_pass(error, &cause);
    else if (!message)
        return FAULT_NULL(error, FAULT_NOT_FOUND, "there is no %s", what);
    return message;
}

/* A deleted task's status is 'deleted', which reads as UNSPECIFIED. */
Pb__Task *store_get_task(Store *store, Viewer viewer, Arena *arena, const char *task_id,
                         GError **error)
{
    g_autoptr(GError) cause = NULL;
    Pb__Task *task = get(store, arena, &schema_task, (SqlValue[]){sql_text(task_id)},
                         arena_printf(arena, "task %s", task_id), &cause);
    if (!task) {
        if (fault_is(cause, FAULT_NOT_FOUND))
            fault_set_reason(&cause, REASON_TASK_UNKNOWN);
        fault_pass(error, &cause);
        return NULL;
    }
    if (!viewer_check_project(viewer, task_id, task->project, error))
        return NULL;
    if (task->status == PB__TASK_STATUS__TASK_STATUS_UNSPECIFIED) {
        g_set_error(error, fault_quark(), FAULT_NOT_FOUND, "task %s " REASON_TASK_DELETED_WORDS,
                    task_id);
        fault_set_reason(error, REASON_TASK_DELETED);
        return NULL;
    }
    if (!viewer_check_owner(viewer, task_id, task->project, task->host, error))
        return NULL;
    return task;
}

Pb__PlannerDecisionRecord *store_get_decision(Store *store, Viewer viewer, Arena *arena,
                                              const char *task_id, int step_index, GError **error)
{
    if (!viewer_check_task(viewer, store, task_id, error))
        return NULL;
    return get(store, arena, &schema_decision,
               (SqlValue[]){sql_text(task_id), sql_integer(step_index)},
               arena_printf(arena, "step %d in task %s", step_index, task_id), error);
}

static const Table *const step_tables[STORE_STEP_KINDS] = {
    &schema_decision, &schema_approval_request, &schema_approval_answer, &schema_step_result,
    &schema_step_verdict};

const SqlRows *store_list_step_keys(Store *store, Viewer viewer, Arena *arena, const char *task_id,
                                    int first_step, GError **error)
{
    if (!viewer_check_task(viewer, store, task_id, error))
        return NULL;
    GString *query = arena_string(arena);
    for (size_t kind = 0; kind < G_N_ELEMENTS(step_tables); kind++)
        g_string_append_printf(
            query, "%s SELECT step_index, %zu FROM %s WHERE task_id = $1 AND step_index >= $2",
            kind ? " UNION ALL" : "", kind, step_tables[kind]->name);
    g_string_append(query, " ORDER BY 1, 2");
    return sql_pool_query(store->pool, arena, query->str,
                          SQL_PARAMS(sql_text(task_id), sql_integer(first_step)), error);
}

ProtobufCMessage *store_get_step_record(Store *store, Viewer viewer, Arena *arena,
                                        const char *task_id, const SqlValue *key, GError **error)
{
    if (!viewer_check_task(viewer, store, task_id, error))
        return NULL;
    return get(store, arena, step_tables[key[1].integer], (SqlValue[]){sql_text(task_id), key[0]},
               arena_printf(arena, "task %s any more", task_id), error);
}

static bool filter_tasks(Listing *listing, Arena *arena, const Pb__ListTasksRequest *request,
                         GError **error)
{
    const char *status = message_enum_name(arena, &pb__task_status__descriptor, request->status);
    if (!status)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "status has a value that this version does not know");
    if (!timestamp_is_valid(request->created_after) || !timestamp_is_valid(request->created_before))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "created_after and created_before must be within the years 1 to 9999");

    listing_where(listing, arena, request->status ? "status = ?" : "status <> ?",
                  sql_text(request->status ? status : "deleted"));
    if (*request->host)
        listing_where(listing, arena, "host = ?", sql_text(request->host));
    if (request->created_after)
        listing_where(listing, arena, "created_at >= ?",
                      sql_integer(timestamp_microseconds(request->created_after)));
    if (request->created_before)
        listing_where(listing, arena, "created_at < ?",
                      sql_integer(timestamp_microseconds(request->created_before)));
    if (*request->goal_contains)
        listing_where(listing, arena, CONTAINS("goal"), sql_text(request->goal_contains));
    if (*request->goal_or_id_contains)
        listing_where(listing, arena, "(" CONTAINS("goal") " OR " CONTAINS("task_id") ")",
                      sql_text(request->goal_or_id_contains));
    if (*request->goal)
        listing_where(listing, arena, "goal = ?", sql_text(request->goal));
    return true;
}

static bool filter_by_statuses(Listing *listing, const Store *store, Arena *arena,
                               const Pb__ListTasksRequest *request, GError **error)
{
    if (request->n_statuses == 0)
        return true;
    if (request->n_statuses > pb__task_status__descriptor.n_values)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "statuses must name each status only once");
    GPtrArray *names = arena_list(arena);
    for (size_t i = 0; i < request->n_statuses; i++) {
        const char *name =
            message_enum_name(arena, &pb__task_status__descriptor, request->statuses[i]);
        if (!name)
            return FAULT(error, FAULT_INVALID_ARGUMENT,
                         "statuses has a value that this version does not know");
        g_ptr_array_add(names, (char *)name);
    }
    listing_where_in(listing, store, arena, "status", names);
    return true;
}

static bool filter_by_ids(Listing *listing, const Store *store, Arena *arena,
                          const Pb__ListTasksRequest *request, GError **error)
{
    if (request->n_task_ids == 0)
        return true;
    if (request->n_task_ids > MOST_TASK_IDS)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "task_ids must have at most %d ids",
                     MOST_TASK_IDS);
    GPtrArray *ids = arena_list(arena);
    for (size_t i = 0; i < request->n_task_ids; i++)
        g_ptr_array_add(ids, (char *)request->task_ids[i]);
    listing_where_in(listing, store, arena, "task_id", ids);
    return true;
}

Pb__StepScreenshot *store_get_screenshot(Store *store, Viewer viewer, Arena *arena,
                                         const char *task_id, int step_index, GError **error)
{
    if (!viewer_check_task(viewer, store, task_id, error))
        return NULL;
    return get(store, arena, &schema_step_screenshot,
               (SqlValue[]){sql_text(task_id), sql_integer(step_index)},
               arena_printf(arena, "screenshot of step %d of task %s", step_index, task_id), error);
}

Pb__FlowReport *store_get_flow_report(Store *store, Viewer viewer, Arena *arena,
                                      const char *task_id, GError **error)
{
    if (!viewer_check_task(viewer, store, task_id, error))
        return NULL;
    return get(store, arena, &schema_flow_report, (SqlValue[]){sql_text(task_id)},
               arena_printf(arena, "report of a flow for task %s", task_id), error);
}

Pb__ListTasksResponse *store_list_tasks(Store *store, Viewer viewer, Arena *arena,
                                        const Pb__ListTasksRequest *request, GError **error)
{
    Listing listing = {
        .tables = {&schema_task},
        .order = {{"task.created_at", SQL_INTEGER}, {"task.task_id", SQL_TEXT}},
        .descending = true,
    };
    listing_within_project(&listing, arena, viewer);
    const char *host = viewer_host_filter(viewer);
    if (host)
        listing_where(&listing, arena, "host = ?", sql_text(host));
    if (!filter_tasks(&listing, arena, request, error))
        return NULL;
    if (!filter_by_statuses(&listing, store, arena, request, error))
        return NULL;
    if (!filter_by_ids(&listing, store, arena, request, error))
        return NULL;
    Page page;
    if (!listing_read(&page, store, arena, &listing, request->page_size, request->page_token,
                      error))
        return NULL;
    Pb__ListTasksResponse *response = message_new(arena, &pb__list_tasks_response__descriptor);
    MESSAGE_SET_LIST(response, tasks, page.messages[0]);
    response->next_page_token = page.next_token;
    if (request->with_total &&
        !listing_count(&response->total, store, arena, &listing, LARGEST_TOTAL, error))
        return NULL;
    return response;
}

Pb__ListDecisionsResponse *store_list_decisions(Store *store, Viewer viewer, Arena *arena,
                                                const Pb__ListDecisionsRequest *request,
                                                GError **error)
{
    if (!viewer_check_task(viewer, store, request->task_id, error))
        return NULL;
    Listing listing = {
        .tables = {request->brief ? &schema_brief_decision : &schema_decision, &schema_step_result,
                   &schema_step_verdict, &schema_screenshot_key},
        .order = {{"planner_decision_log.step_index", SQL_INTEGER}},
    };
    listing_where(&listing, arena, "planner_decision_log.task_id = ?", sql_text(request->task_id));
    if (request->first_step > 1)
        listing_where(&listing, arena, "planner_decision_log.step_index >= ?",
                      sql_integer(request->first_step));
    Page page;
    if (!listing_read(&page, store, arena, &listing, request->page_size, request->page_token,
                      error))
        return NULL;
    Pb__ListDecisionsResponse *response =
        message_new(arena, &pb__list_decisions_response__descriptor);
    MESSAGE_SET_LIST(response, decisions, page.messages[0]);
    MESSAGE_SET_LIST(response, results, page.messages[1]);
    MESSAGE_SET_LIST(response, verdicts, page.messages[2]);
    response->n_screenshot_steps = page.messages[3]->len;
    response->screenshot_steps = ARENA_NEW(arena, int32_t, response->n_screenshot_steps);
    for (size_t i = 0; i < response->n_screenshot_steps; i++)
        response->screenshot_steps[i] =
            ((const Pb__StepScreenshot *)page.messages[3]->pdata[i])->step_index;
    response->next_page_token = page.next_token;
    return response;
}

Pb__ListModelMissesResponse *store_list_model_misses(Store *store, Viewer viewer, Arena *arena,
                                                     const Pb__ListModelMissesRequest *request,
                                                     GError **error)
{
    if (!viewer_check_task(viewer, store, request->task_id, error))
        return NULL;
    Listing listing = {
        .tables = {&schema_model_miss},
        .order = {{"model_miss.step_index", SQL_INTEGER}, {"model_miss.attempt", SQL_INTEGER}},
    };
    listing_where(&listing, arena, "task_id = ?", sql_text(request->task_id));
    Page page;
    if (!listing_read(&page, store, arena, &listing, request->page_size, request->page_token,
                      error))
        return NULL;
    Pb__ListModelMissesResponse *response =
        message_new(arena, &pb__list_model_misses_response__descriptor);
    MESSAGE_SET_LIST(response, misses, page.messages[0]);
    response->next_page_token = page.next_token;
    return response;
}
