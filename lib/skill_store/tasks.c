/* ListSkillTasks. */
#include "base/fault.h"
#include "event/event.h"
#include "message/message.h"
#include "message/timestamp.h"
#include "skill_store/database.h"
#include "skill_store/skill_store.h"
#include "skill_store/state.h"

#define KIND(name) PB__SKILL_TASK_KIND__SKILL_TASK_KIND_##name

/* Where the entries of one kind are. The table is `e`. */
typedef struct {
    Pb__SkillTaskKind kind;
    const char *table, *condition, *time, *failure;
} Source;

static const Source sources[] = {
    {KIND(TAUGHT), "skill_version", "origin = 'learned'", "created_at", "NULL"},
    {KIND(REPAIRED), "skill_version", "origin = 'repaired'", "created_at", "NULL"},
    {KIND(REPLAYED), "skill_replay", "failure IS NULL", "recorded_at", "NULL"},
    {KIND(FAILED), "skill_replay", "failure IS NOT NULL", "recorded_at", "failure"},
};

static bool check_request(const Pb__ListSkillTasksRequest *request, GError **error)
{
    if (!*request->skill_id && !*request->task_id)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "skill_id or task_id is required");
    if (*request->skill_id && !event_check_id_field("skill_id", request->skill_id, error))
        return false;
    return !*request->task_id || event_check_id_field("task_id", request->task_id, error);
}

static bool add_entries(GPtrArray *entries, const SkillStoreCall *call, const Source *source,
                        const Pb__ListSkillTasksRequest *request, GError **error)
{
    Arena *arena = call->arena;
    const char *query = arena_printf(
        arena,
        "SELECT skill_id, e.version, task_id, %s, substr(wording, 1, 1000), %s"
        " FROM %s e JOIN skill USING (skill_id)"
        " WHERE %s AND %s AND %s AND %s IS NOT NULL AND project = $3 ORDER BY 4 DESC LIMIT 100",
        source->time, source->failure, source->table, source->condition,
        *request->skill_id ? "e.skill_id = $1" : "TRUE",
        *request->task_id ? "task_id = $2" : "task_id IS NOT NULL", source->time);
    const SqlRows *rows =
        sql_pool_query(call->skill_store->pool, arena, query,
                       SQL_PARAMS(sql_text(skill_db_key(call, request->skill_id)),
                                  sql_text(request->task_id), sql_text(skill_db_project(call))),
                       error);
    if (!rows)
        return false;
    for (size_t i = 0; i < rows->count; i++) {
        const SqlValue *row = sql_row(rows, i);
        Pb__SkillTask *entry = message_new(arena, &pb__skill_task__descriptor);
        entry->kind = source->kind;
        entry->skill_id = skill_db_id_in_key(row[0].bytes);
        entry->version = (guint32)row[1].integer;
        entry->task_id = row[2].bytes;
        entry->at = timestamp_new(arena, row[3].integer);
        entry->wording = row[4].bytes;
        entry->failure = row[5].bytes;
        g_ptr_array_add(entries, entry);
    }
    return true;
}

static int newest_first(const void *a, const void *b)
{
    const gint64 one = timestamp_microseconds((*(const Pb__SkillTask *const *)a)->at);
    const gint64 other = timestamp_microseconds((*(const Pb__SkillTask *const *)b)->at);
    return (one < other) - (one > other);
}

Pb__ListSkillTasksResponse *skill_store_list_tasks(const SkillStoreCall *call,
                                                   const Pb__ListSkillTasksRequest *request,
                                                   GError **error)
{
    if (!check_request(request, error))
        return NULL;
    GPtrArray *entries = arena_list(call->arena);
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
        if (!add_entries(entries, call, &sources[i], request, error))
            return NULL;
    }
    g_ptr_array_sort(entries, newest_first);
    Pb__ListSkillTasksResponse *response =
        message_new(call->arena, &pb__list_skill_tasks_response__descriptor);
    MESSAGE_SET_LIST(response, skill_tasks, entries);
    return response;
}
