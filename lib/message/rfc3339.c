#include "message/rfc3339.h"

#include "base/fault.h"

const char *rfc3339_format(Arena *arena, const Pb__Timestamp *timestamp)
{
    g_autoptr(GDateTime) second = g_date_time_new_from_unix_utc(timestamp->seconds);
    g_autoptr(GDateTime) time = g_date_time_add(second, timestamp->nanos / 1000);
    return arena_adopt(arena, g_date_time_format(time, "%C%y-%m-%dT%H:%M:%S.%fZ"), g_free);
}

Pb__Timestamp *rfc3339_parse(Arena *arena, const char *text, GError **error)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(text, NULL);
    Pb__Timestamp *timestamp =
        time ? timestamp_new(arena, g_date_time_to_unix(time) * G_USEC_PER_SEC +
                                        g_date_time_get_microsecond(time))
             : NULL;
    if (!timestamp || !timestamp_is_valid(timestamp))
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                          "must be a time with its zone, such as 2030-01-31T12:00:00Z");
    return timestamp;
}
