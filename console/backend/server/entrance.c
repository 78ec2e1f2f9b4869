/* Signing in and out. Only the cloud knows whether a token is good. */
#include "base/fault.h"
#include "message/message.h"
#include "request/session.h"
#include "server/visit.h"
#include "whytap/v1/insight_service.pb-c.h"

#include <sodium.h>
#include <string.h>

enum { SESSION_SECONDS = 14 * 24 * 60 * 60, CHECK_TIMEOUT_MS = 15000 };

static const char *cookie_name(const Visit *visit)
{
    return session_cookie_name(visit->arena, visit_header(visit, "Host"));
}

const char *entrance_token(const Visit *visit, GError **error)
{
    Session session = {
        MHD_lookup_connection_value(visit->connection, MHD_COOKIE_KIND, cookie_name(visit)),
        visit_header(visit, "Whytap-Session-Key"),
    };
    return session_open(visit->arena, session, error);
}

static enum MHD_Result send_session(const Visit *visit, Session session, int seconds)
{
    /* The origin tells of TLS that a proxy has ended. */
    const char *origin = visit_header(visit, "Origin");
    bool is_secure =
        visit->setup->listen->uses_tls || (origin && g_str_has_prefix(origin, "https:"));
    struct MHD_Response *response =
        reply_new(arena_printf(visit->arena, "{\"key\":\"%s\"}\n", session.key));
    MHD_add_response_header(
        response, "Set-Cookie",
        arena_printf(visit->arena, "%s=%s; Path=/; Max-Age=%d; HttpOnly; SameSite=Strict%s",
                     cookie_name(visit), session.cookie, seconds, is_secure ? "; Secure" : ""));
    return reply_send(visit, MHD_HTTP_OK, "application/json", response);
}

static bool check_token(Visit *visit, const char *token, GError **error)
{
    if (!session_check_token(token, error)) {
        g_prefix_error(error, "a token ");
        return false;
    }
    return rpc_client_call(relay_client(visit, token), visit->arena,
                           "/whytap.v1.InsightService/GetCaller",
                           message_new(visit->arena, &pb__get_caller_request__descriptor),
                           &pb__get_caller_response__descriptor,
                           deadline_within(relay_patience(visit), CHECK_TIMEOUT_MS), error);
}

static enum MHD_Result turn_away(const Visit *visit, const GError *error)
{
    if (fault_is(error, FAULT_INVALID_ARGUMENT))
        return reply_text(visit, MHD_HTTP_BAD_REQUEST, error->message);
    if (fault_is(error, FAULT_UNAUTHENTICATED))
        return reply_text(visit, MHD_HTTP_UNAUTHORIZED, error->message);
    g_warning("cannot check a token at %s: %s", visit->setup->cloud->address, error->message);
    return reply_text(visit, MHD_HTTP_BAD_GATEWAY,
                      "cloud-service did not answer; the Console's log says why");
}

static const char *read_credential(const Visit *visit, const char *key, GError **error)
{
    return session_read_credential(visit->arena, visit->body->str, visit->body->len, key, error);
}

enum MHD_Result entrance_sign_in(Visit *visit)
{
    g_autoptr(GError) error = NULL;
    const char *token = read_credential(visit, "token", &error);
    if (!token || !check_token(visit, token, &error))
        return turn_away(visit, error);
    return send_session(visit, session_seal(visit->arena, token), SESSION_SECONDS);
}

static bool spend(ConsoleLink *link, const char *code, GError **error)
{
    bool is_right = link && strlen(code) == strlen(link->code) &&
                    !sodium_memcmp(code, link->code, strlen(code));
    return (is_right && !atomic_flag_test_and_set(&link->is_spent)) ||
           FAULT(error, FAULT_UNAUTHENTICATED,
                 "that link has been used, or is not this Console's; sign in with a token");
}

enum MHD_Result entrance_use_link(Visit *visit)
{
    g_autoptr(GError) error = NULL;
    ConsoleLink *link = visit->setup->link;
    const char *code = read_credential(visit, "code", &error);
    if (!code || !spend(link, code, &error))
        return turn_away(visit, error);
    return send_session(visit, session_seal(visit->arena, link->token), SESSION_SECONDS);
}

enum MHD_Result entrance_sign_out(Visit *visit)
{
    return send_session(visit, (Session){"", ""}, 0);
}
