#include "sql/bell.h"

#include "base/monitor.h"
#include "base/retry.h"
#include "base/stop.h"
#include "sql/driver.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum {
    PAYLOAD_BYTES =
        7000, /* PostgreSQL takes 8,000, and a payload ends with the topic that passes this */
    PING_MS = 10000,
};

struct SqlBell {
    Monitor monitor;       /* guards the two tables */
    GHashTable *listeners; /* a GPtrArray for each topic */
    GHashTable *outgoing;  /* the topics that the relay has yet to send */

    char *url;
    GThread *relay; /* NULL if there is none */
    int nudge;      /* an eventfd that wakes it */
    atomic_bool stopping;
};

struct SqlListener {
    SqlBell *bell;
    char *topic;
    Monitor monitor;
    bool rung;
};

SqlBell *sql_bell_new(void)
{
    SqlBell *bell = g_new0(SqlBell, 1);
    monitor_init(&bell->monitor);
    bell->listeners =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    bell->outgoing = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return bell;
}

void sql_bell_free(SqlBell *bell)
{
    if (bell->relay) {
        bell->stopping = true;
        eventfd_write(bell->nudge, 1);
        g_thread_join(bell->relay);
        close(bell->nudge);
    }
    g_hash_table_unref(bell->outgoing);
    g_hash_table_unref(bell->listeners);
    monitor_clear(&bell->monitor);
    g_free(bell->url);
    g_free(bell);
}

SqlListener *sql_listener_new(SqlBell *bell, const char *topic)
{
    SqlListener *listener = g_new0(SqlListener, 1);
    listener->bell = bell;
    listener->topic = g_strdup(topic);
    monitor_init(&listener->monitor);

    MONITOR_HOLD(&bell->monitor);
    if (!g_hash_table_contains(bell->listeners, topic))
        g_hash_table_insert(bell->listeners, g_strdup(topic), g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(bell->listeners, topic), listener);
    return listener;
}

void sql_listener_free(SqlListener *listener)
{
    MONITOR_HOLD(&listener->bell->monitor);
    GPtrArray *peers = g_hash_table_lookup(listener->bell->listeners, listener->topic);
    g_ptr_array_remove_fast(peers, listener);
    if (peers->len == 0)
        g_hash_table_remove(listener->bell->listeners, listener->topic);
    monitor_clear(&listener->monitor);
    g_free(listener->topic);
    g_free(listener);
}

bool sql_listener_wait(SqlListener *listener, Deadline deadline)
{
    MONITOR_HOLD(&listener->monitor);
    while (!listener->rung) {
        if (!monitor_wait(&listener->monitor, deadline))
            return false;
    }
    listener->rung = false;
    return true;
}

/* With the bell's lock held. It has the shape of a GHFunc. */
static void wake(void *topic G_GNUC_UNUSED, void *listeners, void *unused G_GNUC_UNUSED)
{
    const GPtrArray *all = listeners;
    for (guint i = 0; all && i < all->len; i++) {
        SqlListener *listener = all->pdata[i];
        MONITOR_HOLD(&listener->monitor);
        listener->rung = true;
        monitor_notify(&listener->monitor);
    }
}

void sql_bell_ring(SqlBell *bell, const char *topic)
{
    MONITOR_HOLD(&bell->monitor);
    wake(NULL, g_hash_table_lookup(bell->listeners, topic), NULL);
    if (bell->relay && g_hash_table_add(bell->outgoing, g_strdup(topic)))
        eventfd_write(bell->nudge, 1);
}

/* As many of the outgoing topics as one notification takes, a line each. */
static GString *take_outgoing(SqlBell *bell, Arena *arena)
{
    GString *payload = arena_string(arena);
    MONITOR_HOLD(&bell->monitor);
    GHashTableIter each;
    g_hash_table_iter_init(&each, bell->outgoing);
    for (void *topic;
         payload->len < PAYLOAD_BYTES && g_hash_table_iter_next(&each, &topic, NULL);) {
        g_string_append_printf(payload, "%s\n", (char *)topic);
        g_hash_table_iter_remove(&each);
    }
    return payload;
}

static bool receive(SqlBell *bell, Sql *sql, Arena *arena)
{
    GPtrArray *payloads = arena_list(arena);
    bool is_alive = sql_postgresql_take_notifications(sql, payloads, arena);
    MONITOR_HOLD(&bell->monitor);
    for (guint i = 0; i < payloads->len; i++) {
        g_auto(GStrv) topics = g_strsplit(payloads->pdata[i], "\n", -1);
        for (char **topic = topics; *topic && **topic; topic++)
            wake(NULL, g_hash_table_lookup(bell->listeners, *topic), NULL);
    }
    return is_alive;
}

/* Returns when the connection fails, or it is time to stop. */
static void carry(SqlBell *bell, Sql *sql)
{
    for (bool is_alive = true; is_alive;) {
        g_autoptr(Arena) arena = arena_new();
        const GString *payload = take_outgoing(bell, arena);
        if (payload->len > 0) {
            is_alive = sql_execute(sql, "SELECT pg_notify('whytap', $1)",
                                   SQL_PARAMS(sql_text(payload->str)), NULL) &&
                       receive(bell, sql, arena);
            continue;
        }
        if (bell->stopping || !receive(bell, sql, arena))
            return;
        struct pollfd sources[] = {{sql_postgresql_socket(sql), POLLIN, 0},
                                   {bell->nudge, POLLIN, 0}};
        if (poll(sources, G_N_ELEMENTS(sources), PING_MS) == 0)
            is_alive = sql_execute(sql, "SELECT 1", SQL_NO_PARAMS, NULL);
        eventfd_read(bell->nudge, &(eventfd_t){0});
    }
}

/* Anything may have happened while there was no connection. */
static void wake_all(SqlBell *bell)
{
    MONITOR_HOLD(&bell->monitor);
    g_hash_table_foreach(bell->listeners, wake, NULL);
}

static void *relay(void *context)
{
    SqlBell *bell = context;
    Retry retry = {.first_ms = 50, .longest_ms = 1000};
    do {
        g_autoptr(Sql) sql = sql_connect(bell->url, NULL);
        if (sql && sql_execute(sql, "LISTEN whytap", SQL_NO_PARAMS, NULL)) {
            retry.count = 0;
            wake_all(bell);
            carry(bell, sql);
        }
    } while (retry_wait(&retry, stop_when_set(&bell->stopping), RETRY_BY_POLICY));
    return NULL;
}

void sql_bell_relay(SqlBell *bell, const char *url)
{
    if (!sql_is_postgresql(url))
        return;
    bell->url = g_strdup(url);
    bell->nudge = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    bell->relay = g_thread_new("bell", relay, bell);
}
