/* A gRPC client. A failed call's GError has the call's status, message and reason code. */
#pragma once

#include "base/arena.h"
#include "base/deadline.h"
#include "rpc/security.h"

#include <protobuf-c/protobuf-c.h>

/* For one thread at a time. It connects when it is first used, and afresh after UNAVAILABLE. */
typedef struct RpcClient RpcClient;

/* Copies what it needs. `token` is sent as a bearer token, and may be NULL. */
RpcClient *rpc_client_new(const RpcEndpoint *server, const char *token);
void rpc_client_free(RpcClient *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RpcClient, rpc_client_free)

/* For the calls that start from now on. Returns false if that is its token already. */
bool rpc_client_set_token(RpcClient *client, const char *token);

/* A unary call. `path` is "/package.Service/Method". The server is told the deadline. */
void *rpc_client_call(RpcClient *client, Arena *arena, const char *path,
                      const ProtobufCMessage *request,
                      const ProtobufCMessageDescriptor *response_type, Deadline deadline,
                      GError **error);

/* A streaming call. After any error the stream is good only for freeing. */
typedef struct RpcStream RpcStream;

/* Nothing is sent before the first message. */
RpcStream *rpc_stream_new(RpcClient *client, const char *path);

/* Cancels the call if it is not over. */
void rpc_stream_free(RpcStream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RpcStream, rpc_stream_free)

bool rpc_stream_send(RpcStream *stream, const ProtobufCMessage *message, Deadline deadline,
                     GError **error);

/* Tells the server that no more messages follow. */
bool rpc_stream_close(RpcStream *stream, Deadline deadline, GError **error);

/* The next message; NULL with no error if the call has ended well. */
void *rpc_stream_receive(RpcStream *stream, Arena *arena, const ProtobufCMessageDescriptor *type,
                         Deadline deadline, GError **error);
