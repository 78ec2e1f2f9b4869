/* A request to the Console: a line for each part of its head and its session, and then its body. */
#include "fuzz.h"
#include "request/frame.h"
#include "request/route.h"
#include "request/session.h"

#include <string.h>

/* An empty line is a header that was not sent. */
static const char *take_line(Arena *arena, FramePayload *rest)
{
    const char *end = rest->size > 0 ? memchr(rest->bytes, '\n', rest->size) : NULL;
    if (!end)
        return NULL;
    const char *line = arena_copy(arena, rest->bytes, (size_t)(end - rest->bytes));
    *rest = (FramePayload){end + 1, rest->size - (size_t)(end + 1 - rest->bytes)};
    return *line ? line : NULL;
}

static void check_route(Arena *arena, const RequestHead *head)
{
    const Route route = route_request(head, "console.example.com");
    g_assert((route.kind == ROUTE_REFUSED) == (route.status >= 400));
    if (route.kind == ROUTE_REFUSED || route.kind == ROUTE_HEALTH)
        return;
    g_assert(g_str_is_ascii(head->host) && g_str_is_ascii(session_cookie_name(arena, head->host)));
    if (route.body_limit > 0)
        g_assert(g_str_equal(head->method, "POST") &&
                 (!head->fetch_site || g_str_equal(head->fetch_site, "same-origin")));
    if (route.kind == ROUTE_CALL)
        g_assert(!route.name[strspn(route.name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_./")]);
}

static void check_body(Arena *arena, FramePayload body)
{
    FramePayload message;
    if (frame_read_message(&message, body.bytes, body.size, NULL)) {
        GString *again = arena_string(arena);
        frame_append_message(again, message);
        g_assert_cmpmem(again->str, again->len, body.bytes, body.size);
    }
    const char *token = session_read_credential(arena, body.bytes, body.size, "token", NULL);
    if (token && session_check_token(token, NULL))
        g_assert_cmpstr(session_open(arena, session_seal(arena, token), NULL), ==, token);
}

FUZZ()
{
    FramePayload rest = {bytes, size};
    RequestHead head;
    Session session;
    const char **lines[] = {
        &head.method,       &head.path,           &head.host,      &head.origin, &head.fetch_site,
        &head.content_type, &head.content_length, &session.cookie, &session.key,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        *lines[i] = take_line(arena, &rest);
    if (head.method && head.path)
        check_route(arena, &head);
    g_assert(!session_open(arena, session, NULL));
    check_body(arena, rest);
}
