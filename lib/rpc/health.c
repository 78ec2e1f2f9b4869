#include "rpc/health.h"

#include "base/fault.h"
#include "grpc/health/v1/health.pb-c.h"
#include "message/message.h"
#include "rpc/server_state.h"

enum { WATCH_INTERVAL_MS = 500 };

typedef Pb__HealthCheckResponse__ServingStatus Status;
#define STATUS(name) PB__HEALTH_CHECK_RESPONSE__SERVING_STATUS__##name

static Status status_of(ServerState *server, const char *service)
{
    g_autoptr(Arena) arena = arena_new();
    GPtrArray *services = server_state_service_names(server, arena);
    if (*service && !g_ptr_array_find_with_equal_func(services, service, g_str_equal, NULL))
        return STATUS(SERVICE_UNKNOWN);
    if (server_state_is_stopping(server) || !server->service.is_healthy(server->service.context))
        return STATUS(NOT_SERVING);
    return STATUS(SERVING);
}

static void *check(RpcExchange *exchange, const void *message, GError **error)
{
    const Pb__HealthCheckRequest *request = message;
    Pb__HealthCheckResponse *response =
        message_new(exchange->arena, &pb__health_check_response__descriptor);
    response->status = status_of(exchange->context, request->service);
    if (response->status == STATUS(SERVICE_UNKNOWN))
        return FAULT_NULL(error, FAULT_NOT_FOUND, "there is no service %s", request->service);
    return response;
}

static bool watch(RpcExchange *exchange, GError **error)
{
    const Pb__HealthCheckRequest *request = rpc_receive(exchange, exchange->arena, error);
    if (!request)
        return !*error;
    Pb__HealthCheckResponse *response =
        message_new(exchange->arena, &pb__health_check_response__descriptor);
    do {
        bool stopping = server_state_is_stopping(exchange->context); /* first, so that it is told */
        Status previous = response->status;
        response->status = status_of(exchange->context, request->service);
        if (response->status != previous && !rpc_send(exchange, &response->base, error))
            return false;
        if (stopping)
            return FAULT(error, FAULT_UNAVAILABLE, RPC_STOPPING);
    } while (deadline_sleep(exchange->deadline, WATCH_INTERVAL_MS, error));
    return false;
}

const RpcMethod rpc_health_methods[] = {
    {.path = "/grpc.health.v1.Health/Check",
     .request_type = &pb__health_check_request__descriptor,
     .unary = check},
    {.path = "/grpc.health.v1.Health/Watch",
     .request_type = &pb__health_check_request__descriptor,
     .stream = watch},
    {0},
};
