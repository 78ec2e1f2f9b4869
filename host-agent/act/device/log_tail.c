/* The part of a device's log that goes with an incident. */
#include "base/text.h"
#include "device/state.h"
#include "screen/secret.h"

enum { MOST_LINES = 100, MOST_CRASH_LINES = 60, LONGEST_LINE = 500 };

/* The indexes of the first lines of the latest crash report, in a set. */
static GHashTable *find_crash_report(const DeviceDriverOps *ops, const GPtrArray *lines)
{
    GHashTable *report = g_hash_table_new(NULL, NULL);
    for (guint i = 0; ops->classify_log_line && i < lines->len; i++) {
        const LogLineKind kind = ops->classify_log_line(lines->pdata[i]);
        if (kind == LOG_CRASH_START)
            g_hash_table_remove_all(report);
        if (kind != LOG_ORDINARY && g_hash_table_size(report) < MOST_CRASH_LINES)
            g_hash_table_add(report, GUINT_TO_POINTER(i));
    }
    return report;
}

/* A system logs so much after a crash that the report is seldom among the last lines. */
const char *device_log_tail(Device *device, Arena *arena)
{
    g_autoptr(Arena) scratch = arena_new();
    const GPtrArray *lines = device->driver->ops->read_log(device->driver, scratch);
    if (lines->len == 0)
        return NULL;
    g_autoptr(GHashTable) kept = find_crash_report(device->driver->ops, lines);
    for (guint end = lines->len; end > 0 && g_hash_table_size(kept) < MOST_LINES; end--)
        g_hash_table_add(kept, GUINT_TO_POINTER(end - 1));

    GString *tail = arena_string(arena);
    for (guint i = 0; i < lines->len; i++) {
        if (!g_hash_table_contains(kept, GUINT_TO_POINTER(i)))
            continue;
        const char *line = secret_mask(scratch, device->secrets, lines->pdata[i]);
        g_string_append_printf(tail, "%s\n", text_shorten(scratch, line, LONGEST_LINE, "…"));
    }
    return tail->str;
}
