/* One call as blocking operations, the same on both sides. Private to this folder.
 * Each call has a completion queue of its own, which only its one thread waits on. */
#pragma once

#include "base/arena.h"
#include "rpc/core.h"

#include <protobuf-c/protobuf-c.h>

/* Operations that were started together. Its address is their tag. */
typedef struct {
    enum { BATCH_UNUSED, BATCH_PENDING, BATCH_SUCCEEDED, BATCH_FAILED } state;
} Batch;

typedef struct {
    grpc_completion_queue *queue;
    grpc_call *handle;
    grpc_metadata *headers; /* sent with whatever goes first */
    size_t header_count;
    bool headers_sent;
    const char
        *timeout_message; /* on a server: what the client is told when a wait for it runs out */
    Batch receiving;
    grpc_byte_buffer *incoming;
    Batch ending; /* completes when the call is over, for whatever reason */
} Call;

/* Makes the queue, which is needed to get a handle. */
void call_init(Call *call);

/* Cancels the call if it is not over. */
void call_clear(Call *call);

void call_start(Call *call, Batch *batch, const grpc_op *ops, size_t count);

/* Whether the batch is over, without blocking. */
bool call_poll(Call *call, Batch *batch);

/* Waits for the batch. If the deadline comes first, cancels the call and fails as deadline_check
 * does. A batch that fails is no error here: the call's status has the reason. */
bool call_await(Call *call, Batch *batch, Deadline deadline, GError **error);

/* The message as gRPC sends it. NULL passes through. */
GBytes *call_pack(const ProtobufCMessage *message);

/* Sends `message` and then `last`, either of which may be NULL. Fails with UNAVAILABLE if the call
 * is over. */
bool call_send(Call *call, GBytes *message, const grpc_op *last, Deadline deadline, GError **error);

/* Waits up to `wait_ms`. Returns whether call_receive would return at once. */
bool call_is_readable(Call *call, gint64 wait_ms);

/* Of the message that call_receive would return at once; otherwise 0. */
size_t call_incoming_size(const Call *call);

/* The next message; NULL with no error if there are no more. After INVALID_ARGUMENT, which means
 * that this message was malformed, the next can still be read. */
void *call_receive(Call *call, Arena *arena, const ProtobufCMessageDescriptor *type,
                   Deadline deadline, GError **error);

/* Reads all remaining messages, and drops them. */
bool call_discard(Call *call, Deadline deadline, GError **error);
