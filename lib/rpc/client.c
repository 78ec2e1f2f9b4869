#include "rpc/client.h"

#include "base/fault.h"
#include "rpc/address.h"
#include "rpc/call.h"
#include "rpc/certificate.h"

#include <grpc/grpc_security.h>
#include <string.h>

enum { CONNECT_TIMEOUT_MS = 5000 };

struct RpcClient {
    char *address;
    char *authority; /* NULL for the system's, or without TLS */
    char *authorization;
    grpc_channel_credentials *credentials;
    grpc_channel *channel; /* NULL until it is needed */
};

struct RpcStream {
    RpcClient *client;
    Call call;
    grpc_metadata authorization;
    grpc_metadata_array received_headers;
    grpc_metadata_array trailers;
    grpc_status_code status;
    grpc_slice details;
};

static const grpc_op half_close = {.op = GRPC_OP_SEND_CLOSE_FROM_CLIENT};

RpcClient *rpc_client_new(const RpcEndpoint *server, const char *token)
{
    rpc_core_start();
    RpcClient *client = g_new0(RpcClient, 1);
    client->address = g_strdup(server->address);
    client->authority = g_strdup(server->authority);
    client->credentials = server->uses_tls
                              ? grpc_ssl_credentials_create(server->authority, NULL, NULL, NULL)
                              : grpc_insecure_credentials_create();
    client->authorization = token ? g_strconcat("Bearer ", token, NULL) : NULL;
    return client;
}

bool rpc_client_set_token(RpcClient *client, const char *token)
{
    g_autofree char *authorization = g_strconcat("Bearer ", token, NULL);
    if (g_strcmp0(authorization, client->authorization) == 0)
        return false;
    g_free(client->authorization);
    client->authorization = g_steal_pointer(&authorization);
    return true;
}

void rpc_client_free(RpcClient *client)
{
    if (!client)
        return;
    g_clear_pointer(&client->channel, grpc_channel_destroy);
    grpc_channel_credentials_release(client->credentials);
    g_free(client->authorization);
    g_free(client->authority);
    g_free(client->address);
    g_free(client);
    rpc_core_stop();
}

/* A channel that has failed to connect fails calls until a back-off of its own is over, which can
 * be seconds after the server is back. A new one with no shared state tries at once, and leaves the
 * pacing to the caller. */
static grpc_channel *open_channel(const RpcClient *client)
{
    grpc_arg args[] = {
        RPC_SHARED_ARGS,
        RPC_INT_ARG(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1),
        RPC_INT_ARG(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, CONNECT_TIMEOUT_MS),
        RPC_INT_ARG(GRPC_ARG_ENABLE_RETRIES, 0),
        RPC_INT_ARG(GRPC_ARG_ENABLE_HTTP_PROXY, !rpc_address_is_loopback(client->address)),
    };
    g_autofree char *target = g_strconcat("dns:///", client->address, NULL);
    return grpc_channel_create(target, client->credentials,
                               &(grpc_channel_args){G_N_ELEMENTS(args), args});
}

static RpcStream *open_stream(RpcClient *client, const char *path, Deadline deadline)
{
    if (!client->channel)
        client->channel = open_channel(client);

    RpcStream *stream = g_new0(RpcStream, 1);
    stream->client = client;
    Call *call = &stream->call;
    call_init(call);
    grpc_slice method = grpc_slice_from_copied_string(path);
    call->handle = grpc_channel_create_call(client->channel, NULL, 0, call->queue, method, NULL,
                                            rpc_core_time(deadline_left_ms(deadline)), NULL);
    grpc_slice_unref(method);
    if (client->authorization) {
        stream->authorization.key = grpc_slice_from_static_string("authorization");
        stream->authorization.value = grpc_slice_from_copied_string(client->authorization);
        call->headers = &stream->authorization;
        call->header_count = 1;
    }

    grpc_op ops[] = {
        {.op = GRPC_OP_RECV_INITIAL_METADATA,
         .data.recv_initial_metadata = {&stream->received_headers}},
        {.op = GRPC_OP_RECV_STATUS_ON_CLIENT,
         .data.recv_status_on_client = {.trailing_metadata = &stream->trailers,
                                        .status = &stream->status,
                                        .status_details = &stream->details}},
    };
    call_start(call, &call->ending, ops, G_N_ELEMENTS(ops));
    return stream;
}

