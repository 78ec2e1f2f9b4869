/* Hosts and a reader, each with a token and a connection of its own. */
#include "load.h"

#include "message/message.h"
#include "rpc/client.h"
#include "store/tokens.h"
#include "whytap/v1/task_service.pb-c.h"

#define HOST_SERVICE "/whytap.v1.HostService/"

enum { MOST_UNSETTLED = 1024, CLAIM_WAIT_MS = 5000 };

/* Shared by all lanes, so that they do not each connect to the database. */
static void *open_store(void *url)
{
    return store_new(url);
}

static void check(const GError *error)
{
    if (error)
        load_fail(error->message);
}

static RpcClient *connect_as(const Load *load, const char *role)
{
    static GOnce store = G_ONCE_INIT;
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    g_autofree char *name = g_uuid_string_random();
    const char *token = store_create_token(g_once(&store, open_store, (void *)load->database),
                                           arena, name, role, "default", 0, &error);
    check(error);
    return rpc_client_new(&(RpcEndpoint){.address = load->address}, token);
}

static void *call(RpcClient *client, Arena *arena, const char *path, const void *request,
                  const ProtobufCMessageDescriptor *response_type)
{
    g_autoptr(GError) error = NULL;
    void *response =
        rpc_client_call(client, arena, path, request, response_type, DEADLINE_NEVER, &error);
    check(error);
    return response;
}

static Pb__Device *device_new(Arena *arena)
{
    Pb__Device *device = message_new(arena, &pb__device__descriptor);
    device->name = "phone";
    device->platform = PB__PLATFORM__PLATFORM_ANDROID;
    device->healthy = true;
    return device;
}

static void beat(RpcClient *client)
{
    g_autoptr(Arena) arena = arena_new();
    Pb__Device *device = device_new(arena);
    Pb__HeartbeatRequest *request = message_new(arena, &pb__heartbeat_request__descriptor);
    request->host = message_new(arena, &pb__host__descriptor);
    request->host->devices = &device;
    request->host->n_devices = 1;
    call(client, arena, HOST_SERVICE "Heartbeat", request, &pb__heartbeat_response__descriptor);
}

/* One at a time, since a thousand handshakes at once can outlast the client's patience. */
static RpcClient *connect_host(const Load *load)
{
    static GMutex connecting;
    g_mutex_lock(&connecting);
    RpcClient *client = connect_as(load, "host");
    beat(client);
    g_mutex_unlock(&connecting);
    return client;
}

static void send_decision(RpcStream *stream, const Load *load, int number)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    const Event *event = event_new(arena, &load_decision(arena, load, number)->base);
    rpc_stream_send(stream, &event->base, DEADLINE_NEVER, &error);
    check(error);
}

/* Returns how many of the stream's decisions are stored. */
static int await_answer(RpcStream *stream)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    const Pb__ReportResponse *response =
        rpc_stream_receive(stream, arena, &pb__report_response__descriptor, DEADLINE_NEVER, &error);
    check(error);
    load_require(response && response->n_rejections == 0, "a decision was not stored");
    return (int)response->settled;
}

static void *report_tasks(void *context)
{
    const Lane *lane = context;
    const Load *load = lane->load;
    g_autoptr(RpcClient) client = connect_host(load);
    g_autoptr(RpcStream) stream = rpc_stream_new(client, HOST_SERVICE "Report");
    load_await_start(lane);
    int sent = 0, settled = 0;
    for (int task = lane->index; task < load->count / LOAD_TASK_STEPS; task += load->width) {
        for (int step = 0; step < LOAD_TASK_STEPS; step++, sent++)
            send_decision(stream, load, task * LOAD_TASK_STEPS + step);
        while (sent - settled > MOST_UNSETTLED)
            settled = await_answer(stream);
    }
    while (settled < sent)
        settled = await_answer(stream);
    return NULL;
}

void client_ingest(const Load *load)
{
    load_run_lanes(load, report_tasks);
}

void client_lone(const Load *load)
{
    g_autoptr(RpcClient) client = connect_host(load);
    g_autoptr(RpcStream) stream = rpc_stream_new(client, HOST_SERVICE "Report");
    for (int i = 0; i < load->count; i++) {
        g_usleep(LOAD_PAUSE_US);
        gint64 start = g_get_monotonic_time();
        send_decision(stream, load, i);
        await_answer(stream);
        load_print_time(start);
    }
}

void client_history(const Load *load)
{
    g_autoptr(RpcClient) client = connect_as(load, "reader");
    for (int i = 0; i < load->count; i++) {
        g_autoptr(Arena) arena = arena_new();
        Pb__ListDecisionsRequest *request =
            message_new(arena, &pb__list_decisions_request__descriptor);
        request->task_id = (char *)load_task_id(arena, load, g_random_int_range(0, load->width));
        gint64 start = g_get_monotonic_time();
        const Pb__ListDecisionsResponse *response =
            call(client, arena, "/whytap.v1.TaskService/ListDecisions", request,
                 &pb__list_decisions_response__descriptor);
        load_print_time(start);
        load_require(response->n_decisions == LOAD_TASK_STEPS, "a history is not whole");
    }
}

/* A host with one device, as `host-agent serve` is: it beats, and waits `count` times for a task.
 * A busy one also keeps a stream open, and reports a decision before each wait. */
static void serve(const Lane *lane, bool is_busy)
{
    const Load *load = lane->load;
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(RpcClient) client = connect_host(load);
    g_autoptr(RpcStream) stream = is_busy ? rpc_stream_new(client, HOST_SERVICE "Report") : NULL;
    Pb__ClaimTaskRequest *claim = message_new(arena, &pb__claim_task_request__descriptor);
    claim->device = device_new(arena);
    claim->wait_ms = CLAIM_WAIT_MS;
    load_await_start(lane);
    g_usleep((gulong)g_random_int_range(0, CLAIM_WAIT_MS) * 1000);
    for (int step = 0; step < load->count; step++) {
        beat(client);
        if (stream) {
            send_decision(stream, load, (lane->index + 1) * LOAD_TASK_STEPS - load->count + step);
            await_answer(stream);
        }
        call(client, arena, HOST_SERVICE "ClaimTask", claim, &pb__claim_task_response__descriptor);
    }
}

static void *serve_idly(void *lane)
{
    serve(lane, false);
    return NULL;
}

static void *serve_busily(void *lane)
{
    serve(lane, true);
    return NULL;
}

void client_idle_hosts(const Load *load)
{
    load_run_lanes(load, serve_idly);
}

void client_busy_hosts(const Load *load)
{
    load_run_lanes(load, serve_busily);
}
