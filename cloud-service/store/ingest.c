#include "store/ingest.h"

#include "base/fault.h"
#include "base/monitor.h"

/* A transaction takes no further write once it has this much. */
enum { GROUP_EVENTS = 256, GROUP_BYTES = 8 << 20 };

/* A host sends at most 64 at once, so a group this large has piled up. */
enum { OVERLOAD_EVENTS = 100 };

struct Ingest {
    Store *store;
    GPtrArray *writers; /* of GThread */
    Monitor monitor;
    GQueue waiting;
    bool stopping;
};

struct PendingWrite {
    GPtrArray *reported;
    size_t size;
    Monitor monitor;
    bool ended;
    GError *error;
};

/* Empty only when it is time to stop. */
static GPtrArray *take_group(Ingest *ingest)
{
    GPtrArray *group = g_ptr_array_new();
    MONITOR_HOLD(&ingest->monitor);
    while (g_queue_is_empty(&ingest->waiting) && !ingest->stopping)
        monitor_wait(&ingest->monitor, DEADLINE_NEVER);

    size_t events = 0, bytes = 0;
    while (!g_queue_is_empty(&ingest->waiting) && events < GROUP_EVENTS && bytes < GROUP_BYTES) {
        PendingWrite *pending = g_queue_pop_head(&ingest->waiting);
        events += pending->reported->len;
        bytes += pending->size;
        g_ptr_array_add(group, pending);
    }
    return group;
}

static void complete_write(void *item, void *context)
{
    PendingWrite *pending = item;
    const GError *cause = context;
    MONITOR_HOLD(&pending->monitor);
    if (cause)
        g_set_error(&pending->error, fault_quark(), FAULT_UNAVAILABLE,
                    "the events could not be stored; send them again: %s", cause->message);
    pending->ended = true;
    monitor_notify(&pending->monitor);
}

static void *write_groups(void *context)
{
    Ingest *ingest = context;
    for (;;) {
        g_autoptr(GPtrArray) group = take_group(ingest);
        if (group->len == 0)
            return NULL;

        g_autoptr(GPtrArray) reported = g_ptr_array_new();
        g_autoptr(GError) error = NULL;
        for (guint i = 0; i < group->len; i++)
            g_ptr_array_extend(reported, ((PendingWrite *)group->pdata[i])->reported, NULL, NULL);
        if (reported->len >= OVERLOAD_EVENTS)
            store_note_overload(ingest->store);
        if (!store_events(ingest->store, reported, &error))
            g_warning("cannot store events: %s", error->message);
        g_ptr_array_foreach(group, complete_write, error);
    }
}

Ingest *ingest_start(Store *store)
{
    Ingest *ingest = g_new0(Ingest, 1);
    ingest->store = store;
    monitor_init(&ingest->monitor);
    ingest->writers = g_ptr_array_new();
    for (int i = 0; i < (store->is_postgresql ? STORE_WRITERS : 1); i++)
        g_ptr_array_add(ingest->writers, g_thread_new("ingest", write_groups, ingest));
    return ingest;
}

void ingest_stop(Ingest *ingest)
{
    {
        MONITOR_HOLD(&ingest->monitor);
        ingest->stopping = true;
        monitor_notify(&ingest->monitor);
    }
    for (guint i = 0; i < ingest->writers->len; i++)
        g_thread_join(ingest->writers->pdata[i]);
    g_ptr_array_unref(ingest->writers);
    monitor_clear(&ingest->monitor);
    g_free(ingest);
}

PendingWrite *ingest_begin(Ingest *ingest, GPtrArray *reported, size_t size)
{
    PendingWrite *pending = g_new0(PendingWrite, 1);
    pending->reported = reported;
    pending->size = size;
    monitor_init(&pending->monitor);

    MONITOR_HOLD(&ingest->monitor);
    g_queue_push_tail(&ingest->waiting, pending);
    monitor_notify(&ingest->monitor);
    return pending;
}

bool ingest_has_ended(PendingWrite *pending)
{
    MONITOR_HOLD(&pending->monitor);
    return pending->ended;
}

bool ingest_end(PendingWrite *pending, GError **error)
{
    {
        MONITOR_HOLD(&pending->monitor);
        while (!pending->ended)
            monitor_wait(&pending->monitor, DEADLINE_NEVER);
    }
    bool stored = !pending->error || fault_pass(error, &pending->error);
    monitor_clear(&pending->monitor);
    g_free(pending);
    return stored;
}
