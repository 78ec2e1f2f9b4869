#include "suite/fleet_scheduler.h"

#include "base/monitor.h"
#include "suite/fleet_attempt.h"
#include "suite/results.h"

enum { TASKS_PER_DEVICE = 2, MOST_DEVICES = 64 };

typedef struct {
    CaseRun *run;
    GPtrArray *devices; /* those that suit it */
} Entry;

typedef struct {
    FleetScheduler *scheduler;
    const FleetDevice *device; /* whose kind of case it submits */
    Submitter submitter;
    Journal *journal;
    GThread *thread;
} Sender;

struct FleetScheduler {
    const FleetOptions *options;
    GPtrArray *senders;
    Monitor monitor; /* guards what follows */
    GPtrArray *waiting;
    guint total, done;
};

static bool add_entry(FleetScheduler *scheduler, Arena *arena, CaseRun *run,
                      const GPtrArray *devices, GError **error)
{
    g_autoptr(Arena) scratch = arena_new();
    if (!fleet_case_request(scratch, run, scheduler->options, error))
        return false;
    Entry *entry = ARENA_NEW(arena, Entry, 1);
    *entry =
        (Entry){run, fleet_devices_choose(arena, devices, run->test, scheduler->options, error)};
    if (!entry->devices)
        return suite_locate(run->test->suite, error);
    g_ptr_array_add(scheduler->waiting, entry);
    return true;
}

/* The devices to keep busy: one more for each case, and beyond MOST_DEVICES only for a case that
 * none of them suits. */
static GPtrArray *choose_devices(Arena *arena, const GPtrArray *entries)
{
    GPtrArray *chosen = arena_list(arena);
    for (guint i = 0; i < entries->len; i++) {
        const GPtrArray *suited = ((const Entry *)entries->pdata[i])->devices;
        void *unused = NULL;
        bool is_served = false;
        for (guint j = 0; j < suited->len; j++) {
            if (g_ptr_array_find(chosen, suited->pdata[j], NULL))
                is_served = true;
            else if (!unused)
                unused = suited->pdata[j];
        }
        if (unused && (!is_served || chosen->len < MOST_DEVICES))
            g_ptr_array_add(chosen, unused);
    }
    return chosen;
}

FleetScheduler *fleet_scheduler_new(Arena *arena, const GPtrArray *runs, const GPtrArray *devices,
                                    const FleetOptions *options, FleetConnector *connect,
                                    void *context, GError **error)
{
    FleetScheduler *scheduler = ARENA_NEW(arena, FleetScheduler, 1);
    *scheduler = (FleetScheduler){.options = options,
                                  .senders = arena_list(arena),
                                  .waiting = arena_list(arena),
                                  .total = runs->len};
    for (guint i = 0; i < runs->len; i++) {
        if (!add_entry(scheduler, arena, runs->pdata[i], devices, error))
            return NULL;
    }
    const GPtrArray *chosen = choose_devices(arena, scheduler->waiting);
    for (guint i = 0; i < chosen->len * TASKS_PER_DEVICE; i++) {
        Sender *sender = ARENA_NEW(arena, Sender, 1);
        *sender = (Sender){.scheduler = scheduler, .device = chosen->pdata[i / TASKS_PER_DEVICE]};
        if (!sender->device->is_ready && i % TASKS_PER_DEVICE == 0)
            g_warning("%s is offline or unhealthy, and some cases have no other device to wait for",
                      sender->device->device->name);
        if (!connect(&sender->submitter, &sender->journal, context, error))
            return NULL;
        g_ptr_array_add(scheduler->senders, sender);
    }
    return scheduler;
}

static CaseRun *take(const Sender *sender)
{
    FleetScheduler *scheduler = sender->scheduler;
    MONITOR_HOLD(&scheduler->monitor);
    for (guint i = 0; i < scheduler->waiting->len; i++) {
        const Entry *entry = scheduler->waiting->pdata[i];
        if (g_ptr_array_find(entry->devices, sender->device, NULL)) {
            g_ptr_array_remove_index(scheduler->waiting, i);
            return entry->run;
        }
    }
    return NULL;
}

/* Returns as fleet_attempt_run does. */
static bool attempt(const Sender *sender, CaseRun *run)
{
    const FleetOptions *options = sender->scheduler->options;
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    Pb__SubmitTaskRequest *request = fleet_case_request(arena, run, options, &error);
    if (!request) {
        fleet_attempt_skip(run, error->message);
        return false;
    }
    request->platform = fleet_devices_platform(sender->device, run->test, options);
    return fleet_attempt_run(run, &sender->submitter, sender->journal, request);
}

static void finish(FleetScheduler *scheduler, CaseRun *run)
{
    MONITOR_HOLD(&scheduler->monitor);
    case_save_recordings(run);
    if (case_verdict(run) != CASE_SKIPPED)
        results_print_progress(run, ++scheduler->done, scheduler->total);
}

static void *send_cases(void *context)
{
    const Sender *sender = context;
    const Deadline stop = sender->submitter.stop;
    while (deadline_check(stop, NULL)) {
        CaseRun *run = take(sender);
        if (!run)
            break;
        bool may_retry = attempt(sender, run);
        while (may_retry && case_begin_retry(run, stop))
            may_retry = attempt(sender, run);
        finish(sender->scheduler, run);
    }
    return NULL;
}

void fleet_scheduler_run(FleetScheduler *scheduler)
{
    monitor_init(&scheduler->monitor);
    for (guint i = 0; i < scheduler->senders->len; i++) {
        Sender *sender = scheduler->senders->pdata[i];
        sender->thread = g_thread_new("sender", send_cases, sender);
    }
    for (guint i = 0; i < scheduler->senders->len; i++)
        g_thread_join(((Sender *)scheduler->senders->pdata[i])->thread);
    monitor_clear(&scheduler->monitor);
}
