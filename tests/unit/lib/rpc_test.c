#include "check/check.h"
#include "message/message.h"
#include "rpc/address.h"
#include "rpc/client.h"
#include "rpc/server.h"
#include "whytap/v1/task_service.pb-c.h"

#include <stdatomic.h>

/* Any message with one text will do. */
typedef Pb__GetTaskRequest Note;
#define NOTE (&pb__get_task_request__descriptor)

typedef struct {
    RpcServer *server;
    const char *address;
    RpcClient *client;
    atomic_int waiting;     /* handlers that have begun to wait */
    atomic_bool may_answer; /* lets them go on */
    atomic_bool had_deadline;
} Rig;

static ProtobufCMessage *note(Arena *arena, const char *text)
{
    Note *message = message_new(arena, NOTE);
    message->task_id = text;
    return &message->base;
}

static void *echo(RpcExchange *exchange, const void *request, GError **error)
{
    const char *text = ((const Note *)request)->task_id;
    if (g_str_has_prefix(text, "fail"))
        return FAULT_NULL(error, FAULT_NOT_FOUND, "%s", text);
    if (g_str_equal(text, "give a reason")) {
        g_set_error(error, fault_quark(), FAULT_NOT_FOUND, "gone");
        fault_set_reason(error, "DELETED");
        return NULL;
    }
    return note(exchange->arena, text);
}

static void *linger(RpcExchange *exchange, const void *request G_GNUC_UNUSED, GError **error)
{
    Rig *rig = exchange->context;
    rig->had_deadline = exchange->deadline.at != G_MAXINT64;
    rig->waiting++;
    while (!rig->may_answer) {
        if (!deadline_sleep(exchange->deadline, 1, error))
            return NULL;
    }
    return note(exchange->arena, "late");
}

static bool echo_each(RpcExchange *exchange, GError **error)
{
    for (const Note *request; (request = rpc_receive(exchange, exchange->arena, error));) {
        if (!rpc_send(exchange, &request->base, error))
            return false;
    }
    return !*error;
}

static bool authorize(RpcExchange *exchange, GError **error)
{
    return g_strcmp0(exchange->token, "right") == 0 || FAULT(error, FAULT_UNAUTHENTICATED, "who?");
}

static const RpcMethod methods[] = {
    {"/test.Notes/Echo", 0, NOTE, .unary = echo},
    {"/test.Notes/Linger", 0, NOTE, .unary = linger},
    {"/test.Notes/EchoEach", 0, NOTE, .stream = echo_each},
    {0},
};

static RpcServer *serve(Rig *rig, const char *address, GError **error)
{
    return rpc_server_start(
        &(RpcEndpoint){.address = address},
        &(RpcService){.methods = methods, .context = rig, .authorize = authorize}, error);
}

static void rig_stop(Rig *rig, gint64 grace_ms)
{
    if (rig->server)
        rpc_server_stop(g_steal_pointer(&rig->server), grace_ms);
}

static void rig_clear(void *rig)
{
    rig_stop(rig, 0);
    rpc_client_free(((Rig *)rig)->client);
}

static Rig *rig_new(Arena *arena, GError **error)
{
    Rig *rig = ARENA_NEW(arena, Rig, 1);
    assert_ok(rig->server = serve(rig, "127.0.0.1:0", error));
    rig->address = arena_printf(arena, "127.0.0.1:%d", rpc_server_port(rig->server));
    rig->client = rpc_client_new(&(RpcEndpoint){.address = rig->address}, "right");
    return arena_adopt(arena, rig, rig_clear);
}

static const Note *ask(RpcClient *client, Arena *arena, const char *method, const char *text,
                       GError **error)
{
    return rpc_client_call(client, arena, arena_printf(arena, "/test.Notes/%s", method),
                           note(arena, text), NOTE, DEADLINE_NEVER, error);
}

TEST(a_unary_call_gets_its_answer_or_its_handlers_fault)
{
    Rig *rig = rig_new(arena, error);
    const Note *answer = ask(rig->client, arena, "Echo", "héllo", error);
    assert_ok(answer);
    assert_text(answer->task_id, "héllo");
    assert_fault(ask(rig->client, arena, "Echo", "fail é", error), FAULT_NOT_FOUND, "fail é");
    assert_fault(ask(rig->client, arena, "Nothing", "", error), FAULT_UNIMPLEMENTED,
                 "Notes/Nothing");
}

TEST(a_reason_code_reaches_the_client)
{
    Rig *rig = rig_new(arena, error);
    g_autoptr(GError) with = NULL, without = NULL;
    ask(rig->client, arena, "Echo", "give a reason", &with);
    ask(rig->client, arena, "Echo", "fail", &without);
    assert_text(fault_reason(with), "DELETED");
    assert_true(without && !fault_reason(without));
}

TEST(a_long_fault_is_shortened_to_fit_in_a_header)
{
    Rig *rig = rig_new(arena, error);
    GString *text = g_string_append(arena_string(arena), "fail");
    while (text->len < 100000)
        g_string_append(text, "語");
    assert_fault(ask(rig->client, arena, "Echo", text->str, error), FAULT_NOT_FOUND, "語…");
}

TEST(no_handler_runs_for_a_caller_who_is_not_authorized)
{
    Rig *rig = rig_new(arena, error);
    g_autoptr(RpcClient) stranger = rpc_client_new(&(RpcEndpoint){.address = rig->address}, NULL);
    assert_fault(ask(stranger, arena, "Linger", "", error), FAULT_UNAUTHENTICATED, "who?");
    assert_int_equal(rig->waiting, 0);
}

