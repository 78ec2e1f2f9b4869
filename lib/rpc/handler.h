/* What a service gives the server, and what its handlers can do with their call. */
#pragma once

#include "base/arena.h"
#include "base/deadline.h"
#include "base/fault.h"

#include <protobuf-c/protobuf-c.h>

/* In progress at once. */
#define RPC_MAX_CALLS 4096
#define RPC_MAX_OPEN_STREAMS 256 /* of each method that needs no token */

typedef struct RpcMethod RpcMethod;

/* One call, as its handler sees it. */
typedef struct {
    Arena *arena; /* lives as long as the call */
    const RpcMethod *method;
    void *context;      /* the service's */
    const char *token;  /* the bearer token; NULL if none was sent */
    const void *caller; /* whatever `authorize` put here */
    Deadline deadline;  /* the client's; cancelled when the client is gone */
} RpcExchange;

/* Has one of the two handlers. A handler's GError becomes the call's status. */
struct RpcMethod {
    const char *path; /* "/package.Service/Method" */
    unsigned roles;   /* for `authorize` */
    const ProtobufCMessageDescriptor *request_type;
    void *(*unary)(RpcExchange *exchange, const void *request, GError **error);
    bool (*stream)(RpcExchange *exchange, GError **error);
};

typedef struct {
    const RpcMethod *methods; /* ends with a row of zeros */
    void *context;
    /* Runs before any of those methods has read a message. */
    bool (*authorize)(RpcExchange *exchange, GError **error);
    bool (*is_healthy)(void *context);
    /* Told of each of those methods' calls as it ends. `fault` is NULL for OK. May be NULL. */
    void (*observe)(void *context, const RpcMethod *method, const GError *fault, double seconds);
    /* A call ends with RESOURCE_EXHAUSTED if its client takes this long to read one response, or to
     * send a unary call's request. 0 for no limit. */
    gint64 stall_ms;
    /* The most that gRPC may buffer. Beyond it, gRPC ends calls with RESOURCE_EXHAUSTED until it is
     * within the limit again. 0 for no limit. */
    size_t buffer_bytes;
} RpcService;

/* Ends a call from any thread, while its arena lives. The handler's next wait fails. */
void rpc_cancel(RpcExchange *exchange, Fault code, const char *reason);

/* A handler that waits should ask this now and then, and give up. */
bool rpc_check_stopping(RpcExchange *exchange, GError **error);

/* For stream handlers. */

/* The next request; NULL with no error if the client sends no more. After INVALID_ARGUMENT, which
 * means that this request was malformed, the next can still be read. */
void *rpc_receive(RpcExchange *exchange, Arena *arena, GError **error);

/* For a call that has one request. Fails with INVALID_ARGUMENT if the client sends none. */
void *rpc_receive_only_request(RpcExchange *exchange, GError **error);

/* Lets the client send its next request, and waits up to `wait_ms` for all of it. Returns whether
 * rpc_receive would return at once. Until then, flow control holds the client back. */
bool rpc_poll_request(RpcExchange *exchange, gint64 wait_ms);

/* The same with no time limit. Fails with UNAVAILABLE if the server is stopping. */
bool rpc_await_request(RpcExchange *exchange, GError **error);

/* The size on the wire of a request that has arrived and is not yet received; otherwise 0. */
size_t rpc_request_size(RpcExchange *exchange);

bool rpc_send(RpcExchange *exchange, const ProtobufCMessage *response, GError **error);

/* For a response that goes to many calls: pack it once, and they all share the bytes. */
GBytes *rpc_pack(const ProtobufCMessage *response);
bool rpc_send_packed(RpcExchange *exchange, GBytes *response, GError **error);
