/* A session behind a device cloud, whose side is scripted. */
#include "check/check.h"
#include "driver/appium.h"
#include "fakes/scripted_peer.h"
#include "http/url.h"

#define SESSION "{'value': {'sessionId': 's'}}"
#define BASIC "Basic dXNlcjpjYW5hcnkta2V5"

enum { NEVER_MS = 3600 * 1000 };

static Appium *connect_to(Arena *arena, const ScriptedPeer *hub)
{
    const char *address = scripted_peer_url(hub) + sizeof "http://" - 1;
    const char *url = arena_printf(arena, "http://user:canary-key@%s", address);
    return appium_new(arena, url, NULL, DEADLINE_NEVER);
}

static bool open_session(Appium *appium, Arena *arena, gint64 wait_seconds, GError **error)
{
    const SessionRequest request = {check_json(arena, "{}"), wait_seconds, 600, NEVER_MS};
    return appium_open(appium, arena, &request, error);
}

static Appium *open_at(Arena *arena, ScriptedPeer *hub)
{
    SCRIPT(hub, .expect = "POST /session", .json = SESSION);
    Appium *appium = connect_to(arena, hub);
    assert_true(open_session(appium, arena, 0, NULL));
    return appium;
}

static void close_at(Appium *appium, ScriptedPeer *hub)
{
    SCRIPT(hub, .expect = "DELETE /session/s", .json = "{'value': null}");
    appium_close(appium);
    assert_true(scripted_peer_finished(hub));
}

static const char *authorization(ScriptedPeer *peer, unsigned index)
{
    return scripted_request_header(scripted_peer_request(peer, index), "authorization");
}

TEST(a_new_session_follows_redirects_with_credentials_for_its_own_server_only)
{
    ScriptedPeer *hub = scripted_peer_start(arena), *other = scripted_peer_start(arena);
    const char *away = arena_printf(arena, "Location: %s/ready", scripted_peer_url(other));
    SCRIPT(hub, .expect = "POST /session", .status = 303, .body = "",
           .headers = SCRIPTED_HEADERS("Location: /queue/7"));
    SCRIPT(hub, .expect = "GET /queue/7", .status = 303, .body = "",
           .headers = SCRIPTED_HEADERS(away));
    SCRIPT(other, .expect = "GET /ready", .json = SESSION);
    Appium *appium = connect_to(arena, hub);
    assert_ok(open_session(appium, arena, 0, error));
    assert_text(authorization(hub, 1), BASIC);
    assert_null(authorization(other, 0));
    close_at(appium, hub);
}

TEST(a_redirect_never_gives_up_https_or_leaves_the_web)
{
    const char *hub = "https://user:key@hub.test/wd/hub";
    assert_null(url_redirect(arena, hub, hub, "http://hub.test/next"));
    assert_null(url_redirect(arena, hub, hub, "file:///next"));
    assert_text(url_redirect(arena, hub, hub, "https://hub.test:8443/a"),
                "https://hub.test:8443/a");
}

TEST(an_action_that_is_redirected_fails_and_is_not_sent_again)
{
    ScriptedPeer *hub = scripted_peer_start(arena);
    Appium *appium = open_at(arena, hub);
    SCRIPT(hub, .status = 303, .body = "", .headers = SCRIPTED_HEADERS("Location: /status"));
    assert_fault(appium_act(appium, arena, "/actions", json_object(), error), FAULT_UNIMPLEMENTED,
                 "a redirect to http://127.0.0.1");
    close_at(appium, hub);
}

TEST(an_error_is_an_error_whatever_its_http_status)
{
    static const struct {
        unsigned status;
        Fault code;
        const char *json, *message;
    } rows[] = {
        {200, FAULT_UNAVAILABLE, "{'value': {'error': 'unknown error', 'message': 'App crashed'}}",
         "App crashed"},
        {200, FAULT_UNAVAILABLE, "{'status': 13, 'value': {'message': 'Session not started'}}",
         "Session not started"},
        {200, FAULT_UNAVAILABLE, "{'status': 13, 'value': 'No such app'}", "No such app"},
        {200, FAULT_UNKNOWN, "{'status': 13, 'value': null}", "does not seem to be Appium"},
        {200, FAULT_FAILED_PRECONDITION, "{'status': 6, 'value': null}", "another client"},
        {429, FAULT_UNAVAILABLE, "{'value': {'message': 'Slow down'}}", "is busy: Slow down"},
        {502, FAULT_UNKNOWN, "{'value': {'message': 'Bad gateway'}}", "Bad gateway"},
        {401, FAULT_PERMISSION_DENIED, "{'value': {'message': 'canary-key has expired'}}",
         "*** has expired"},
    };
    ScriptedPeer *hub = scripted_peer_start(arena);
    Appium *appium = open_at(arena, hub);
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        SCRIPT(hub, .status = rows[i].status, .json = rows[i].json);
        assert_fault(appium_act(appium, arena, "/actions", json_object(), error), rows[i].code,
                     rows[i].message);
    }
    close_at(appium, hub);
}

TEST(a_session_is_asked_for_again_while_no_device_is_free)
{
    ScriptedPeer *hub = scripted_peer_start(arena);
    const char *const *at_once = SCRIPTED_HEADERS("Retry-After: 0");
    const char *full = "{'value': {'message': 'All devices are busy'}}";
    Appium *appium = connect_to(arena, hub);
    SCRIPT(hub, .status = 429, .json = full, .headers = at_once);
    assert_fault(open_session(appium, arena, 0, error), FAULT_UNAVAILABLE, "All devices are busy");

    SCRIPT(hub, .status = 429, .json = full, .headers = at_once);
    SCRIPT(hub, .headers = at_once,
           .json = "{'status': 13, 'value': {'message': '[BROWSERSTACK_QUEUE_SIZE_EXCEEDED]'}}");
    SCRIPT(hub, .json = "{'status': 0, 'sessionId': 's', 'value': {'platformName': 'Android'}}");
    assert_ok(open_session(appium, arena, 600, error));
    close_at(appium, hub);
}

TEST(a_session_whose_reply_is_lost_is_not_asked_for_again)
{
    ScriptedPeer *hub = scripted_peer_start(arena);
    SCRIPT(hub, .conduct = SCRIPTED_DROP);
    assert_fault(open_session(connect_to(arena, hub), arena, 600, error), FAULT_UNKNOWN,
                 "no answer");
    assert_int_equal(scripted_peer_count(hub), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_session_follows_redirects_with_credentials_for_its_own_server_only),
        cmocka_unit_test(a_redirect_never_gives_up_https_or_leaves_the_web),
        cmocka_unit_test(an_action_that_is_redirected_fails_and_is_not_sent_again),
        cmocka_unit_test(an_error_is_an_error_whatever_its_http_status),
        cmocka_unit_test(a_session_is_asked_for_again_while_no_device_is_free),
        cmocka_unit_test(a_session_whose_reply_is_lost_is_not_asked_for_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
