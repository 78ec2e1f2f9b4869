#include "uplink/uplink.h"

#include "base/fault.h"
#include "base/monitor.h"
#include "base/retry.h"
#include "base/stop.h"

enum { BATCH_TIMEOUT_MS = 60 * 1000, IDLE_MS = 10 * 1000 };

struct Uplink {
    Journal *journal;
    Cloud *cloud;
    bool takes_unfinished;
    GThread *thread;
    atomic_bool stopping;

    Monitor monitor; /* guards what follows */
    guint64 wakes;   /* how often the outbox was said to have grown */
    guint64 emptied; /* the value of `wakes` when a pass began that ended with it empty */
    guint64 batches; /* how many have been settled */
    GError *fault;   /* the last attempt's */
};

/* A cloud that refuses a task refuses all its events, so one line for a batch is enough. */
static void warn_of_rejections(const JournalBatch *batch, const CloudRejection *rejections)
{
    guint count = 0, first = 0;
    for (guint i = batch->events->len; i > 0; i--) {
        if (rejections[i - 1].message) {
            count++;
            first = i - 1;
        }
    }
    if (count > 0)
        g_warning("the cloud refused %u record%s, which the journal keeps: %s", count,
                  count == 1 ? "" : "s", rejections[first].message);
}

/* An adopted task may since have reached the cloud under its original token. Its events are then
 * that token's to send, so the adoption is undone. */
static bool undo_wrong_adoptions(Uplink *uplink, const JournalBatch *batch,
                                 const CloudRejection *rejections, Deadline deadline,
                                 GError **error)
{
    g_autoptr(GHashTable) asked = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < batch->events->len; i++) {
        const char *task_id = event_task_id(batch->events->pdata[i]);
        if (!rejections[i].message || rejections[i].task_was_deleted)
            continue;
        if (!event_check_id(task_id, NULL) || !g_hash_table_add(asked, (char *)task_id))
            continue;
        CloudTask found;
        if (!cloud_find_task(&found, uplink->cloud, task_id, deadline, error))
            return false;
        if (found == CLOUD_TASK_TAKEN && !journal_give_back(uplink->journal, task_id, error))
            return false;
    }
    return true;
}

static bool send_batch(Uplink *uplink, Arena *arena, const JournalBatch *batch, GError **error)
{
    Deadline deadline = deadline_within(stop_when_set(&uplink->stopping), BATCH_TIMEOUT_MS);
    const CloudRejection *rejections =
        cloud_report(uplink->cloud, arena, batch->events, deadline, error);
    if (!rejections)
        return false;
    if (!undo_wrong_adoptions(uplink, batch, rejections, deadline, error))
        return false;

    const char **messages = ARENA_NEW(arena, const char *, batch->events->len);
    for (guint i = 0; i < batch->events->len; i++)
        messages[i] = rejections[i].message;
    if (!journal_settle(uplink->journal, batch, messages, error))
        return false;
    warn_of_rejections(batch, rejections);
    return true;
}

static bool send_all(Uplink *uplink, GError **error)
{
    for (;;) {
        g_autoptr(Arena) arena = arena_new();
        JournalBatch batch;
        if (!journal_next_batch(&batch, uplink->journal, arena, error))
            return false;
        if (batch.events->len == 0)
            return true;
        if (!send_batch(uplink, arena, &batch, error))
            return false;

        MONITOR_HOLD(&uplink->monitor);
        uplink->batches++;
        g_clear_error(&uplink->fault);
        monitor_notify(&uplink->monitor);
    }
}

/* Takes over the tasks that ran under another token, unless the cloud has them as another host's.
 */
static bool adopt_orphans(Uplink *uplink, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const GPtrArray *ids =
        journal_list_foreign_tasks(uplink->journal, arena, uplink->takes_unfinished, error);
    if (!ids)
        return false;
    for (guint i = 0; i < ids->len; i++) {
        CloudTask found;
        Deadline deadline = deadline_within(stop_when_set(&uplink->stopping), BATCH_TIMEOUT_MS);
        if (!cloud_find_task(&found, uplink->cloud, ids->pdata[i], deadline, error))
            return false;
        if (found != CLOUD_TASK_TAKEN && !journal_adopt(uplink->journal, ids->pdata[i], error))
            return false;
    }
    return true;
}

