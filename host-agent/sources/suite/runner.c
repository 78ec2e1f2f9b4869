#include "suite/runner.h"

#include "base/monitor.h"
#include "base/text.h"

#include <stdio.h>

typedef struct {
    Monitor monitor;
    GPtrArray *waiting;
    guint total, done;
    CaseRules rules;
} Queue;

typedef struct {
    Queue *queue;
    const Bench *bench;
} Hand;

static CaseRun *take(Queue *queue, const Bench *bench)
{
    MONITOR_HOLD(&queue->monitor);
    for (guint i = 0; i < queue->waiting->len; i++) {
        const CaseRun *run = queue->waiting->pdata[i];
        if (g_ptr_array_find(run->benches, bench, NULL)) {
            fprintf(stderr, "        started  %s, on %s\n",
                    text_printable(run->arena, run->test->name), bench->device->name);
            return g_ptr_array_steal_index(queue->waiting, i);
        }
    }
    return NULL;
}

/* A device that is down fails at once, and so would take, and spoil, nearly every case. */
static void withdraw(Queue *queue, const Bench *bench)
{
    MONITOR_HOLD(&queue->monitor);
    for (guint i = 0; i < queue->waiting->len; i++) {
        CaseRun *run = queue->waiting->pdata[i];
        if (run->benches->len > 1)
            g_ptr_array_remove(run->benches, (Bench *)bench);
    }
}

static void tell(Queue *queue, const CaseRun *run)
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
    const Hand *hand = context;
    for (CaseRun *run; deadline_check(hand->bench->station.stop, NULL) &&
                       (run = take(hand->queue, hand->bench));) {
        if (!case_run(run, hand->bench, hand->queue->rules))
            withdraw(hand->queue, hand->bench);
        tell(hand->queue, run);
    }
    return NULL;
}

void runner_run(const GPtrArray *runs, const GPtrArray *benches, CaseRules rules)
{
    g_autoptr(Arena) arena = arena_new();
    Queue queue = {.waiting = arena_list(arena), .total = runs->len, .rules = rules};
    g_ptr_array_extend(queue.waiting, (GPtrArray *)runs, NULL, NULL);
    monitor_init(&queue.monitor);
    GPtrArray *threads = arena_list(arena);
    for (guint i = 0; i < benches->len; i++) {
        Hand *hand = ARENA_NEW(arena, Hand, 1);
        *hand = (Hand){&queue, benches->pdata[i]};
        g_ptr_array_add(threads, g_thread_new("device", work, hand));
    }
    for (guint i = 0; i < threads->len; i++)
        g_thread_join(threads->pdata[i]);
    monitor_clear(&queue.monitor);
}
