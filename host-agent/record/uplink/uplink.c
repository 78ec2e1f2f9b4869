#include "uplink/uplink.h"

#include "base/fault.h"
#include "base/monitor.h"
#include "base/retry.h"
#include "base/stop.h"

#include <string.h>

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
static void warn_of_rejections(const JournalBatch *batch, const char *const *rejections)
{
    guint count = 0, first = 0;
    for (guint i = batch->events->len; i > 0; i--) {
        if (rejections[i - 1]) {
            count++;
            first = i - 1;
        }
    }
    if (count > 0)
        g_warning("the cloud refused %u record%s, which the journal keeps: %s", count,
                  count == 1 ? "" : "s", rejections[first]);
}

/* A task that was adopted because the cloud did not know it may have reached the cloud under its
 * own token since. Its events are then for that token to send. */
static bool give_back_lost_tasks(Uplink *uplink, const JournalBatch *batch,
                                 const char *const *rejections, Deadline deadline, GError **error)
{
    g_autoptr(GHashTable) asked = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < batch->events->len; i++) {
        const char *task_id = event_task_id(batch->events->pdata[i]);
        if (!rejections[i] || strstr(rejections[i], EVENT_WAS_DELETED) ||
            !event_check_id(task_id, NULL) || !g_hash_table_add(asked, (char *)task_id))
            continue;
        CloudTask found;
        if (!cloud_find_task(&found, uplink->cloud, task_id, deadline, error) ||
            (found == CLOUD_TASK_TAKEN && !journal_give_back(uplink->journal, task_id, error)))
            return false;
    }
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
        Deadline deadline = deadline_within(stop_when_set(&uplink->stopping), BATCH_TIMEOUT_MS);
        const char **rejections = cloud_report(uplink->cloud, arena, batch.events, deadline, error);
        if (!rejections || !give_back_lost_tasks(uplink, &batch, rejections, deadline, error) ||
            !journal_settle(uplink->journal, &batch, rejections, error))
            return false;
        warn_of_rejections(&batch, rejections);

        MONITOR_HOLD(&uplink->monitor);
        uplink->batches++;
        g_clear_error(&uplink->fault);
        monitor_notify(&uplink->monitor);
    }
}

static bool adopt_strays(Uplink *uplink, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const GPtrArray *ids =
        journal_list_strays(uplink->journal, arena, uplink->takes_unfinished, error);
    for (guint i = 0; ids && i < ids->len; i++) {
        CloudTask found;
        Deadline deadline = deadline_within(stop_when_set(&uplink->stopping), BATCH_TIMEOUT_MS);
        if (!cloud_find_task(&found, uplink->cloud, ids->pdata[i], deadline, error) ||
            (found != CLOUD_TASK_TAKEN && !journal_adopt(uplink->journal, ids->pdata[i], error)))
            return false;
    }
    return ids != NULL;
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
        cloud_rest(uplink->cloud);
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
        has_adopted = has_adopted || adopt_strays(uplink, &fault);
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

static bool is_hopeless(const GError *fault)
{
    return fault_is(fault, FAULT_UNAUTHENTICATED) || fault_is(fault, FAULT_PERMISSION_DENIED);
}

bool uplink_drain(Uplink *uplink, gint64 patience_ms, Deadline deadline, GError **error)
{
    MONITOR_HOLD(&uplink->monitor);
    guint64 batches = uplink->batches;
    Deadline patience = deadline_within(deadline, patience_ms);
    for (const guint64 wanted = uplink->wakes; uplink->emptied < wanted;) {
        if (uplink->batches != batches) {
            batches = uplink->batches;
            patience = deadline_within(deadline, patience_ms);
        }
        if (is_hopeless(uplink->fault) || !monitor_wait(&uplink->monitor, patience))
            return deadline_check(deadline, error) &&
                   FAULT(error, FAULT_UNAVAILABLE, "%s",
                         uplink->fault ? uplink->fault->message : "the cloud does not answer");
    }
    return true;
}
