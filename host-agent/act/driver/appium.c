#include "driver/appium.h"

#include "base/fault.h"
#include "base/retry.h"
#include "driver/appium_reply.h"
#include "driver/keep_alive.h"
#include "http/url.h"

#define NEW_SESSION "/session"

enum {
    OPEN_TIMEOUT_MS = 600 * 1000, /* a first session builds and installs the driver's own apps */
    COMMAND_TIMEOUT_MS = 120 * 1000,
    BRIEF_TIMEOUT_MS = 10 * 1000,
    REPLY_LIMIT = 64 << 20,
    LONGEST_ASKED_WAIT_MS = 30 * 1000,
    MOST_REDIRECTS = 30,
};

struct Appium {
    const char *url;
    const char *shown_url;
    const ScreenSecret *secrets;
    Deadline stop;
    HttpClient *http;
    const char *session;   /* "/session/ID"; NULL while there is none */
    KeepAlive *keep_alive; /* likewise */
    const json_t *capabilities;
    guint action_count;
    gint64 asked_wait_ms; /* by the last reply, as retry_wait takes it */
};

typedef struct {
    const char *method;
    const char *path;
    const json_t *body;
    bool is_action;
    Deadline deadline;
} Command;

Appium *appium_new(Arena *arena, const char *url, const ScreenSecret *secrets, Deadline stop)
{
    Appium *appium = ARENA_NEW(arena, Appium, 1);
    *appium = (Appium){
        .url = url,
        .shown_url = url_for_display(arena, url),
        .secrets = secrets,
        .stop = stop,
        .http = arena_adopt(arena, http_client_new(), (GDestroyNotify)http_client_free),
    };
    return appium;
}

static bool is_redirect(const HttpReply *reply)
{
    return reply->status / 100 == 3 && http_reply_header(reply, "location");
}

/* A device cloud answers a new session with "See Other" until the session has started. No other
 * command that has a body may become a GET, since that would pass for its success. */
static bool may_follow(const Command *command, const HttpReply *reply)
{
    if (g_str_equal(command->method, "GET"))
        return true;
    return g_str_equal(command->path, NEW_SESSION) &&
           (reply->status == 302 || reply->status == 303);
}

static const HttpReply *send_request(Appium *appium, Arena *arena, const HttpRequest *request,
                                     Deadline deadline, GError **error)
{
    g_autoptr(GError) cause = NULL;
    keep_alive_begin_command(appium->keep_alive);
    const HttpReply *reply = http_send(appium->http, arena, request, deadline, &cause);
    keep_alive_end_command(appium->keep_alive);
    if (reply)
        return reply;
    if (fault_is(cause, FAULT_CANCELLED) || fault_is(cause, FAULT_RESOURCE_EXHAUSTED))
        return FAULT_NULL(error, cause->code, "%s", cause->message);
    g_set_error(error, fault_quark(), FAULT_UNKNOWN, "no answer from Appium at %s (%s)",
                appium->shown_url, cause->message);
    fault_set_reason(error, APPIUM_NO_ANSWER);
    return NULL;
}

static const HttpReply *send_command(Appium *appium, Arena *arena, const Command *command,
                                     GError **error)
{
    /* On every command, since a screen can echo a secret that was typed earlier. */
    const char *const sensitive[] = {"X-Appium-Is-Sensitive: true", NULL};
    HttpRequest request = {
        .method = command->method,
        .url = url_join(arena, appium->url, command->path),
        .headers = appium->secrets && appium->secrets->text ? sensitive : NULL,
        .json = command->body ? json_doc_dump(arena, command->body) : NULL,
        .reply_limit = REPLY_LIMIT,
        .at_most_once = command->is_action,
    };
    for (int redirects = 0;; redirects++) {
        const HttpReply *reply = send_request(appium, arena, &request, command->deadline, error);
        if (!reply || !is_redirect(reply))
            return reply;
        const char *location = http_reply_header(reply, "location");
        const char *next = url_redirect(arena, appium->url, request.url, location);
        if (!next || !may_follow(command, reply) || redirects == MOST_REDIRECTS)
            return FAULT_NULL(error, FAULT_UNIMPLEMENTED,
                              "%s answered HTTP %ld, a redirect to %s that cannot be followed",
                              appium->shown_url, reply->status,
                              next ? url_origin(arena, next) : "an insecure or invalid address");
        request.method = "GET";
        request.url = next;
        request.json = NULL;
    }
}

static json_t *transmit(Appium *appium, Arena *arena, const Command *command, GError **error)
{
    const HttpReply *reply = send_command(appium, arena, command, error);
    if (!reply)
        return NULL;
    appium->asked_wait_ms = http_reply_wait_ms(reply, LONGEST_ASKED_WAIT_MS);
    return appium_reply_parse(arena, reply, appium->url, appium->secrets, error);
}

static json_t *transmit_with_retries(Appium *appium, Arena *arena, const Command *command,
                                     GError **error)
{
    Retry retry = {.first_ms = 100, .longest_ms = 1000, .limit = 4};
    for (;;) {
        g_autoptr(GError) cause = NULL;
        json_t *value = transmit(appium, arena, command, &cause);
        if (value)
            return value;
        if (fault_is(cause, FAULT_UNKNOWN))
            cause->code = FAULT_UNAVAILABLE;
        const bool is_busy = fault_has_reason(cause, APPIUM_BUSY);
        const gint64 wait_ms = is_busy ? appium->asked_wait_ms : RETRY_BY_POLICY;
        if (!fault_is(cause, FAULT_UNAVAILABLE) ||
            !retry_wait(&retry, command->deadline, wait_ms)) {
            if (deadline_check(appium->stop, error))
                fault_pass(error, &cause);
            return NULL;
        }
    }
}

