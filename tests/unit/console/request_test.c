#include "check/check.h"
#include "request/frame.h"
#include "request/route.h"
#include "request/session.h"

#define CALL_PATH "/api/whytap.v1.TaskService/GetTask"

static const RequestHead page = {.method = "GET", .path = "/tasks/a.b:c", .host = "127.0.0.1:8080"};
static const RequestHead call = {
    .method = "POST",
    .path = CALL_PATH,
    .host = "localhost:8080",
    .origin = "http://localhost:8080",
    .content_type = "application/grpc-web+proto",
    .content_length = "5",
};

/* The status with which `head` is refused once `member` is changed, or 0 if it is not. */
#define REFUSAL(head, member, value)                      \
    ({                                                    \
        RequestHead changed = head;                       \
        changed.member = value;                           \
        route_request(&changed, "a.test, B.test").status; \
    })

TEST(a_path_names_a_call_a_file_or_the_page)
{
    Route route = route_request(&call, NULL);
    assert_int_equal(route.kind, ROUTE_CALL);
    assert_text(route.name, "/whytap.v1.TaskService/GetTask");
    assert_int_equal(route_request(&page, NULL).kind, ROUTE_PAGE);

    route = route_request(&(RequestHead){"HEAD", "/assets/console.js", .host = "[::1]"}, NULL);
    assert_int_equal(route.kind, ROUTE_ASSET);
    assert_text(route.name, "console.js");

    const char *const wrong[] = {"",         "*",           "/api/",        "/api/Service/Method",
                                 "/api/a.b", CALL_PATH "/", CALL_PATH "\n", "/api/a.\xff/c"};
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++)
        assert_int_equal(REFUSAL(call, path, wrong[i]), 404);
    assert_int_equal(REFUSAL(call, method, "GET"), 405);
    assert_int_equal(REFUSAL(call, method, "OPTIONS"), 405);
    assert_int_equal(REFUSAL(page, method, "POST"), 405);
}

TEST(only_addresses_localhost_and_listed_names_are_served)
{
    const char *const ours[] = {"10.0.0.7", "[fe80::1]:80", "LocalHost:1", "a.test", "b.TEST:443"};
    for (size_t i = 0; i < G_N_ELEMENTS(ours); i++)
        assert_int_equal(REFUSAL(page, host, ours[i]), 0);
    const char *const others[] = {NULL,          "",         "c.test",   "127.0.0.1.c.test",
                                  "localhost.c", "x.a.test", "a.test:x", "a.test, B.test"};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        assert_int_equal(REFUSAL(page, host, others[i]), 421);
        assert_int_equal(REFUSAL(call, host, others[i]), 421);
    }
    assert_int_equal(route_request(&(RequestHead){"GET", "/healthz", .host = "c.test"}, NULL).kind,
                     ROUTE_HEALTH);

    assert_ok(route_check_hostnames("a.test, b", error));
    assert_fault(route_check_hostnames("https://a.test", error), FAULT_INVALID_ARGUMENT, "scheme");
}

TEST(only_the_consoles_own_page_may_post)
{
    const char *const origins[] = {"http://localhost:8081", "http://localhost:8080.c.test", "null"};
    for (size_t i = 0; i < G_N_ELEMENTS(origins); i++)
        assert_int_equal(REFUSAL(call, origin, origins[i]), 403);
    assert_int_equal(REFUSAL(call, fetch_site, "same-site"), 403);
    assert_int_equal(REFUSAL(call, fetch_site, "cross-site"), 403);
    assert_int_equal(REFUSAL(call, content_type, "text/plain"), 415);
    assert_int_equal(REFUSAL(call, content_type, NULL), 415);
    assert_int_equal(REFUSAL(call, origin, NULL), 0);

    /* Behind a proxy that changes the Host, the browser's own word counts. */
    RequestHead proxied = call;
    proxied.origin = "https://console.test";
    assert_int_equal(REFUSAL(proxied, fetch_site, "same-origin"), 0);
}