TEST(a_stream_carries_messages_both_ways_in_order)
{
    Rig *rig = rig_new(arena, error);
    g_autoptr(RpcStream) stream = rpc_stream_new(rig->client, "/test.Notes/EchoEach");
    for (int i = 0; i < 20; i++)
        assert_ok(rpc_stream_send(stream, note(arena, arena_printf(arena, "%d", i)), DEADLINE_NEVER,
                                  error));
    assert_ok(rpc_stream_close(stream, DEADLINE_NEVER, error));
    for (int i = 0; i < 20; i++) {
        const Note *answer = rpc_stream_receive(stream, arena, NOTE, DEADLINE_NEVER, error);
        assert_ok(answer);
        assert_text(answer->task_id, arena_printf(arena, "%d", i));
    }
    assert_null(rpc_stream_receive(stream, arena, NOTE, DEADLINE_NEVER, error));
}

static bool has_waiter(void *rig)
{
    return ((Rig *)rig)->waiting > 0;
}

TEST(a_deadline_ends_the_call)
{
    Rig *rig = rig_new(arena, error);
    assert_fault(rpc_client_call(rig->client, arena, "/test.Notes/Linger", note(arena, ""), NOTE,
                                 deadline_within(DEADLINE_NEVER, 100), error),
                 FAULT_DEADLINE_EXCEEDED, "");
}

TEST(the_handler_learns_of_the_deadline_and_of_cancellation)
{
    Rig *rig = rig_new(arena, error);
    Deadline deadline = deadline_within((Deadline){G_MAXINT64, has_waiter, rig}, 3600000);
    assert_fault(rpc_client_call(rig->client, arena, "/test.Notes/Linger", note(arena, ""), NOTE,
                                 deadline, error),
                 FAULT_CANCELLED, "interrupted");
    assert_true(rig->had_deadline);
    rig_stop(rig, G_MAXINT); /* returns only if the handler does */
}

static void *stop_once_waiting(void *rig)
{
    while (!has_waiter(rig))
        g_usleep(1000);
    rig_stop(rig, G_MAXINT);
    return NULL;
}

static void *ask_to_linger(void *context)
{
    const Rig *rig = context;
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(RpcClient) client = rpc_client_new(&(RpcEndpoint){.address = rig->address}, "right");
    const Note *answer = ask(client, arena, "Linger", "", NULL);
    return answer ? g_strdup(answer->task_id) : NULL;
}

TEST(stopping_ends_idle_streams_and_lets_other_calls_finish)
{
    Rig *rig = rig_new(arena, error);
    g_autoptr(RpcStream) idle = rpc_stream_new(rig->client, "/test.Notes/EchoEach");
    assert_ok(rpc_stream_send(idle, note(arena, ""), DEADLINE_NEVER, error));
    assert_ok(rpc_stream_receive(idle, arena, NOTE, DEADLINE_NEVER, error));
    GThread *caller = g_thread_new("caller", ask_to_linger, rig);
    GThread *stopper = g_thread_new("stopper", stop_once_waiting, rig);

    assert_fault(rpc_stream_receive(idle, arena, NOTE, DEADLINE_NEVER, error), FAULT_UNAVAILABLE,
                 "");
    rig->may_answer = true;
    g_autofree char *answer = g_thread_join(caller);
    g_thread_join(stopper);
    assert_text(answer, "late");
}

TEST(a_client_reaches_a_restarted_server_at_once)
{
    Rig *rig = rig_new(arena, error);
    assert_ok(ask(rig->client, arena, "Echo", "", error));
    rig_stop(rig, 0);
    assert_fault(ask(rig->client, arena, "Echo", "", error), FAULT_UNAVAILABLE, "");
    assert_fault(ask(rig->client, arena, "Echo", "", error), FAULT_UNAVAILABLE, "");
    assert_ok(rig->server = serve(rig, rig->address, error));
    assert_ok(ask(rig->client, arena, "Echo", "", error));
}

TEST(a_port_that_is_taken_is_refused)
{
    Rig *rig = rig_new(arena, error);
    assert_fault(serve(rig, rig->address, error), FAULT_UNAVAILABLE, "cannot listen on 127.0.0.1:");
}

TEST(an_address_is_a_host_and_a_port)
{
    assert_ok(rpc_address_check("[::1]:0", error) && rpc_address_check("cloud.example:443", error));
    const char *bad[] = {"host", "http://host:1", "host:65536", ":1", "unix:/tmp/socket"};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        assert_fault(rpc_address_check(bad[i], error), FAULT_INVALID_ARGUMENT, "HOST:PORT");
    assert_true(rpc_address_is_loopback("127.0.0.2:1"));
    assert_false(rpc_address_is_loopback("127.0.0.1.example:1"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_unary_call_gets_its_answer_or_its_handlers_fault),
        cmocka_unit_test(a_reason_code_reaches_the_client),
        cmocka_unit_test(a_long_fault_is_shortened_to_fit_in_a_header),
        cmocka_unit_test(no_handler_runs_for_a_caller_who_is_not_authorized),
        cmocka_unit_test(a_stream_carries_messages_both_ways_in_order),
        cmocka_unit_test(a_deadline_ends_the_call),
        cmocka_unit_test(the_handler_learns_of_the_deadline_and_of_cancellation),
        cmocka_unit_test(stopping_ends_idle_streams_and_lets_other_calls_finish),
        cmocka_unit_test(a_client_reaches_a_restarted_server_at_once),
        cmocka_unit_test(a_port_that_is_taken_is_refused),
        cmocka_unit_test(an_address_is_a_host_and_a_port),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
