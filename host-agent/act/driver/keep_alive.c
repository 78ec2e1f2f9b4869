#include "driver/keep_alive.h"

#include "base/monitor.h"
#include "http/http.h"

#include <stdatomic.h>

enum { REPLY_LIMIT = 64 << 10, TIMEOUT_MS = 20 * 1000 };

struct KeepAlive {
    char *url;
    gint64 interval_ms, limit_ms;
    GThread *thread;
    atomic_bool is_stopping;

    Monitor monitor; /* for all below */
    int running_commands;
    Deadline next_request;
    Deadline last_request;
};

static bool is_stopping(void *context)
{
    const KeepAlive *keep_alive = context;
    return keep_alive->is_stopping;
}

/* False when it is time to stop. */
static bool wait_until_due(KeepAlive *keep_alive)
{
    MONITOR_HOLD(&keep_alive->monitor);
    while (!keep_alive->is_stopping) {
        if (monitor_wait(&keep_alive->monitor, keep_alive->next_request))
            continue;
        keep_alive->next_request = deadline_within(DEADLINE_NEVER, keep_alive->interval_ms);
        if (keep_alive->running_commands == 0 && deadline_left_ms(keep_alive->last_request) > 0)
            return true;
    }
    return false;
}

/* The replies are not read: if the session is gone, the next command says so. */
static void *send_requests(void *context)
{
    KeepAlive *keep_alive = context;
    const HttpRequest request = {
        .method = "GET", .url = keep_alive->url, .reply_limit = REPLY_LIMIT};
    const Deadline stop = {G_MAXINT64, is_stopping, keep_alive};
    while (wait_until_due(keep_alive)) {
        g_autoptr(Arena) arena = arena_new();
        g_autoptr(HttpClient) http = http_client_new();
        http_send(http, arena, &request, deadline_within(stop, TIMEOUT_MS), NULL);
    }
    return NULL;
}

static void restart_timers(KeepAlive *keep_alive)
{
    keep_alive->next_request = deadline_within(DEADLINE_NEVER, keep_alive->interval_ms);
    keep_alive->last_request = deadline_within(DEADLINE_NEVER, keep_alive->limit_ms);
}

KeepAlive *keep_alive_start(const char *url, gint64 interval_ms, gint64 limit_ms)
{
    KeepAlive *keep_alive = g_new0(KeepAlive, 1);
    keep_alive->url = g_strdup(url);
    keep_alive->interval_ms = interval_ms;
    keep_alive->limit_ms = limit_ms;
    restart_timers(keep_alive);
    monitor_init(&keep_alive->monitor);
    keep_alive->thread = g_thread_new("keep-alive", send_requests, keep_alive);
    return keep_alive;
}

static void ask_to_stop(KeepAlive *keep_alive)
{
    MONITOR_HOLD(&keep_alive->monitor);
    keep_alive->is_stopping = true;
    monitor_notify(&keep_alive->monitor);
}

void keep_alive_stop(KeepAlive *keep_alive)
{
    ask_to_stop(keep_alive);
    g_thread_join(keep_alive->thread);
    monitor_clear(&keep_alive->monitor);
    g_free(keep_alive->url);
    g_free(keep_alive);
}

void keep_alive_begin_command(KeepAlive *keep_alive)
{
    if (!keep_alive)
        return;
    MONITOR_HOLD(&keep_alive->monitor);
    keep_alive->running_commands++;
}

void keep_alive_end_command(KeepAlive *keep_alive)
{
    if (!keep_alive)
        return;
    MONITOR_HOLD(&keep_alive->monitor);
    keep_alive->running_commands--;
    restart_timers(keep_alive);
}
