#include "archive/merge.h"

#include "base/fault.h"
#include "message/json.h"
#include "message/message.h"
#include "message/timestamp.h"
#include "store/events.h"

enum { BATCH_RECORDS = 256, BATCH_BYTES = 4 << 20 };

struct Merge {
    Store *store;
    Arena *arena;
    bool is_dry_run;
    const Pb__TaskHead *head;
    Pb__TaskHead *stored; /* as the merge found it, or NULL */
    guint known, added;   /* of the file's records */

    Arena *batch_arena; /* NULL while no record waits */
    GPtrArray *batch;   /* of ReportedEvent */
    size_t batch_bytes;
};

/* A task only ever moves on through these. */
typedef enum { STAGE_QUEUED, STAGE_RUNNING, STAGE_LOST, STAGE_ENDED } Stage;

static Stage stage_of(const Pb__TaskHead *head)
{
    switch (head->task->status) {
    case PB__TASK_STATUS__TASK_STATUS_QUEUED:
        return STAGE_QUEUED;
    case PB__TASK_STATUS__TASK_STATUS_RUNNING:
        return STAGE_RUNNING;
    case PB__TASK_STATUS__TASK_STATUS_LOST:
        return STAGE_LOST;
    default:
        return STAGE_ENDED;
    }
}

/* Each of a task's fields that never changes once the task has reached a stage. */
static const struct {
    const char *name;
    Stage from;
} fixed_fields[] = {
    {"created_at", STAGE_QUEUED}, {"platform", STAGE_QUEUED}, {"labels", STAGE_QUEUED},
    {"app", STAGE_QUEUED},        {"host", STAGE_RUNNING},    {"status", STAGE_ENDED},
    {"summary", STAGE_ENDED},     {"answer", STAGE_ENDED},    {"finished_at", STAGE_ENDED},
    {"verified", STAGE_ENDED},    {"project", STAGE_QUEUED},  {"options", STAGE_QUEUED},
};

/* The name of a field that shows the two not to be states of one task, or NULL. */
static const char *find_contradiction(Arena *arena, const Pb__TaskHead *a, const Pb__TaskHead *b)
{
    const json_t *left = message_to_json(arena, &a->task->base);
    const json_t *right = message_to_json(arena, &b->task->base);
    for (size_t i = 0; i < G_N_ELEMENTS(fixed_fields); i++) {
        const char *name = fixed_fields[i].name;
        const json_t *ours = json_object_get(left, name), *theirs = json_object_get(right, name);
        const bool is_same = ours == theirs || json_equal(ours, theirs);
        if (MIN(stage_of(a), stage_of(b)) >= fixed_fields[i].from && !is_same)
            return name;
    }
    bool have_goals = *a->task->goal && *b->task->goal;
    return have_goals && !g_str_equal(a->task->goal, b->task->goal) ? "goal" : NULL;
}

static void drop_batch(void *context)
{
    Merge *merge = context;
    g_clear_pointer(&merge->batch_arena, arena_free);
    merge->batch_bytes = 0;
}

Merge *merge_begin(Store *store, Arena *arena, const Pb__TaskHead *head, bool is_dry_run,
                   GError **error)
{
    Merge *merge = arena_adopt(arena, ARENA_NEW(arena, Merge, 1), drop_batch);
    *merge = (Merge){.store = store, .arena = arena, .is_dry_run = is_dry_run, .head = head};
    const char *task_id = head->task->task_id;
    if (!store_get_head(&merge->stored, store, VIEWER_SERVICE, arena, task_id, error))
        return NULL;
    if (!merge->stored)
        return merge;
    if (merge->stored->task->status == PB__TASK_STATUS__TASK_STATUS_UNSPECIFIED)
        return FAULT_NULL(error, FAULT_ALREADY_EXISTS,
                          "task %s was deleted from this database, and cannot come back", task_id);
    const char *field = find_contradiction(arena, head, merge->stored);
    if (field)
        return FAULT_NULL(error, FAULT_ALREADY_EXISTS,
                          "the database has a different task %s: its %s is not the same", task_id,
                          field);
    return merge;
}

/* Records need a task with an owner. Until the last is in, it is not shown as ended. */
static bool open_task(const Merge *merge, GError **error)
{
    if (merge->stored && stage_of(merge->stored) != STAGE_QUEUED)
        return true;
    Pb__TaskHead *open = message_copy(merge->arena, &merge->head->base);
    open->task->status = PB__TASK_STATUS__TASK_STATUS_RUNNING;
    open->heard_at = timestamp_new(merge->arena, g_get_real_time());
    return store_put_head(merge->store, VIEWER_SERVICE, open, error);
}

static bool write_batch(Merge *merge, GError **error)
{
    if (!merge->batch_arena)
        return true;
    bool is_written = store_events(merge->store, merge->batch, error);
    for (guint i = 0; i < merge->batch->len; i++) {
        ReportedEvent *reported = merge->batch->pdata[i];
        if (is_written && reported->rejection)
            is_written = fault_pass(error, &reported->rejection);
        g_clear_error(&reported->rejection);
    }
    drop_batch(merge);
    return is_written;
}

bool merge_record(Merge *merge, const Event *event, GError **error)
{
    bool is_stored = false;
    if (merge->stored && !store_has_event(&is_stored, merge->store, VIEWER_SERVICE, event, error))
        return false;
    merge->known += is_stored;
    if (is_stored || merge->is_dry_run)
        return true;
    if (merge->added++ == 0 && !open_task(merge, error))
        return false;

    if (!merge->batch_arena) {
        merge->batch_arena = arena_new();
        merge->batch = arena_list(merge->batch_arena);
    }
    ReportedEvent *reported = ARENA_NEW(merge->batch_arena, ReportedEvent, 1);
    const Pb__Task *task = merge->head->task;
    reported->viewer = (Viewer){.name = task->host, .project = task->project};
    reported->is_imported = true;
    reported->event = message_copy(merge->batch_arena, &event->base);
    g_ptr_array_add(merge->batch, reported);
    merge->batch_bytes += protobuf_c_message_get_packed_size(&event->base);
    if (merge->batch->len >= BATCH_RECORDS || merge->batch_bytes >= BATCH_BYTES)
        return write_batch(merge, error);
    return true;
}

/* Whether to replace the task's row with the file's. If both are in the same final stage, a
 * difference means that an earlier import was interrupted. */
static bool file_is_ahead(const Merge *merge)
{
    if (!merge->stored)
        return true;
    Stage ours = stage_of(merge->stored), theirs = stage_of(merge->head);
    if (theirs < ours || merge->stored->record_count > merge->known)
        return false;
    if (theirs > ours || merge->added > 0)
        return true;
    const json_t *stored = message_to_json(merge->arena, &merge->stored->base);
    const json_t *wanted = message_to_json(merge->arena, &merge->head->base);
    return ours >= STAGE_LOST &&
           !json_equal(json_object_get(stored, "heard_at"), json_object_get(wanted, "heard_at"));
}

bool merge_end(ArchiveCounts *counts, Merge *merge, GError **error)
{
    if (merge->is_dry_run)
        return true;
    bool is_ahead = file_is_ahead(merge);
    if (!write_batch(merge, error))
        return false;
    if (is_ahead && !store_put_head(merge->store, VIEWER_SERVICE, merge->head, error))
        return false;
    if (!merge->stored)
        counts->added++;
    else if (is_ahead || merge->added > 0)
        counts->updated++;
    else
        counts->unchanged++;
    counts->held += !merge->stored && stage_of(merge->head) == STAGE_QUEUED;
    return true;
}
