#include "base/stop.h"
#include "check/check.h"
#include "fakes/scripted_peer.h"
#include "http/http.h"
#include "http/url.h"

#include <curl/curlver.h>
#include <netdb.h>
#include <stdatomic.h>

static atomic_bool lookup_may_end, lookup_has_ended;

/* Stands in for the system's resolver, as one whose name server is silent. */
int getaddrinfo(const char *name G_GNUC_UNUSED, const char *service G_GNUC_UNUSED,
                const struct addrinfo *req G_GNUC_UNUSED, struct addrinfo **pai G_GNUC_UNUSED)
{
    deadline_sleep(stop_when_set(&lookup_may_end), 20000, NULL);
    lookup_has_ended = true;
    return EAI_AGAIN;
}

static HttpRequest post_to(const ScriptedPeer *peer)
{
    return (HttpRequest){
        .method = "POST", .url = scripted_peer_url(peer), .json = "{}", .reply_limit = 10};
}

TEST(the_connection_is_kept_between_requests)
{
    ScriptedPeer *peer = scripted_peer_start(arena);
    SCRIPT(peer, .body = "hello", .headers = SCRIPTED_HEADERS("X-Mixed-Case: yes"),
           .repeats = true);
    g_autoptr(HttpClient) client = http_client_new();
    HttpRequest request = post_to(peer);
    assert_ok(http_send(client, arena, &request, DEADLINE_NEVER, error));
    const HttpReply *reply = http_send(client, arena, &request, DEADLINE_NEVER, error);
    assert_ok(reply);
    assert_text(reply->body->str, "hello");
    assert_text(http_reply_header(reply, "x-mixed-case"), "yes");
    assert_int_equal(scripted_peer_request(peer, 0)->connection,
                     scripted_peer_request(peer, 1)->connection);
}

TEST(an_at_most_once_request_is_not_resent_when_its_connection_dies)
{
    ScriptedPeer *peer = scripted_peer_start(arena);
    SCRIPT(peer, .body = "ok");
    SCRIPT(peer, .conduct = SCRIPTED_DROP, .repeats = true);
    g_autoptr(HttpClient) client = http_client_new();
    HttpRequest request = post_to(peer);
    assert_ok(http_send(client, arena, &request, DEADLINE_NEVER, error));
    request.at_most_once = true;
    assert_fault(http_send(client, arena, &request, DEADLINE_NEVER, error), FAULT_UNAVAILABLE, "");
    assert_int_equal(scripted_peer_count(peer), 2);
}

TEST(a_reply_that_is_too_long_or_too_late_is_a_fault)
{
    ScriptedPeer *peer = scripted_peer_start(arena);
    SCRIPT(peer, .body = "eleven byte");
    SCRIPT(peer, .conduct = SCRIPTED_STALL);
    g_autoptr(HttpClient) client = http_client_new();
    HttpRequest request = post_to(peer);
    assert_fault(http_send(client, arena, &request, DEADLINE_NEVER, error),
                 FAULT_RESOURCE_EXHAUSTED, "10 bytes");
    assert_fault(http_send(client, arena, &request, deadline_within(DEADLINE_NEVER, 50), error),
                 FAULT_DEADLINE_EXCEEDED, "timed out");
}

TEST(a_name_lookup_that_hangs_does_not_outlast_the_deadline)
{
    if (!CURL_AT_LEAST_VERSION(7, 87, 0))
        skip();
    g_setenv("no_proxy", "*", TRUE);
    g_autoptr(HttpClient) client = http_client_new();
    HttpRequest request = {.method = "GET", .url = "http://silent.invalid/"};
    assert_fault(http_send(client, arena, &request, deadline_within(DEADLINE_NEVER, 50), error),
                 FAULT_DEADLINE_EXCEEDED, "timed out");
    assert_false(lookup_has_ended);
    lookup_may_end = true;
}

TEST(a_path_joins_a_base_path_and_keeps_its_query)
{
    assert_text(url_join(arena, "http://h/wd/hub/", "/session"), "http://h/wd/hub/session");
    assert_text(url_join(arena, "http://h/v1?api-version=2", "/chat"),
                "http://h/v1/chat?api-version=2");
}

TEST(credentials_stay_out_of_what_is_shown)
{
    const char *url = "https://me:p%40ss@host:1/base?key=k";
    assert_text(url_for_display(arena, url), "https://host:1/base");
    assert_text(url_hide_credentials(arena, url, "p@ss, p%40ss, Basic bWU6cEBzcw==, key k"),
                "***, ***, Basic ***, key k");
    assert_text(
        url_hide_credentials(arena, "http://t0ken@host?a=long%20secret", "t0ken long secret"),
        "*** ***");
    assert_text(url_hide_credentials(arena, "http://host", "host"), "host");
}

TEST(a_credential_is_hidden_as_it_was_written_and_whatever_its_bytes)
{
    assert_text(url_hide_credentials(arena, "http://me:p!%40ss@host?key=abc/def+gh%3D",
                                     "no route for p!%40ss, ?key=abc/def+gh%3D"),
                "no route for ***, ?key=***");
    assert_text(url_hide_credentials(arena, "http://me:caf%E9@host?key=long-secret",
                                     "caf%E9, caf\uFFFD, long-secret"),
                "***, ***, ***");
}

TEST(only_http_urls_pass)
{
    const char *bad[] = {"localhost:4723", "file:///etc/passwd", "http://", "http://a b",
                         "http://h:x"};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        assert_fault(url_check(bad[i], error), FAULT_INVALID_ARGUMENT, "http://");
    assert_ok(url_check("HTTP://[::1]:4723", error));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_connection_is_kept_between_requests),
        cmocka_unit_test(an_at_most_once_request_is_not_resent_when_its_connection_dies),
        cmocka_unit_test(a_reply_that_is_too_long_or_too_late_is_a_fault),
        cmocka_unit_test(a_name_lookup_that_hangs_does_not_outlast_the_deadline),
        cmocka_unit_test(a_path_joins_a_base_path_and_keeps_its_query),
        cmocka_unit_test(credentials_stay_out_of_what_is_shown),
        cmocka_unit_test(a_credential_is_hidden_as_it_was_written_and_whatever_its_bytes),
        cmocka_unit_test(only_http_urls_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