/* Gives the count of wakes that the next pass will answer. False if the deadline comes first. */
static bool await_wake(guint64 *wakes, Uplink *uplink, Deadline deadline)
{
    MONITOR_HOLD(&uplink->monitor);
    while (uplink->emptied == uplink->wakes && !uplink->stopping) {
        if (!monitor_wait(&uplink->monitor, deadline))
            return false;
    }
    *wakes = uplink->wakes;
    return true;
}

static guint64 await_work(Uplink *uplink)
{
    guint64 wakes = 0;
    if (!await_wake(&wakes, uplink, deadline_within(DEADLINE_NEVER, IDLE_MS))) {
        cloud_close_stream(uplink->cloud);
        await_wake(&wakes, uplink, DEADLINE_NEVER);
    }
    return wakes;
}

/* Takes over `fault`. */
static void end_pass(Uplink *uplink, guint64 wakes, GError *fault)
{
    MONITOR_HOLD(&uplink->monitor);
    if (!fault)
        uplink->emptied = wakes;
    g_clear_error(&uplink->fault);
    uplink->fault = fault;
    monitor_notify(&uplink->monitor);
}

static void *run(void *context)
{
    Uplink *uplink = context;
    Retry retry = {.first_ms = 50, .longest_ms = 1000};
    bool has_adopted = false;
    for (guint64 wakes = await_work(uplink); !uplink->stopping; wakes = await_work(uplink)) {
        GError *fault = NULL;
        if (!has_adopted)
            has_adopted = adopt_orphans(uplink, &fault);
        bool emptied = has_adopted && send_all(uplink, &fault);
        end_pass(uplink, wakes, fault);
        if (emptied)
            retry.count = 0;
        else
            retry_wait(&retry, stop_when_set(&uplink->stopping), RETRY_BY_POLICY);
    }
    return NULL;
}

Uplink *uplink_start(Journal *journal, Cloud *cloud, bool takes_unfinished)
{
    Uplink *uplink = g_new0(Uplink, 1);
    uplink->journal = journal;
    uplink->cloud = cloud;
    uplink->takes_unfinished = takes_unfinished;
    uplink->wakes = 1;
    monitor_init(&uplink->monitor);
    uplink->thread = g_thread_new("uplink", run, uplink);
    return uplink;
}

void uplink_wake(Uplink *uplink)
{
    MONITOR_HOLD(&uplink->monitor);
    uplink->wakes++;
    monitor_notify(&uplink->monitor);
}

void uplink_stop(Uplink *uplink)
{
    uplink->stopping = true;
    uplink_wake(uplink);
    g_thread_join(uplink->thread);
    cloud_free(uplink->cloud);
    journal_close(uplink->journal);
    g_clear_error(&uplink->fault);
    monitor_clear(&uplink->monitor);
    g_free(uplink);
}

static bool is_token_refused(const GError *fault)
{
    return fault_is(fault, FAULT_UNAUTHENTICATED) || fault_is(fault, FAULT_PERMISSION_DENIED);
}

bool uplink_drain(Uplink *uplink, gint64 idle_timeout_ms, Deadline deadline, GError **error)
{
    MONITOR_HOLD(&uplink->monitor);
    guint64 batches = uplink->batches;
    Deadline idle_deadline = deadline_within(deadline, idle_timeout_ms);
    for (const guint64 wanted = uplink->wakes; uplink->emptied < wanted;) {
        if (uplink->batches != batches) {
            batches = uplink->batches;
            idle_deadline = deadline_within(deadline, idle_timeout_ms);
        }
        if (!is_token_refused(uplink->fault) && monitor_wait(&uplink->monitor, idle_deadline))
            continue;
        if (!deadline_check(deadline, error))
            return false;
        return FAULT(error, FAULT_UNAVAILABLE, "%s",
                     uplink->fault ? uplink->fault->message : "the cloud does not answer");
    }
    return true;
}
