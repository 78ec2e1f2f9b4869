#include "archive/archive.h"
#include "app/commands.h"
#include "base/fault.h"
#include "base/json_doc.h"
#include "event/event.h"
#include "message/rfc3339.h"

#include <string.h>
#include <unistd.h>

static const Pb__Timestamp *parse_since(Arena *arena, const char *text, GError **error)
{
    bool is_date = strlen(text) == strlen("2030-01-31");
    const Pb__Timestamp *time =
        rfc3339_parse(arena, is_date ? arena_printf(arena, "%sT00:00:00Z", text) : text, error);
    if (!time)
        g_prefix_error(error, "--since must be a date, such as 2030-01-31, or it ");
    return time;
}

static bool make_filter(ArchiveFilter *filter, Arena *arena, const CloudSettings *settings,
                        GError **error)
{
    const char *const *ids = settings->task_ids && *settings->task_ids ? settings->task_ids : NULL;
    if (ids && (settings->since || settings->host))
        return FAULT(error, FAULT_INVALID_ARGUMENT, "--task goes with neither --since nor --host");
    *filter =
        (ArchiveFilter){.project = settings->project, .task_ids = ids, .host = settings->host};
    if (settings->since)
        filter->since = parse_since(arena, settings->since, error);
    return !settings->since || filter->since;
}

ExitCode command_export(Arena *arena, const void *values, const char *operand G_GNUC_UNUSED,
                        GError **error)
{
    ArchiveFilter filter;
    if (!make_filter(&filter, arena, values, error))
        return cli_exit_code(*error);
    Store *store = database_open_existing(arena, values, error);
    if (!store)
        return cli_exit_code(*error);
    if (!archive_export(store, filter, stdout, error))
        return cli_exit_code(*error);
    return EXIT_DONE;
}

static void print_counts(Arena *arena, ArchiveCounts counts, bool as_json)
{
    if (as_json)
        puts(json_doc_dump(
            arena,
            json_doc_adopt(arena, json_pack("{sI sI sI sI}", "added", (json_int_t)counts.added,
                                            "updated", (json_int_t)counts.updated, "unchanged",
                                            (json_int_t)counts.unchanged, "held",
                                            (json_int_t)counts.held))));
    else
        printf("Tasks: %zu added, %zu updated, %zu unchanged.\n", counts.added, counts.updated,
               counts.unchanged);
    if (counts.added + counts.updated + counts.unchanged == 0)
        g_warning("the input is empty; check that the export worked");
    if (counts.held > 0)
        g_message("queued tasks that no host will take: %zu. To run them, import again with "
                  "--requeue.",
                  counts.held);
}

ExitCode command_import(Arena *arena, const void *values, const char *operand G_GNUC_UNUSED,
                        GError **error)
{
    const CloudSettings *settings = values;
    if (isatty(STDIN_FILENO)) {
        g_set_error(error, fault_quark(), FAULT_INVALID_ARGUMENT,
                    "import reads standard input: cloud-service import < tasks.jsonl");
        return EXIT_USAGE;
    }
    ArchiveCounts counts;
    ImportOptions options = {settings->requeue, settings->project};
    Store *store = database_open(arena, settings, error);
    if (!store || !archive_import(&counts, store, stdin, options, error))
        return cli_exit_code(*error);
    print_counts(arena, counts, settings->json);
    return EXIT_DONE;
}
