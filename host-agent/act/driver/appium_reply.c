#include "driver/appium_reply.h"

#include "base/fault.h"
#include "base/text.h"
#include "driver/appium.h"
#include "http/url.h"
#include "screen/secret.h"

#include <string.h>

enum {
    LONGEST_MESSAGE = 400,
    LEGACY_NO_SESSION = 6, /* a `status` of the protocol before WebDriver */
};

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

/* Appium forwards a command to the device, and that reply can be lost too. Neither it nor a device
 * cloud has an error code for these, only a message. */
#define LOST_REPLY "proxy|socket|ECONN|EPIPE|time(d )?out|disconnected"
#define NO_FREE_DEVICE                                                                       \
    "QUEUE_SIZE_EXCEEDED|ALL_PARALLELS_IN_USE|parallel tests are currently in use|CCYAbuse|" \
    "concurrency limit|devices? (is|are) (busy|in use)"

/* What a reply says went wrong. */
typedef struct {
    long http_status;
    const char *name;    /* WebDriver's, or "" */
    const char *message; /* safe to show; "" if the reply has none */
} Refusal;

/* The first line of a server's message. Secrets are masked before it is shortened, so that no part
 * of one is left. */
static const char *safe_message(Arena *arena, const char *message, const char *url,
                                const ScreenSecret *secrets)
{
    const char *masked = secret_mask(arena, secrets, message ? message : "");
    masked = url_hide_credentials(arena, url, masked);
    return text_shorten(arena, arena_copy(arena, masked, strcspn(masked, "\n")), LONGEST_MESSAGE,
                        "…");
}

static json_int_t legacy_status(const json_t *root)
{
    return json_integer_value(json_object_get(root, "status"));
}

/* A device cloud may send an error with HTTP 200. */
static bool is_success(const HttpReply *reply, const json_t *root)
{
    const json_t *value = json_object_get(root, "value");
    return value && reply->status < 300 && !json_doc_text(value, "error") &&
           legacy_status(root) == 0;
}

static const char *find_message(const json_t *root)
{
    const json_t *value = json_object_get(root, "value");
    if (json_is_string(value))
        return json_string_value(value);
    const char *message = json_doc_text(value, "message");
    return message && *message ? message : json_doc_text(value, "error");
}

static const char *find_name(const json_t *root)
{
    if (legacy_status(root) == LEGACY_NO_SESSION)
        return "invalid session id";
    const char *name = json_doc_text(json_object_get(root, "value"), "error");
    return name ? name : "";
}

static bool mentions(const Refusal *refusal, const char *pattern)
{
    return g_regex_match_simple(pattern, refusal->message, G_REGEX_CASELESS, 0);
}

static Fault classify(const Refusal *refusal)
{
    for (size_t i = 0; i < G_N_ELEMENTS(error_codes); i++) {
        if (g_str_equal(refusal->name, error_codes[i].name))
            return error_codes[i].code;
    }
    /* A gateway's own error says nothing of what the server behind it did. */
    const bool is_gateways = !*refusal->name && refusal->http_status >= 500;
    return is_gateways || mentions(refusal, LOST_REPLY) ? FAULT_UNKNOWN : FAULT_UNAVAILABLE;
}

static bool fail(const Refusal *refusal, const char *shown_url, GError **error)
{
    const long status = refusal->http_status;
    const char *separator = *refusal->message ? ": " : "";
    if (status == 401 || status == 403)
        return FAULT(error, FAULT_PERMISSION_DENIED,
                     "Appium at %s answered HTTP %ld%s%s; check the user and key in WHYTAP_APPIUM",
                     shown_url, status, separator, refusal->message);
    if (status == 429 || mentions(refusal, NO_FREE_DEVICE))
        return FAULT_BECAUSE(error, FAULT_UNAVAILABLE, APPIUM_BUSY, "%s is busy%s%s", shown_url,
                             separator, refusal->message);
    if (!*refusal->message && !*refusal->name)
        return FAULT(error, status >= 300 && status < 500 ? FAULT_UNIMPLEMENTED : FAULT_UNKNOWN,
                     "%s answered HTTP %ld, and does not seem to be Appium", shown_url, status);
    const Fault code = classify(refusal);
    if (code == FAULT_FAILED_PRECONDITION)
        return FAULT(error, code,
                     "Appium has ended the session: another client started one on the same device, "
                     "it was idle for longer than newCommandTimeout or a device cloud allows, or "
                     "the browser or the driver died");
    return FAULT(error, code, "%s", refusal->message);
}

json_t *appium_reply_parse(Arena *arena, const HttpReply *reply, const char *url,
                           const ScreenSecret *secrets, GError **error)
{
    const json_t *root = json_doc_parse(arena, reply->body->str, reply->body->len, NULL);
    if (!is_success(reply, root)) {
        const Refusal refusal = {reply->status, find_name(root),
                                 safe_message(arena, find_message(root), url, secrets)};
        fail(&refusal, url_for_display(arena, url), error);
        return NULL;
    }
    /* The protocol before WebDriver has a new session's id beside the value. */
    json_t *value = json_object_get(root, "value");
    json_t *session_id = json_object_get(root, "sessionId");
    if (json_object_get(value, "platformName") && !json_object_get(value, "sessionId"))
        json_object_set(value, "sessionId", session_id);
    return value;
}
