#include "api/refusal_log.h"

#include "base/monitor.h"

struct RefusalLog {
    Store *store;
    Monitor monitor;
    GHashTable *windows; /* Window, by "PROJECT ACTOR" */
};

typedef struct {
    gint64 end; /* by the monotonic clock */
    guint64 left_out;
} Window;

RefusalLog *refusal_log_new(Store *store)
{
    RefusalLog *log = g_new(RefusalLog, 1);
    log->store = store;
    log->windows = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    monitor_init(&log->monitor);
    return log;
}

void refusal_log_free(RefusalLog *log)
{
    monitor_clear(&log->monitor);
    g_hash_table_unref(log->windows);
    g_free(log);
}

/* Whether this refusal gets an entry. If so, sets how many were left out since the last. */
static bool open_window(guint64 *left_out, RefusalLog *log, const char *key)
{
    MONITOR_HOLD(&log->monitor);
    Window *window = g_hash_table_lookup(log->windows, key);
    if (!window) {
        window = g_new0(Window, 1);
        g_hash_table_insert(log->windows, g_strdup(key), window);
    }
    gint64 now = g_get_monotonic_time();
    if (now < window->end) {
        window->left_out++;
        return false;
    }
    *left_out = window->left_out;
    *window = (Window){.end = now + G_TIME_SPAN_MINUTE};
    return true;
}

void refusal_log_add(RefusalLog *log, const char *project, const char *actor, const char *method,
                     const char *why)
{
    g_autoptr(Arena) arena = arena_new();
    guint64 left_out;
    if (!open_window(&left_out, log, arena_printf(arena, "%s %s", project, actor)))
        return;
    if (left_out > 0)
        why = arena_printf(arena, "%s; refusals left out since the last entry: %" G_GUINT64_FORMAT,
                           why, left_out);
    g_autoptr(GError) error = NULL;
    if (!store_audit(log->store, (AuditEntry){project, actor, "token.refuse", method, why}, &error))
        g_warning("cannot write a refused call to the audit log: %s", error->message);
}
