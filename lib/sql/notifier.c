#include "sql/notifier.h"

#include "base/monitor.h"
#include "base/retry.h"
#include "base/stop.h"
#include "sql/postgresql.h"
#include "sql/sql.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum {
    /* A payload takes no further topic past this. PostgreSQL allows 8,000 bytes. */
    PAYLOAD_BYTES = 7000,
    PING_MS = 10000,
};

struct SqlNotifier {
    Monitor monitor;       /* guards the two tables */
    GHashTable *listeners; /* a GPtrArray for each topic */
    GHashTable *outgoing;  /* the topics that the relay has yet to send */

    char *url;
    GThread *relay; /* NULL if there is none */
    int wakeup;     /* an eventfd that wakes it */
    atomic_bool stopping;
};

struct SqlListener {
    SqlNotifier *notifier;
    char *topic;
    Monitor monitor;
    bool is_notified;
};

SqlNotifier *sql_notifier_new(void)
{
    SqlNotifier *notifier = g_new0(SqlNotifier, 1);
    monitor_init(&notifier->monitor);
    notifier->listeners =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    notifier->outgoing = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return notifier;
}

void sql_notifier_free(SqlNotifier *notifier)
{
    if (notifier->relay) {
        notifier->stopping = true;
        eventfd_write(notifier->wakeup, 1);
        g_thread_join(notifier->relay);
        close(notifier->wakeup);
    }
    g_hash_table_unref(notifier->outgoing);
    g_hash_table_unref(notifier->listeners);
    monitor_clear(&notifier->monitor);
    g_free(notifier->url);
    g_free(notifier);
}

SqlListener *sql_listener_new(SqlNotifier *notifier, const char *topic)
{
    SqlListener *listener = g_new0(SqlListener, 1);
    listener->notifier = notifier;
    listener->topic = g_strdup(topic);
    monitor_init(&listener->monitor);

    MONITOR_HOLD(&notifier->monitor);
    if (!g_hash_table_contains(notifier->listeners, topic))
        g_hash_table_insert(notifier->listeners, g_strdup(topic), g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(notifier->listeners, topic), listener);
    return listener;
}

void sql_listener_free(SqlListener *listener)
{
    MONITOR_HOLD(&listener->notifier->monitor);
    GPtrArray *peers = g_hash_table_lookup(listener->notifier->listeners, listener->topic);
    g_ptr_array_remove_fast(peers, listener);
    if (peers->len == 0)
        g_hash_table_remove(listener->notifier->listeners, listener->topic);
    monitor_clear(&listener->monitor);
    g_free(listener->topic);
    g_free(listener);
}

bool sql_listener_wait(SqlListener *listener, Deadline deadline)
{
    MONITOR_HOLD(&listener->monitor);
    while (!listener->is_notified) {
        if (!monitor_wait(&listener->monitor, deadline))
            return false;
    }
    listener->is_notified = false;
    return true;
}

/* With the notifier's lock held. It has the shape of a GHFunc. */
static void wake(void *topic G_GNUC_UNUSED, void *listeners, void *unused G_GNUC_UNUSED)
{
    const GPtrArray *all = listeners;
    for (guint i = 0; all && i < all->len; i++) {
        SqlListener *listener = all->pdata[i];
        MONITOR_HOLD(&listener->monitor);
        listener->is_notified = true;
        monitor_notify(&listener->monitor);
    }
}

void sql_notifier_notify(SqlNotifier *notifier, const char *topic)
{
    MONITOR_HOLD(&notifier->monitor);
    wake(NULL, g_hash_table_lookup(notifier->listeners, topic), NULL);
    if (notifier->relay && g_hash_table_add(notifier->outgoing, g_strdup(topic)))
        eventfd_write(notifier->wakeup, 1);
}

/* As many of the outgoing topics as one notification takes, a line each. */
static GString *take_outgoing(SqlNotifier *notifier, Arena *arena)
{
    GString *payload = arena_string(arena);
    MONITOR_HOLD(&notifier->monitor);
    GHashTableIter each;
    g_hash_table_iter_init(&each, notifier->outgoing);
    for (void *topic;
         payload->len < PAYLOAD_BYTES && g_hash_table_iter_next(&each, &topic, NULL);) {
        g_string_append_printf(payload, "%s\n", (char *)topic);
        g_hash_table_iter_remove(&each);
    }
    return payload;
}

static bool receive(SqlNotifier *notifier, Sql *sql, Arena *arena)
{
    GPtrArray *payloads = arena_list(arena);
    bool is_alive = sql_postgresql_take_notifications(sql, payloads, arena);
    MONITOR_HOLD(&notifier->monitor);
    for (guint i = 0; i < payloads->len; i++) {
        g_auto(GStrv) topics = g_strsplit(payloads->pdata[i], "\n", -1);
        for (char **topic = topics; *topic && **topic; topic++)
            wake(NULL, g_hash_table_lookup(notifier->listeners, *topic), NULL);
    }
    return is_alive;
}

/* Sends and receives notifications until the connection fails, or it is time to stop. */
static void relay_over(SqlNotifier *notifier, Sql *sql)
{
    for (;;) {
        g_autoptr(Arena) arena = arena_new();
        const GString *payload = take_outgoing(notifier, arena);
        if (payload->len > 0 && !sql_execute(sql, "SELECT pg_notify('whytap', $1)",
                                             SQL_PARAMS(sql_text(payload->str)), NULL))
            return;
        if (!receive(notifier, sql, arena))
            return;
        if (payload->len > 0)
            continue;
        if (notifier->stopping)
            return;

        struct pollfd sources[] = {{sql_postgresql_socket(sql), POLLIN, 0},
                                   {notifier->wakeup, POLLIN, 0}};
        bool was_idle = poll(sources, G_N_ELEMENTS(sources), PING_MS) == 0;
        if (was_idle && !sql_execute(sql, "SELECT 1", SQL_NO_PARAMS, NULL))
            return;
        eventfd_read(notifier->wakeup, &(eventfd_t){0});
    }
}

/* Anything may have happened while there was no connection. */
static void wake_all(SqlNotifier *notifier)
{
    MONITOR_HOLD(&notifier->monitor);
    g_hash_table_foreach(notifier->listeners, wake, NULL);
}

static void *relay(void *context)
{
    SqlNotifier *notifier = context;
    Retry retry = {.first_ms = 50, .longest_ms = 1000};
    do {
        g_autoptr(Sql) sql = sql_connect(notifier->url, NULL);
        if (sql && sql_execute(sql, "LISTEN whytap", SQL_NO_PARAMS, NULL)) {
            retry.count = 0;
            wake_all(notifier);
            relay_over(notifier, sql);
        }
    } while (retry_wait(&retry, stop_when_set(&notifier->stopping), RETRY_BY_POLICY));
    return NULL;
}

void sql_notifier_start_relay(SqlNotifier *notifier, const char *url)
{
    if (!sql_is_postgresql(url))
        return;
    notifier->url = g_strdup(url);
    notifier->wakeup = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    notifier->relay = g_thread_new("notifier", relay, notifier);
}
