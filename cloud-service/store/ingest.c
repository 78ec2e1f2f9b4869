#include "store/ingest.h"

#include "base/fault.h"
#include "base/monitor.h"

/* A transaction takes no further delivery once it has this much. */
enum { GROUP_EVENTS = 256, GROUP_BYTES = 8 << 20 };

/* A host sends at most 64 at once, so a group this large has piled up. */
enum { PRESSING_EVENTS = 100 };

struct Ingest {
    Store *store;
    GPtrArray *writers; /* of GThread */
    Monitor monitor;
    GQueue waiting;
    bool stopping;
};

struct Delivery {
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
        Delivery *delivery = g_queue_pop_head(&ingest->waiting);
        events += delivery->reported->len;
        bytes += delivery->size;
        g_ptr_array_add(group, delivery);
    }
    return group;
}

static void end_delivery(void *item, void *context)
{
    Delivery *delivery = item;
    const GError *cause = context;
    MONITOR_HOLD(&delivery->monitor);
    if (cause)
        g_set_error(&delivery->error, fault_quark(), FAULT_UNAVAILABLE,
                    "the events could not be stored; send them again: %s", cause->message);
    delivery->ended = true;
    monitor_notify(&delivery->monitor);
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
            g_ptr_array_extend(reported, ((Delivery *)group->pdata[i])->reported, NULL, NULL);
        if (reported->len >= PRESSING_EVENTS)
            store_press(ingest->store);
        if (!store_events(ingest->store, reported, &error))
            g_warning("cannot store events: %s", error->message);
        g_ptr_array_foreach(group, end_delivery, error);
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

Delivery *ingest_begin(Ingest *ingest, GPtrArray *reported, size_t size)
{
    Delivery *delivery = g_new0(Delivery, 1);
    delivery->reported = reported;
    delivery->size = size;
    monitor_init(&delivery->monitor);

    MONITOR_HOLD(&ingest->monitor);
    g_queue_push_tail(&ingest->waiting, delivery);
    monitor_notify(&ingest->monitor);
    return delivery;
}

bool ingest_end(Delivery *delivery, GError **error)
{
    {
        MONITOR_HOLD(&delivery->monitor);
        while (!delivery->ended)
            monitor_wait(&delivery->monitor, DEADLINE_NEVER);
    }
    bool stored = !delivery->error || fault_pass(error, &delivery->error);
    monitor_clear(&delivery->monitor);
    g_free(delivery);
    return stored;
}
