/* A pipe can be read only once, so a trial pass keeps a copy, which the real pass then reads. */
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
    bool is_trial;
    bool requeue;
    ArchiveTally tally;
    GHashTable *task_ids;
    size_t blamed_line;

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
    bool is_released =
        pass->requeue && !pass->is_trial && task->status == PB__TASK_STATUS__TASK_STATUS_QUEUED;
    pass->blamed_line = pass->head_line;
    return check_count(pass->head, g_hash_table_size(pass->keys), error) &&
           merge_end(&pass->tally, pass->merge, error) &&
           (!is_released || store_release_task(pass->store, task->task_id, error));
}

static bool begin_task(Pass *pass, Pb__TaskHead *head, GError **error)
{
    pass->blamed_line = pass->head_line = pass->lines.number;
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
    pass->merge = merge_begin(pass->store, pass->task_arena, pass->head, pass->is_trial, error);
    return pass->merge != NULL;
}

static bool take_line(Pass *pass, ProtobufCMessage *line, GError **error)
{
    if (line->descriptor == &pb__task_head__descriptor)
        return end_task(pass, error) && begin_task(pass, (Pb__TaskHead *)line, error);
    const Event *event = (const Event *)line;
    return check_record(pass->keys, pass->task_arena, pass->head ? pass->head->task : NULL, event,
                        error) &&
           merge_record(pass->merge, event, error);
}

static bool take_lines(Pass *pass, GError **error)
{
    for (;;) {
        g_autoptr(Arena) arena = arena_new();
        g_autoptr(GError) cause = NULL;
        ProtobufCMessage *line = lines_next(&pass->lines, arena, &cause);
        pass->blamed_line = pass->lines.number;
        if (!line)
            return cause ? fault_pass(error, &cause) : end_task(pass, error);
        if (!take_line(pass, line, error))
            return false;
    }
}

static bool run(Pass *pass, GError **error)
{
    g_autoptr(GHashTable) task_ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GError) cause = NULL;
    pass->task_ids = task_ids;
    bool is_done = take_lines(pass, &cause);
    g_clear_pointer(&pass->task_arena, arena_free);
    return is_done ||
           FAULT(error, cause->code, "line %zu: %s. %s", pass->blamed_line, cause->message,
                 !pass->is_trial ? "The tasks before it are in; import the file again for the rest."
                 : fault_is(cause, FAULT_ALREADY_EXISTS)
                     ? "Nothing was imported; leave that task out, or use another database."
                     : "Nothing was imported.");
}

/* It has no name, so no prompt outlives the process there. */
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

bool archive_import(ArchiveTally *tally, Store *store, FILE *input, bool requeue, GError **error)
{
    FILE *copy = open_copy(error);
    if (!copy)
        return false;
    Pass trial = {.store = store, .lines = {.file = input, .copy = copy}, .is_trial = true};
    Pass real = {.store = store, .lines = {.file = copy}, .requeue = requeue};
    bool is_sound = run(&trial, error);
    rewind(copy);
    bool is_imported = is_sound && run(&real, error);
    fclose(copy);
    *tally = real.tally;
    tally->held = requeue ? 0 : tally->held;
    return is_imported;
}