RpcStream *rpc_stream_new(RpcClient *client, const char *path)
{
    return open_stream(client, path, DEADLINE_NEVER);
}

void rpc_stream_free(RpcStream *stream)
{
    if (!stream)
        return;
    call_clear(&stream->call);
    if (stream->status == GRPC_STATUS_UNAVAILABLE)
        g_clear_pointer(&stream->client->channel, grpc_channel_destroy);
    grpc_slice_unref(stream->details);
    grpc_slice_unref(stream->authorization.value);
    grpc_metadata_array_destroy(&stream->received_headers);
    grpc_metadata_array_destroy(&stream->trailers);
    g_free(stream);
}

/* gRPC has no code for a failed handshake, only these words. */
static const char *find_certificate_problem(const RpcStream *stream, const char *details)
{
    if (stream->status != GRPC_STATUS_UNAVAILABLE || !strstr(details, "Ssl handshake failed"))
        return NULL;
    return rpc_certificate_problem(stream->client->address, stream->client->authority);
}

/* Waits for the call's end, and fails with its status unless that is OK. */
static bool check_status(RpcStream *stream, Deadline deadline, GError **error)
{
    if (!call_await(&stream->call, &stream->call.ending, deadline, error))
        return false;
    if (stream->status == GRPC_STATUS_OK)
        return true;
    g_autofree char *details = rpc_core_string(stream->details);
    const char *problem = find_certificate_problem(stream, details);
    if (problem)
        return FAULT(error, FAULT_UNAVAILABLE, "its certificate is not trusted: %s", problem);
    /* CANCELLED means that our own caller gave up. From the peer, it is a fault like any other. */
    Fault code =
        stream->status == GRPC_STATUS_CANCELLED ? FAULT_UNAVAILABLE : (Fault)stream->status;
    g_autofree char *reason = rpc_core_metadata(&stream->trailers, RPC_REASON_TRAILER);
    return FAULT_BECAUSE(error, code, reason, "%s", details);
}

static bool transmit(RpcStream *stream, const ProtobufCMessage *message, const grpc_op *last,
                     Deadline deadline, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GBytes) packed = call_pack(message);
    if (call_send(&stream->call, packed, last, deadline, &cause))
        return true;
    if (!fault_is(cause, FAULT_UNAVAILABLE))
        return fault_pass(error, &cause);

    /* The call is over. Its status says why, and comes only after any messages that are unread. */
    if (!call_discard(&stream->call, deadline, error))
        return false;
    if (!check_status(stream, deadline, error))
        return false;
    return fault_pass(error, &cause);
}

bool rpc_stream_send(RpcStream *stream, const ProtobufCMessage *message, Deadline deadline,
                     GError **error)
{
    return transmit(stream, message, NULL, deadline, error);
}

bool rpc_stream_close(RpcStream *stream, Deadline deadline, GError **error)
{
    return transmit(stream, NULL, &half_close, deadline, error);
}

void *rpc_stream_receive(RpcStream *stream, Arena *arena, const ProtobufCMessageDescriptor *type,
                         Deadline deadline, GError **error)
{
    g_autoptr(GError) cause = NULL;
    void *message = call_receive(&stream->call, arena, type, deadline, &cause);
    if (cause)
        fault_pass(error, &cause);
    else if (!message)
        check_status(stream, deadline, error);
    return message;
}

void *rpc_client_call(RpcClient *client, Arena *arena, const char *path,
                      const ProtobufCMessage *request,
                      const ProtobufCMessageDescriptor *response_type, Deadline deadline,
                      GError **error)
{
    g_autoptr(RpcStream) stream = open_stream(client, path, deadline);
    if (!transmit(stream, request, &half_close, deadline, error))
        return NULL;

    g_autoptr(GError) cause = NULL;
    void *response = call_receive(&stream->call, arena, response_type, deadline, &cause);
    if (cause) {
        fault_pass(error, &cause);
        return NULL;
    }
    if (!check_status(stream, deadline, error))
        return NULL;
    if (!response)
        return FAULT_NULL(error, FAULT_INTERNAL, "the server sent no response");
    return response;
}
