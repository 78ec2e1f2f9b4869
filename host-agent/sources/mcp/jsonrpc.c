#include "mcp/jsonrpc.h"

#include "base/monitor.h"

#include <errno.h>
#include <poll.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_LINE_MIB = 4, MOST_WAITING = 256, CHUNK = 16384, REMINDER_MS = 5000 };

/* What the sender of the current request has been told. */
typedef struct {
    int step;
    int reminders; /* since that step */
    gint64 sent_at;
} Progress;

struct JsonRpc {
    int input;
    FILE *output;
    Deadline stop;
    GThread *thread;
    atomic_bool is_stopping;
    atomic_bool is_cancelled; /* the current request */

    Monitor monitor; /* for the output, and all below */
    GQueue waiting;  /* of json_t */
    json_t *current;
    Progress progress;
    bool is_at_end;
};

/* With the lock held. */
static void send_message(JsonRpc *rpc, json_t *message)
{
    json_object_set_new(message, "jsonrpc", json_string("2.0"));
    json_dumpf(message, rpc->output, JSON_COMPACT);
    fputc('\n', rpc->output);
    fflush(rpc->output);
    json_decref(message);
}

/* Likewise. `request` may be NULL. */
static void send_error(JsonRpc *rpc, const json_t *request, int code, const char *message)
{
    send_message(rpc, json_pack("{sO? s{si ss}}", "id", json_object_get(request, "id"), "error",
                                "code", code, "message", message));
}

/* Likewise. `progress` is stolen. */
static void send_progress(JsonRpc *rpc, json_t *progress, const char *message)
{
    const json_t *meta = json_object_get(json_object_get(rpc->current, "params"), "_meta");
    json_t *token = json_object_get(meta, "progressToken");
    if (token)
        send_message(rpc,
                     json_pack("{ss s{sO sO ss}}", "method", "notifications/progress", "params",
                               "progressToken", token, "progress", progress, "message", message));
    json_decref(progress);
}

/* Progress must grow with each notification, so these approach the next step's number. */
static void remind_if_due(JsonRpc *rpc)
{
    MONITOR_HOLD(&rpc->monitor);
    Progress *progress = &rpc->progress;
    if (!rpc->current || rpc->is_cancelled || deadline_elapsed_ms(progress->sent_at) < REMINDER_MS)
        return;
    progress->reminders++;
    progress->sent_at = g_get_monotonic_time();
    const double fraction = progress->reminders / (progress->reminders + 1.0);
    send_progress(rpc, json_real(progress->step + fraction), "Still working");
}

static void cancel(JsonRpc *rpc, const json_t *id)
{
    if (json_equal(json_object_get(rpc->current, "id"), id))
        rpc->is_cancelled = true;
    for (GList *link = rpc->waiting.head; link; link = link->next) {
        if (json_equal(json_object_get(link->data, "id"), id)) {
            json_decref(link->data);
            g_queue_delete_link(&rpc->waiting, link);
            return;
        }
    }
}

static void take_line(JsonRpc *rpc, const GString *line)
{
    if (strspn(line->str, " \t\r") == line->len)
        return;
    g_autoptr(Arena) arena = arena_new();
    bool is_whole = line->len <= LONGEST_LINE_MIB << 20;
    json_t *message = is_whole ? json_doc_parse(arena, line->str, line->len, NULL) : NULL;
    const char *method = json_doc_text(message, "method");
    json_t *id = json_object_get(message, "id");

    MONITOR_HOLD(&rpc->monitor);
    if (!message)
        send_error(rpc, NULL, JSONRPC_PARSE_ERROR,
                   arena_printf(arena, "each line must be one JSON object, of at most %d MiB",
                                LONGEST_LINE_MIB));
    else if (g_strcmp0(method, "notifications/cancelled") == 0)
        cancel(rpc, json_object_get(json_object_get(message, "params"), "requestId"));
    else if (method ? !id : json_object_get(message, "result") || json_object_get(message, "error"))
        return; /* no other notification matters here, and nothing is asked of the client */
    else if (!method || !(json_is_string(id) || json_is_integer(id)))
        send_error(rpc, message, JSONRPC_INVALID_REQUEST,
                   "a request is an object with an id and a method");
    else if (g_str_equal(method, "ping"))
        send_message(rpc, json_pack("{sO s{}}", "id", id, "result"));
    else if (rpc->waiting.length == MOST_WAITING)
        send_error(rpc, message, JSONRPC_INVALID_REQUEST,
                   arena_printf(arena, "%d requests are waiting already", MOST_WAITING));
    else /* a copy, since this thread lets go of its own after the lock */
        g_queue_push_tail(&rpc->waiting, json_deep_copy(message));
    monitor_notify(&rpc->monitor);
}

