#include "archive/archive.h"
#include "base/fault.h"
#include "message/json.h"
#include "store/dump.h"
#include "store/history.h"

#include <errno.h>

static bool check_written(bool is_written, GError **error)
{
    if (!is_written)
        return FAULT(error, FAULT_UNAVAILABLE, "cannot write the export: %s", g_strerror(errno));
    return true;
}

typedef struct {
    FILE *output;
    size_t lines;
} Export;

static bool write_line(const ProtobufCMessage *message, void *context, GError **error)
{
    Export *export = context;
    FILE *output = export->output;
    export->lines++;
    g_autoptr(Arena) arena = arena_new();
    const char *line = json_doc_dump(arena, message_to_json(arena, message));
    return check_written(fputs(line, output) >= 0 && fputc('\n', output) >= 0, error);
}

static bool dump_named(Store *store, Viewer viewer, const char *const *task_ids, TaskSink sink,
                       GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    for (const char *const *id = task_ids; *id; id++) {
        if (!store_get_task(store, viewer, arena, *id, error))
            return false;
    }
    GHashTable *seen = arena_text_table(arena);
    for (const char *const *id = task_ids; *id; id++) {
        if (g_hash_table_add(seen, (char *)*id) &&
            !store_dump_task(store, viewer, *id, sink, error))
            return false;
    }
    return true;
}

bool archive_export(Store *store, ArchiveFilter filter, FILE *output, GError **error)
{
    Viewer viewer = filter.project ? VIEWER_PROJECT(filter.project) : VIEWER_SERVICE;
    Export export = {output, 0};
    TaskSink sink = {write_line, &export};
    bool is_dumped = filter.task_ids
                         ? dump_named(store, viewer, filter.task_ids, sink, error)
                         : store_dump_tasks(store, viewer, filter.since, filter.host, sink, error);
    if (is_dumped && export.lines == 0)
        g_warning("the export is empty: no task matches; check --project, --host and --since");
    return is_dumped && check_written(fflush(output) == 0, error);
}
