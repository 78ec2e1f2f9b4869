/* A pipe can be read only once, so a dry run keeps a copy, which the real pass then reads. */
#include "archive/archive.h"
#include "archive/check.h"
#include "archive/lines.h"
#include "archive/merge.h"
#include "base/fault.h"
#include "message/message.h"

#include <errno.h>
#include <unistd.h>

typedef struct {
    Store *store;
    Lines lines;
    bool is_dry_run;
    ImportOptions options;
    ArchiveCounts counts;
    GHashTable *task_ids;
    size_t error_line;

    /* The task that is being read; all NULL before the first. */
    Arena *task_arena;
    Pb__TaskHead *head;
    size_t head_line;
    GHashTable *keys;
    Merge *merge;
} Pass;

static bool end_task(Pass *pass, GError **error)
{
    if (!pass->head)
        return true;
    const Pb__Task *task = pass->head->task;
    bool is_released = pass->options.requeue && !pass->is_dry_run &&
                       task->status == PB__TASK_STATUS__TASK_STATUS_QUEUED;
    pass->error_line = pass->head_line;
    if (!check_count(pass->head, g_hash_table_size(pass->keys), error))
        return false;
    if (!merge_end(&pass->counts, pass->merge, error))
        return false;
    if (is_released)
        return store_release_task(pass->store, VIEWER_SERVICE, task->task_id, error);
    return true;
}

static bool begin_task(Pass *pass, Pb__TaskHead *head, GError **error)
{
    pass->error_line = pass->head_line = pass->lines.number;
    if (head->task && pass->options.project)
        head->task->project = pass->options.project;
    if (!check_head(head, error))
        return false;
    if (!g_hash_table_add(pass->task_ids, g_strdup(head->task->task_id)))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "task %s is there twice; import exports that overlap one by one",
                     head->task->task_id);
    g_clear_pointer(&pass->task_arena, arena_free);
    pass->task_arena = arena_new();
    pass->head = message_copy(pass->task_arena, &head->base);
    pass->keys = arena_text_table(pass->task_arena);
    pass->merge = merge_begin(pass->store, pass->task_arena, pass->head, pass->is_dry_run, error);
    return pass->merge != NULL;
}

static bool take_line(Pass *pass, ProtobufCMessage *line, GError **error)
{
    if (line->descriptor == &pb__task_head__descriptor) {
        if (!end_task(pass, error))
            return false;
        return begin_task(pass, (Pb__TaskHead *)line, error);
    }
    const Event *event = (const Event *)line;
    const Pb__Task *task = pass->head ? pass->head->task : NULL;
    if (!check_record(pass->keys, pass->task_arena, task, event, error))
        return false;
    return merge_record(pass->merge, event, error);
}

static bool take_lines(Pass *pass, GError **error)
{
    for (;;) {
        g_autoptr(Arena) arena = arena_new();
        g_autoptr(GError) cause = NULL;
        ProtobufCMessage *line = lines_next(&pass->lines, arena, &cause);
        pass->error_line = pass->lines.number;
        if (!line)
            return cause ? fault_pass(error, &cause) : end_task(pass, error);
        if (!take_line(pass, line, error))
            return false;
    }
}

static const char *what_to_do(const Pass *pass, const GError *cause)
{
    if (!pass->is_dry_run)
        return "The tasks before it are in; import the file again for the rest.";
    if (fault_is(cause, FAULT_ALREADY_EXISTS))
        return "Nothing was imported; leave that task out, or use another database.";
    return "Nothing was imported.";
}

static bool run(Pass *pass, GError **error)
{
    g_autoptr(GHashTable) task_ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GError) cause = NULL;
    pass->task_ids = task_ids;
    bool is_done = take_lines(pass, &cause);
    g_clear_pointer(&pass->task_arena, arena_free);
    if (is_done)
        return true;
    return FAULT(error, cause->code, "line %zu: %s. %s", pass->error_line, cause->message,
                 what_to_do(pass, cause));
}

/* The file is unlinked at once, so the prompts in it do not outlive the process. */
static FILE *open_copy(GError **error)
{
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "whytap-import-XXXXXX", NULL);
    int descriptor = g_mkstemp(path);
    FILE *copy = descriptor >= 0 && unlink(path) == 0 ? fdopen(descriptor, "w+") : NULL;
    return copy ? copy
                : FAULT_NULL(error, FAULT_RESOURCE_EXHAUSTED,
                             "cannot make a file in %s: %s; set TMPDIR to a folder of your own",
                             g_get_tmp_dir(), g_strerror(errno));
}

bool archive_import(ArchiveCounts *counts, Store *store, FILE *input, ImportOptions options,
                    GError **error)
{
    FILE *copy = open_copy(error);
    if (!copy)
        return false;
    Pass dry_run = {.store = store,
                    .lines = {.file = input, .copy = copy},
                    .is_dry_run = true,
                    .options = options};
    Pass real = {.store = store, .lines = {.file = copy}, .options = options};
    bool is_valid = run(&dry_run, error);
    rewind(copy);
    bool is_imported = is_valid && run(&real, error);
    fclose(copy);
    *counts = real.counts;
    counts->held = options.requeue ? 0 : counts->held;
    return is_imported;
}
