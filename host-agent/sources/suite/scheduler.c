#include "suite/scheduler.h"

#include "base/monitor.h"
#include "base/text.h"
#include "device/lock.h"
#include "suite/results.h"

#include <stdio.h>

typedef struct {
    Monitor monitor;
    GPtrArray *waiting;
    guint total, done;
} Queue;

typedef struct {
    Queue *queue;
    DeviceSlot *slot;
    KeepSessions keep_sessions;
} SuiteWorker;

static CaseRun *take(Queue *queue, const DeviceSlot *slot)
{
    MONITOR_HOLD(&queue->monitor);
    for (guint i = 0; i < queue->waiting->len; i++) {
        const CaseRun *run = queue->waiting->pdata[i];
        if (g_ptr_array_find(run->slots, slot, NULL)) {
            fprintf(stderr, "        started  %s, on %s\n",
                    text_printable(run->arena, run->test->name), slot->device->name);
            return g_ptr_array_steal_index(queue->waiting, i);
        }
    }
    return NULL;
}

/* Takes a device that is down off the waiting cases. It fails at once, so it would otherwise take
 * and fail nearly all of them. */
static void withdraw(Queue *queue, const DeviceSlot *slot)
{
    MONITOR_HOLD(&queue->monitor);
    for (guint i = 0; i < queue->waiting->len; i++) {
        CaseRun *run = queue->waiting->pdata[i];
        if (run->slots->len > 1)
            g_ptr_array_remove(run->slots, (DeviceSlot *)slot);
    }
}

static void print_progress(Queue *queue, const CaseRun *run)
{
    MONITOR_HOLD(&queue->monitor);
    results_print_progress(run, ++queue->done, queue->total);
}

/* Keeps other commands off the phone between cases too. If it stays in use, each case says so
 * without waiting again. */
static void reserve_device(Arena *arena, TaskResources *resources)
{
    if (!device_reserve(arena, &resources->device_settings, resources->stop, NULL))
        resources->device_settings.wait_seconds = 0;
}

static void *work(void *context)
{
    const SuiteWorker *worker = context;
    g_autoptr(Arena) reservation = NULL;
    while (deadline_check(worker->slot->context.resources.stop, NULL)) {
        CaseRun *run = take(worker->queue, worker->slot);
        if (!run)
            break;
        if (!reservation) {
            reservation = arena_new();
            reserve_device(reservation, &worker->slot->context.resources);
            /* It is freed first, so the session ends before the device is released. */
            worker->slot->context.resources.device_settings.kept_session =
                arena_adopt(reservation, kept_session_new(worker->keep_sessions),
                            (GDestroyNotify)kept_session_free);
        }
        if (!case_run(run, worker->slot))
            withdraw(worker->queue, worker->slot);
        case_save_recordings(run);
        print_progress(worker->queue, run);
    }
    return NULL;
}

void scheduler_run(const GPtrArray *runs, const GPtrArray *slots, KeepSessions keep_sessions)
{
    g_autoptr(Arena) arena = arena_new();
    Queue queue = {.waiting = arena_list(arena), .total = runs->len};
    monitor_init(&queue.monitor);
    for (guint i = 0; i < runs->len; i++) {
        if (case_verdict(runs->pdata[i]) == CASE_SKIPPED)
            g_ptr_array_add(queue.waiting, runs->pdata[i]);
        else
            print_progress(&queue, runs->pdata[i]);
    }
    GPtrArray *threads = arena_list(arena);
    for (guint i = 0; i < slots->len; i++) {
        SuiteWorker *worker = ARENA_NEW(arena, SuiteWorker, 1);
        *worker = (SuiteWorker){&queue, slots->pdata[i], keep_sessions};
        g_ptr_array_add(threads, g_thread_new("device", work, worker));
    }
    for (guint i = 0; i < threads->len; i++)
        g_thread_join(threads->pdata[i]);
    monitor_clear(&queue.monitor);
}
