#include "base/log.h"

#include "base/json_doc.h"
#include "base/text.h"

#include <stdio.h>

typedef enum { LOG_PLAIN, LOG_TIMED, LOG_JSON } LogFormat;

static const char *now(Arena *arena)
{
    g_autoptr(GDateTime) time = g_date_time_new_now_utc();
    return arena_adopt(arena, g_date_time_format(time, "%FT%T.%fZ"), g_free);
}

static const char *level_name(GLogLevelFlags level)
{
    if (level & (G_LOG_LEVEL_ERROR | G_LOG_LEVEL_CRITICAL))
        return "error";
    if (level & G_LOG_LEVEL_WARNING)
        return "warning";
    if (level & G_LOG_LEVEL_DEBUG)
        return "debug";
    return "info";
}

static void write_line(const char *domain, GLogLevelFlags level, const char *message, void *context)
{
    if (g_log_writer_default_would_drop(level, domain))
        return;
    LogFormat format = GPOINTER_TO_INT(context);
    g_autoptr(Arena) arena = arena_new();
    const char *text = text_printable(arena, message);
    if (format == LOG_JSON) {
        json_t *line = json_pack("{ss ss ss}", "time", now(arena), "level", level_name(level),
                                 "message", text);
        fprintf(stderr, "%s\n", json_doc_dump(arena, json_doc_adopt(arena, line)));
        return;
    }
    if (!(level & G_LOG_LEVEL_MESSAGE))
        text = arena_printf(arena, "%s: %s", level_name(level), text);
    fprintf(stderr, "%s: %s\n", format == LOG_TIMED ? now(arena) : g_get_prgname(), text);
}

void log_start(void)
{
    g_log_set_default_handler(write_line, GINT_TO_POINTER(LOG_PLAIN));
}

void log_start_service(bool as_json)
{
    g_log_set_default_handler(write_line, GINT_TO_POINTER(as_json ? LOG_JSON : LOG_TIMED));
}
