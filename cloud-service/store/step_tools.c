#include "store/step_tools.h"

#include "base/json_doc.h"
#include "message/message.h"
#include "store/schema.h"

static const char *const type_names[] = {
    [JSON_OBJECT] = "object",   [JSON_ARRAY] = "array", [JSON_STRING] = "string",
    [JSON_INTEGER] = "integer", [JSON_REAL] = "number", [JSON_TRUE] = "boolean",
    [JSON_FALSE] = "boolean",   [JSON_NULL] = NULL,
};

/* An argument has the type that it first had, except that a fraction widens an integer. */
static void add_arguments(json_t *properties, json_t *arguments)
{
    const char *name;
    json_t *value;
    json_object_foreach(arguments, name, value)
    {
        if (json_is_null(value) || (json_object_get(properties, name) && !json_is_real(value)))
            continue;
        json_t *property = json_pack("{ss}", "type", type_names[json_typeof(value)]);
        if (json_is_array(value)) /* OpenAI requires it */
            json_object_set_new(property, "items", json_object());
        json_object_set_new(properties, name, property);
    }
}

/* From rows of (tool_name, arguments_json). */
static Pb__StepTools *infer(Arena *arena, const SqlRows *calls)
{
    json_t *by_tool = json_doc_adopt(arena, json_object());
    for (size_t i = 0; i < calls->count; i++) {
        const SqlValue *call = sql_row(calls, i);
        if (!json_object_get(by_tool, call[0].bytes))
            json_object_set_new(by_tool, call[0].bytes,
                                json_pack("{s{ss}s{ss}}", "purpose", "type", "string",
                                          "expected_outcome", "type", "string"));
        add_arguments(json_object_get(by_tool, call[0].bytes),
                      json_doc_parse(arena, call[1].bytes, call[1].size, NULL));
    }

    GPtrArray *tools = arena_list(arena);
    const char *name;
    json_t *properties;
    json_object_foreach(by_tool, name, properties)
    {
        Pb__Tool *tool = message_new(arena, &pb__tool__descriptor);
        tool->name = tool->description = name;
        tool->input_schema_json = json_doc_dump(
            arena,
            json_doc_adopt(arena, json_pack("{sssO}", "type", "object", "properties", properties)));
        g_ptr_array_add(tools, tool);
    }
    Pb__StepTools *inferred = message_new(arena, &pb__step_tools__descriptor);
    MESSAGE_SET_LIST(inferred, tools, tools);
    return inferred;
}

Pb__StepTools *store_get_step_tools(bool *is_inferred, Store *store, Viewer viewer, Arena *arena,
                                    const char *task_id, int step_index, GError **error)
{
    if (!viewer_check_task(viewer, store, task_id, error))
        return NULL;
    SqlParams step = SQL_PARAMS(sql_text(task_id), sql_integer(step_index));
    const SqlRows *rows =
        sql_pool_query(store->pool, arena,
                       arena_printf(arena,
                                    "SELECT %s FROM step_tools WHERE task_id = $1 AND step_index "
                                    "<= $2 ORDER BY step_index DESC LIMIT 1",
                                    table_select_list(arena, &schema_step_tools)),
                       step, error);
    if (!rows)
        return NULL;
    *is_inferred = rows->count == 0;
    if (!*is_inferred)
        return table_message(arena, &schema_step_tools, rows->cells);

    /* The nearest steps, so that the step's own tool is always among them. */
    rows = sql_pool_query(store->pool, arena,
                          "SELECT substr(tool_name, 1, 128), coalesce(substr(arguments_json, 1, "
                          "16384), '') FROM planner_decision_log WHERE task_id = $1"
                          " ORDER BY abs(step_index - $2), step_index LIMIT 500",
                          step, error);
    return rows ? infer(arena, rows) : NULL;
}