static void *read_lines(void *context)
{
    JsonRpc *rpc = context;
    g_autoptr(GString) line = g_string_new(NULL);
    while (!rpc->is_stopping) {
        remind_if_due(rpc);
        char chunk[CHUNK];
        if (poll(&(struct pollfd){rpc->input, POLLIN, 0}, 1, DEADLINE_POLL_MS) <= 0)
            continue;
        ssize_t size = read(rpc->input, chunk, sizeof chunk);
        if (size == 0 || (size < 0 && errno != EINTR && errno != EAGAIN))
            break;
        for (ssize_t i = 0; i < size; i++) {
            if (chunk[i] == '\n') {
                take_line(rpc, line);
                g_string_truncate(line, 0);
            } else if (line->len <= LONGEST_LINE_MIB << 20) {
                g_string_append_c(line, chunk[i]);
            }
        }
    }
    take_line(rpc, line);
    MONITOR_HOLD(&rpc->monitor);
    rpc->is_at_end = true;
    monitor_notify(&rpc->monitor);
    return NULL;
}

JsonRpc *jsonrpc_start(int input, FILE *output, Deadline stop)
{
    JsonRpc *rpc = g_new0(JsonRpc, 1);
    rpc->input = input;
    rpc->output = output;
    rpc->stop = stop;
    monitor_init(&rpc->monitor);
    rpc->thread = g_thread_new("mcp", read_lines, rpc);
    return rpc;
}

void jsonrpc_stop(JsonRpc *rpc)
{
    rpc->is_stopping = true;
    g_thread_join(rpc->thread);
    while (!g_queue_is_empty(&rpc->waiting))
        json_decref(g_queue_pop_head(&rpc->waiting));
    monitor_clear(&rpc->monitor);
    g_free(rpc);
}

const json_t *jsonrpc_next(JsonRpc *rpc, Arena *arena)
{
    MONITOR_HOLD(&rpc->monitor);
    while (g_queue_is_empty(&rpc->waiting) && !rpc->is_at_end &&
           monitor_wait(&rpc->monitor, rpc->stop))
        continue;
    rpc->current = deadline_check(rpc->stop, NULL) ? g_queue_pop_head(&rpc->waiting) : NULL;
    rpc->progress = (Progress){.sent_at = g_get_monotonic_time()};
    return rpc->current ? json_doc_adopt(arena, rpc->current) : NULL;
}

static bool must_stop(void *context)
{
    JsonRpc *rpc = context;
    return rpc->is_cancelled || !deadline_check(rpc->stop, NULL);
}

Deadline jsonrpc_deadline(JsonRpc *rpc)
{
    return (Deadline){rpc->stop.at, must_stop, rpc};
}

bool jsonrpc_answer(JsonRpc *rpc, json_t *result)
{
    MONITOR_HOLD(&rpc->monitor);
    bool is_wanted = !atomic_exchange(&rpc->is_cancelled, false);
    if (is_wanted)
        send_message(
            rpc, json_pack("{sO sO}", "id", json_object_get(rpc->current, "id"), "result", result));
    json_decref(result);
    rpc->current = NULL;
    return is_wanted;
}

void jsonrpc_refuse(JsonRpc *rpc, int code, const char *message, json_t *data)
{
    MONITOR_HOLD(&rpc->monitor);
    if (!atomic_exchange(&rpc->is_cancelled, false))
        send_message(rpc, json_pack("{sO s{si ss sO*}}", "id", json_object_get(rpc->current, "id"),
                                    "error", "code", code, "message", message, "data", data));
    json_decref(data);
    rpc->current = NULL;
}

void jsonrpc_send_progress(JsonRpc *rpc, int progress, const char *message)
{
    MONITOR_HOLD(&rpc->monitor);
    rpc->progress = (Progress){.step = progress, .sent_at = g_get_monotonic_time()};
    send_progress(rpc, json_integer(progress), message);
}
