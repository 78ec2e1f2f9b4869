#include "server/sign_in.h"

#include "base/fault.h"
#include "message/message.h"
#include "request/session.h"
#include "server/reply.h"
#include "whytap/v1/insight_service.pb-c.h"

#include <sodium.h>
#include <string.h>

enum { SESSION_SECONDS = 14 * 24 * 60 * 60, CHECK_TIMEOUT_MS = 15000 };

static const char *cookie_name(const HttpExchange *exchange)
{
    return session_cookie_name(exchange->arena, exchange_header(exchange, "Host"));
}

const char *sign_in_token(const HttpExchange *exchange, GError **error)
{
    Session session = {
        MHD_lookup_connection_value(exchange->connection, MHD_COOKIE_KIND, cookie_name(exchange)),
        exchange_header(exchange, "Whytap-Session-Key"),
    };
    return session_open(exchange->arena, session, error);
}

static enum MHD_Result send_session(const HttpExchange *exchange, Session session, int seconds)
{
    /* Behind a proxy that terminates TLS, only the origin shows that the browser uses HTTPS. */
    const char *origin = exchange_header(exchange, "Origin");
    bool is_secure =
        exchange->setup->listen->uses_tls || (origin && g_str_has_prefix(origin, "https:"));
    struct MHD_Response *response =
        reply_new(arena_printf(exchange->arena, "{\"key\":\"%s\"}\n", session.key));
    MHD_add_response_header(
        response, "Set-Cookie",
        arena_printf(exchange->arena, "%s=%s; Path=/; Max-Age=%d; HttpOnly; SameSite=Strict%s",
                     cookie_name(exchange), session.cookie, seconds, is_secure ? "; Secure" : ""));
    return reply_send(exchange, MHD_HTTP_OK, "application/json", response);
}

static bool check_token(HttpExchange *exchange, const char *token, GError **error)
{
    if (!session_check_token(token, error)) {
        g_prefix_error(error, "a token ");
        return false;
    }
    return rpc_client_call(exchange_cloud(exchange, token), exchange->arena,
                           "/whytap.v1.InsightService/GetCaller",
                           message_new(exchange->arena, &pb__get_caller_request__descriptor),
                           &pb__get_caller_response__descriptor,
                           deadline_within(exchange_deadline(exchange), CHECK_TIMEOUT_MS), error);
}

static enum MHD_Result reply_error(const HttpExchange *exchange, const GError *error)
{
    if (fault_is(error, FAULT_INVALID_ARGUMENT))
        return reply_text(exchange, MHD_HTTP_BAD_REQUEST, error->message);
    if (fault_is(error, FAULT_UNAUTHENTICATED))
        return reply_text(exchange, MHD_HTTP_UNAUTHORIZED, error->message);
    g_warning("cannot check a token at %s: %s", exchange->setup->cloud->address, error->message);
    return reply_text(exchange, MHD_HTTP_BAD_GATEWAY,
                      "cloud-service did not answer; the Console's log says why");
}

static const char *read_credential(const HttpExchange *exchange, const char *key, GError **error)
{
    return session_read_credential(exchange->arena, exchange->body->str, exchange->body->len, key,
                                   error);
}

enum MHD_Result sign_in_with_token(HttpExchange *exchange)
{
    g_autoptr(GError) error = NULL;
    const char *token = read_credential(exchange, "token", &error);
    if (!token || !check_token(exchange, token, &error))
        return reply_error(exchange, error);
    return send_session(exchange, session_seal(exchange->arena, token), SESSION_SECONDS);
}

static bool redeem_link(ConsoleLink *link, const char *code, GError **error)
{
    bool is_right = link && strlen(code) == strlen(link->code) &&
                    !sodium_memcmp(code, link->code, strlen(code));
    if (is_right && !atomic_flag_test_and_set(&link->is_used))
        return true;
    return FAULT(error, FAULT_UNAUTHENTICATED,
                 "that link has been used, or is not this Console's; sign in with a token");
}

enum MHD_Result sign_in_with_link(HttpExchange *exchange)
{
    g_autoptr(GError) error = NULL;
    ConsoleLink *link = exchange->setup->link;
    const char *code = read_credential(exchange, "code", &error);
    if (!code || !redeem_link(link, code, &error))
        return reply_error(exchange, error);
    return send_session(exchange, session_seal(exchange->arena, link->token), SESSION_SECONDS);
}

enum MHD_Result sign_out(HttpExchange *exchange)
{
    return send_session(exchange, (Session){"", ""}, 0);
}
