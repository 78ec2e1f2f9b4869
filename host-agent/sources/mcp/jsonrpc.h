/* JSON-RPC as MCP's stdio transport has it: one message on each line. A thread reads ahead, so that
 * a ping is answered and a cancellation is noticed while a request is being served. */
#pragma once

#include "base/deadline.h"
#include "base/json_doc.h"

#include <stdio.h>

enum {
    JSONRPC_PARSE_ERROR = -32700,
    JSONRPC_INVALID_REQUEST = -32600,
    JSONRPC_NO_SUCH_METHOD = -32601,
    JSONRPC_INVALID_PARAMS = -32602,
    JSONRPC_UNSUPPORTED_VERSION = -32022,
};

typedef struct JsonRpc JsonRpc;

JsonRpc *jsonrpc_start(int input, FILE *output, Deadline stop);
void jsonrpc_stop(JsonRpc *rpc);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JsonRpc, jsonrpc_stop)

/* The next request, which has an id and a method, and becomes the current one. NULL at the end of
 * the input, or when told to stop. */
const json_t *jsonrpc_next(JsonRpc *rpc, Arena *arena);

/* `stop`, but cancelled also while the current request is. */
Deadline jsonrpc_deadline(JsonRpc *rpc);

/* Each ends the current request. If it was cancelled, nothing is sent, and the first returns false.
 * `result` and `data` are stolen, and `data` may be NULL. */
bool jsonrpc_answer(JsonRpc *rpc, json_t *result);
void jsonrpc_refuse(JsonRpc *rpc, int code, const char *message, json_t *data);

/* Says that the current request has got further, if its sender asked to be told. Such a sender
 * is also told every few seconds that it is still being served, or it might give up. */
void jsonrpc_send_progress(JsonRpc *rpc, int progress, const char *message);
