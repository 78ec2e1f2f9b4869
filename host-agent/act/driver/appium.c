#include "driver/appium.h"

#include "base/fault.h"
#include "base/retry.h"
#include "base/text.h"
#include "http/http.h"
#include "http/url.h"
#include "screen/secret.h"

#include <string.h>

enum {
    OPEN_TIMEOUT_MS = 600 * 1000, /* a first session builds and installs the driver's own apps */
    COMMAND_TIMEOUT_MS = 120 * 1000,
    BRIEF_TIMEOUT_MS = 10 * 1000,
    REPLY_LIMIT = 64 << 20,
    LONGEST_MESSAGE = 400,
};

struct Appium {
    const char *url;
    const char *shown_url;
    const ScreenSecret *secrets;
    Deadline stop;
    HttpClient *http;
    const char *session; /* "/session/ID"; NULL while there is none */
    guint action_count;
};

typedef struct {
    const char *method;
    const char *path;
    const json_t *body;
    bool is_action;
    Deadline deadline;
} Command;

/* Keyed by WebDriver's `error` field, since one HTTP status covers several errors. */
static const struct {
    const char *name;
    Fault code;
} error_codes[] = {
    {"invalid session id", FAULT_FAILED_PRECONDITION},
    {"invalid argument", FAULT_INVALID_ARGUMENT},
    {"move target out of bounds", FAULT_INVALID_ARGUMENT},
    {"no such alert", FAULT_NOT_FOUND},
    {"no such element", FAULT_NOT_FOUND},
    {"no such window", FAULT_NOT_FOUND},
    {"script timeout", FAULT_UNKNOWN},
    {"timeout", FAULT_UNKNOWN},
    {"unexpected alert open", FAULT_ABORTED},
    {"unknown command", FAULT_UNIMPLEMENTED},
    {"unknown method", FAULT_UNIMPLEMENTED},
    {"unsupported operation", FAULT_UNIMPLEMENTED},
};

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

/* The first line of a server's message. Secrets are masked before it is shortened, so that no part
 * of one is left. */
static const char *safe_message(const Appium *appium, Arena *arena, const char *message)
{
    const char *masked = secret_mask(arena, appium->secrets, message ? message : "");
    masked = url_hide_credentials(arena, appium->url, masked);
    return text_shorten(arena, arena_copy(arena, masked, strcspn(masked, "\n")), LONGEST_MESSAGE,
                        "…");
}

static void set_command_error(const Appium *appium, Arena *arena, const json_t *value,
                              GError **error)
{
    const char *name = json_doc_text(value, "error");
    const char *message = safe_message(appium, arena, json_doc_text(value, "message"));
    Fault code = FAULT_UNAVAILABLE;
    for (size_t i = 0; i < G_N_ELEMENTS(error_codes); i++) {
        if (g_str_equal(name, error_codes[i].name))
            code = error_codes[i].code;
    }
    /* Appium forwards a command to the device, and that reply can be lost too. It gives no error
     * code for this, only a message. */
    if (code == FAULT_UNAVAILABLE &&
        g_regex_match_simple("proxy|socket|ECONN|EPIPE|time(d )?out|disconnected", message,
                             G_REGEX_CASELESS, 0))
        code = FAULT_UNKNOWN;
    if (code == FAULT_FAILED_PRECONDITION)
        message = "Appium has ended the session: it was idle for longer than newCommandTimeout or "
                  "a device cloud allows, or the browser or the driver died";
    g_set_error_literal(error, fault_quark(), code,
                        *message ? message : safe_message(appium, arena, name));
}

static json_t *parse_reply(const Appium *appium, Arena *arena, const HttpReply *reply,
                           GError **error)
{
    const json_t *root = json_doc_parse(arena, reply->body->str, reply->body->len, NULL);
    json_t *value = json_object_get(root, "value");
    if (value && reply->status < 300)
        return value;
    if (reply->status == 401 || reply->status == 403)
        return FAULT_NULL(error, FAULT_PERMISSION_DENIED,
                          "Appium at %s answered HTTP %ld; check the user and key in WHYTAP_APPIUM",
                          appium->shown_url, reply->status);
    if (!json_doc_text(value, "error"))
        return FAULT_NULL(error, reply->status < 500 ? FAULT_UNIMPLEMENTED : FAULT_UNKNOWN,
                          "%s answered HTTP %ld, and not as Appium does", appium->shown_url,
                          reply->status);
    set_command_error(appium, arena, value, error);
    return NULL;
}

static json_t *transmit(Appium *appium, Arena *arena, const Command *command, GError **error)
{
    /* On every command, since a screen can echo a secret that was typed earlier. */
    const char *const sensitive[] = {"X-Appium-Is-Sensitive: true", NULL};
    const HttpRequest request = {
        .method = command->method,
        .url = url_join(arena, appium->url, command->path),
        .headers = appium->secrets && appium->secrets->text ? sensitive : NULL,
        .json = command->body ? json_doc_dump(arena, command->body) : NULL,
        .reply_limit = REPLY_LIMIT,
        .at_most_once = command->is_action,
    };
    g_autoptr(GError) cause = NULL;
    const HttpReply *reply = http_send(appium->http, arena, &request, command->deadline, &cause);
    if (reply)
        return parse_reply(appium, arena, reply, error);
    if (fault_is(cause, FAULT_CANCELLED) || fault_is(cause, FAULT_RESOURCE_EXHAUSTED))
        return FAULT_NULL(error, cause->code, "%s", cause->message);
    g_set_error(error, fault_quark(), FAULT_UNKNOWN, "no answer from Appium at %s (%s)",
                appium->shown_url, cause->message);
    fault_set_reason(error, APPIUM_NO_ANSWER);
    return NULL;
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
        if (!fault_is(cause, FAULT_UNAVAILABLE) ||
            !retry_wait(&retry, command->deadline, RETRY_BY_POLICY)) {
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

json_t *appium_act(Appium *appium, Arena *arena, const char *path, json_t *body, GError **error)
{
    Command command = session_command(appium, arena, path, body);
    command.is_action = true;
    appium->action_count++;
    return transmit(appium, arena, &command, error);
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

bool appium_open(Appium *appium, Arena *arena, const json_t *request, GError **error)
{
    DelayedStop delayed = {appium->stop, DEADLINE_NEVER};
    Deadline deadline =
        deadline_within((Deadline){G_MAXINT64, grace_is_over, &delayed}, OPEN_TIMEOUT_MS);
    const json_t *value =
        transmit(appium, arena, &(Command){"POST", "/session", request, true, deadline}, error);
    if (!value)
        return false;
    const char *id = json_doc_text(value, "sessionId");
    if (!id)
        return FAULT(error, FAULT_UNIMPLEMENTED, "%s gave no session id", appium->shown_url);
    appium->session = arena_printf(arena, "/session/%s", url_escape(arena, id));
    return true;
}

void appium_close(Appium *appium)
{
    if (!appium->session)
        return;
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    Command command = {"DELETE", g_steal_pointer(&appium->session),
                       .deadline = deadline_within(DEADLINE_NEVER, BRIEF_TIMEOUT_MS)};
    if (!transmit(appium, arena, &command, &error) && !fault_is(error, FAULT_FAILED_PRECONDITION))
        g_warning("could not end the Appium session: %s", error->message);
}
