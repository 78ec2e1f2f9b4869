#include "suite/scheduler.h"

#include "base/monitor.h"
#include "base/text.h"

#include <stdio.h>

typedef struct {
    Monitor monitor;
    GPtrArray *waiting;
    guint total, done;
    CaseOptions options;
} Queue;

typedef struct {
    Queue *queue;
    const DeviceSlot *slot;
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
    const char *place = arena_printf(run->arena, "%u/%u", ++queue->done, queue->total);
    fprintf(stderr, "%7s %-8s %s (%.1f s, steps: %u, model calls: %u)\n", place,
            case_verdict_name(case_verdict(run)), text_printable(run->arena, run->test->name),
            run->milliseconds / 1000.0, run->world->events->len, run->world->model_calls);
    if (run->saved)
        fprintf(stderr, "        saved    %s\n", text_printable(run->arena, run->saved));
}

static void *work(void *context)
{
    const SuiteWorker *worker = context;
    while (deadline_check(worker->slot->context.resources.stop, NULL)) {
        CaseRun *run = take(worker->queue, worker->slot);
        if (!run)
            break;
        if (!case_run(run, worker->slot, worker->queue->options))
            withdraw(worker->queue, worker->slot);
        print_progress(worker->queue, run);
    }
    return NULL;
}

void scheduler_run(const GPtrArray *runs, const GPtrArray *slots, CaseOptions options)
{
    g_autoptr(Arena) arena = arena_new();
    Queue queue = {.waiting = arena_list(arena), .total = runs->len, .options = options};
    g_ptr_array_extend(queue.waiting, (GPtrArray *)runs, NULL, NULL);
    monitor_init(&queue.monitor);
    GPtrArray *threads = arena_list(arena);
    for (guint i = 0; i < slots->len; i++) {
        SuiteWorker *worker = ARENA_NEW(arena, SuiteWorker, 1);
        *worker = (SuiteWorker){&queue, slots->pdata[i]};
        g_ptr_array_add(threads, g_thread_new("device", work, worker));
    }
    for (guint i = 0; i < threads->len; i++)
        g_thread_join(threads->pdata[i]);
    monitor_clear(&queue.monitor);
}