TEST(a_body_is_refused_by_its_declared_length)
{
    assert_int_equal(REFUSAL(call, content_length, "4194304"), 0);
    const char *const lengths[] = {"4194305", "18446744073709551621", "-1"};
    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++)
        assert_int_equal(REFUSAL(call, content_length, lengths[i]), 413);
}

TEST(a_body_is_exactly_one_plain_frame)
{
    GString *body = arena_string(arena);
    frame_append_message(body, (FramePayload){"a\0c", 3});
    assert_memory_equal(body->str, "\0\0\0\0\3a\0c", 8);
    FramePayload message;
    assert_ok(frame_read_message(&message, body->str, body->len, error));
    assert_int_equal(message.size, 3);
    assert_ptr_equal(message.bytes, body->str + 5);

    for (size_t size = 0; size < body->len; size++)
        assert_fault(frame_read_message(&message, body->str, size, error), FAULT_INVALID_ARGUMENT,
                     "one gRPC-Web message");
    assert_false(frame_read_message(&message, "\0\0\0\0\0x", 6, NULL));
    assert_false(frame_read_message(&message, "\1\0\0\0\0", 5, NULL));
}

TEST(a_status_cannot_add_a_trailer)
{
    g_autoptr(GError) fault = g_error_new(fault_quark(), FAULT_NOT_FOUND, "é\r\ngrpc-status: 0");
    GString *frame = arena_string(arena);
    frame_append_status(frame, fault);
    assert_int_equal((guchar)frame->str[0], 0x80);
    assert_int_equal(frame->str[4], frame->len - 5);
    assert_text(frame->str + 5,
                "grpc-status: 5\r\ngrpc-message: %C3%A9%0D%0Agrpc-status%3A%200\r\n");
}

TEST(a_session_opens_only_with_both_of_its_halves)
{
    Session one = session_seal(arena, "whytap_secret"), two = session_seal(arena, "whytap_secret");
    assert_text(session_open(arena, one, error), "whytap_secret");
    assert_string_not_equal(one.cookie, two.cookie);

    const Session broken[] = {
        {one.cookie, two.key}, {one.cookie, NULL},
        {NULL, one.key},       {"", one.key},
        {one.cookie, "AA"},    {one.cookie + 4, one.key},
        {"\xff", one.key},     session_seal(arena, "no\r\ntoken"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(broken); i++)
        assert_fault(session_open(arena, broken[i], error), FAULT_UNAUTHENTICATED, "not signed in");
}

TEST(each_port_has_its_own_cookie)
{
    assert_text(session_cookie_name(arena, "127.0.0.1:8080"), "whytap-8080");
    assert_text(session_cookie_name(arena, "[::1]"), "whytap");
    assert_text(session_cookie_name(arena, "a.test"), "whytap");
}

TEST(a_credential_is_trimmed_and_never_quoted)
{
    const char *body = "{\"token\": \" abc\\n\"}";
    assert_text(session_read_credential(arena, body, strlen(body), "token", error), "abc");
    const char *const wrong[] = {"", "{\"token\": secret}", "{\"token\": 1}", "[\"token\"]"};
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++) {
        g_autoptr(GError) fault = NULL;
        assert_null(session_read_credential(arena, wrong[i], strlen(wrong[i]), "token", &fault));
        assert_text(fault->message, "no token was given");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_names_a_call_a_file_or_the_page),
        cmocka_unit_test(only_addresses_localhost_and_listed_names_are_served),
        cmocka_unit_test(only_the_consoles_own_page_may_post),
        cmocka_unit_test(a_body_is_refused_by_its_declared_length),
        cmocka_unit_test(a_body_is_exactly_one_plain_frame),
        cmocka_unit_test(a_status_cannot_add_a_trailer),
        cmocka_unit_test(a_session_opens_only_with_both_of_its_halves),
        cmocka_unit_test(each_port_has_its_own_cookie),
        cmocka_unit_test(a_credential_is_trimmed_and_never_quoted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
