#include "store/task_flows.h"

#include "message/message.h"
#include "store/table.h"

bool task_flows_add(Sql *sql, const char *task_id, const Pb__TaskFlow *flow, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    return sql_execute(sql, "INSERT INTO task_flow (task_id, body) VALUES ($1, $2)",
                       SQL_PARAMS(sql_text(task_id), table_encoded(arena, flow)), error);
}

bool store_read_task_flow(Pb__TaskFlow **flow, Store *store, Arena *arena, const Pb__Task *task,
                          GError **error)
{
    *flow = NULL;
    if (!task->options || !*task->options->flow_sha256)
        return true;
    const SqlRows *rows =
        sql_pool_query(store->pool, arena, "SELECT body FROM task_flow WHERE task_id = $1",
                       SQL_PARAMS(sql_text(task->task_id)), error);
    if (!rows)
        return false;
    if (rows->count > 0) {
        const ProtobufCBinaryData bytes = {rows->cells[0].size, (uint8_t *)rows->cells[0].bytes};
        *flow = message_unpack(arena, &pb__task_flow__descriptor, bytes, NULL);
    }
    return true;
}

bool store_delete_used_flows(Store *store, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    return sql_pool_query(store->pool, arena,
                          "DELETE FROM task_flow WHERE (SELECT status FROM task"
                          " WHERE task.task_id = task_flow.task_id) <> 'queued'",
                          SQL_NO_PARAMS, error) != NULL;
}