static Command session_command(const Appium *appium, Arena *arena, const char *path, json_t *body)
{
    return (Command){
        .method = body ? "POST" : "GET",
        .path = arena_printf(arena, "%s%s", appium->session, path),
        .body = json_doc_adopt(arena, body),
        .deadline = deadline_within(appium->stop, COMMAND_TIMEOUT_MS),
    };
}

json_t *appium_read(Appium *appium, Arena *arena, const char *path, json_t *body, GError **error)
{
    Command command = session_command(appium, arena, path, body);
    return transmit_with_retries(appium, arena, &command, error);
}

json_t *appium_try_read(Appium *appium, Arena *arena, const char *path, json_t *body)
{
    Command command = session_command(appium, arena, path, body);
    return transmit(appium, arena, &command, NULL);
}

json_t *appium_act(Appium *appium, Arena *arena, const char *path, json_t *body, GError **error)
{
    Command command = session_command(appium, arena, path, body);
    command.is_action = true;
    appium->action_count++;
    return transmit(appium, arena, &command, error);
}

void appium_set_stop(Appium *appium, Deadline stop)
{
    appium->stop = stop;
}

guint appium_action_count(const Appium *appium)
{
    return appium->action_count;
}

json_t *appium_script(const char *script, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    json_t *list = json_vpack_ex(NULL, 0, format, arguments);
    va_end(arguments);
    return json_pack("{ssso}", "script", script, "args", list);
}

json_t *appium_status(Appium *appium, Arena *arena, GError **error)
{
    Command command = {"GET", "/status",
                       .deadline = deadline_within(appium->stop, BRIEF_TIMEOUT_MS)};
    return transmit(appium, arena, &command, error);
}

/* Appium makes the session even if we hang up, and it would hold the device until it expires. So a
 * stop waits a little for the session's id, in order to end it. */
typedef struct {
    Deadline stop;
    Deadline grace;
} DelayedStop;

static bool grace_is_over(void *context)
{
    DelayedStop *delayed = context;
    if (!deadline_check(delayed->stop, NULL))
        delayed->grace = deadline_within(delayed->grace, BRIEF_TIMEOUT_MS);
    return !deadline_check(delayed->grace, NULL);
}

static const json_t *request_session(Appium *appium, Arena *arena, const json_t *body,
                                     GError **error)
{
    DelayedStop delayed = {appium->stop, DEADLINE_NEVER};
    Deadline deadline =
        deadline_within((Deadline){G_MAXINT64, grace_is_over, &delayed}, OPEN_TIMEOUT_MS);
    return transmit(appium, arena, &(Command){"POST", NEW_SESSION, body, true, deadline}, error);
}

/* Only a refusal is repeated. After a lost reply there may be a session already. */
static const json_t *queue_for_session(Appium *appium, Arena *arena, const SessionRequest *request,
                                       GError **error)
{
    Retry retry = {.first_ms = 1000, .longest_ms = 15000};
    const Deadline patience = deadline_within(appium->stop, request->wait_seconds * 1000);
    for (;;) {
        g_autoptr(GError) cause = NULL;
        const json_t *value = request_session(appium, arena, request->body, &cause);
        if (value)
            return value;
        const bool is_busy = fault_has_reason(cause, APPIUM_BUSY);
        if (is_busy && retry.count == 0 && request->wait_seconds > 0)
            g_message("waiting for a free device: %s", cause->message);
        if (!is_busy || !retry_wait(&retry, patience, appium->asked_wait_ms)) {
            if (deadline_check(appium->stop, error))
                fault_pass(error, &cause);
            return NULL;
        }
    }
}

bool appium_open(Appium *appium, Arena *arena, const SessionRequest *request, GError **error)
{
    const json_t *value = queue_for_session(appium, arena, request, error);
    if (!value)
        return false;
    const char *id = json_doc_text(value, "sessionId");
    if (!id)
        return FAULT(error, FAULT_UNIMPLEMENTED, "%s gave no session id", appium->shown_url);
    appium->session = arena_printf(arena, "/session/%s", url_escape(arena, id));
    appium->capabilities = json_object_get(value, "capabilities");

    /* Every driver answers this one by itself, with nothing sent to the device. */
    const char *path = arena_printf(arena, "%s/timeouts", appium->session);
    appium->keep_alive = keep_alive_start(url_join(arena, appium->url, path),
                                          request->keep_alive_ms, request->idle_seconds * 1000);
    return true;
}

const json_t *appium_capabilities(const Appium *appium)
{
    return appium->capabilities;
}

void appium_close(Appium *appium)
{
    if (!appium->session)
        return;
    g_clear_pointer(&appium->keep_alive, keep_alive_stop);
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    Command command = {"DELETE", g_steal_pointer(&appium->session),
                       .deadline = deadline_within(DEADLINE_NEVER, BRIEF_TIMEOUT_MS)};
    if (!transmit(appium, arena, &command, &error) && !fault_is(error, FAULT_FAILED_PRECONDITION))
        g_warning("could not end the Appium session: %s", error->message);
}
