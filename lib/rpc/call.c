#include "rpc/call.h"

#include "base/fault.h"
#include "message/message.h"
#include "rpc/inflate.h"

#include <grpc/byte_buffer.h>
#include <grpc/byte_buffer_reader.h>

void call_init(Call *call)
{
    *call = (Call){.queue = grpc_completion_queue_create_for_pluck(NULL)};
}

void call_start(Call *call, Batch *batch, const grpc_op *ops, size_t count)
{
    bool started = grpc_call_start_batch(call->handle, ops, count, batch, NULL) == GRPC_CALL_OK;
    batch->state = started ? BATCH_PENDING : BATCH_FAILED;
}

static bool pluck(Call *call, Batch *batch, gint64 milliseconds)
{
    if (batch->state != BATCH_PENDING)
        return true;
    grpc_event event =
        grpc_completion_queue_pluck(call->queue, batch, rpc_core_time(milliseconds), NULL);
    if (event.type != GRPC_OP_COMPLETE)
        return false;
    batch->state = event.success ? BATCH_SUCCEEDED : BATCH_FAILED;
    return true;
}

bool call_poll(Call *call, Batch *batch)
{
    return pluck(call, batch, 0);
}

/* gRPC writes to a pending batch's memory, so a batch must end before its memory goes. */
static void cancel_and_await(Call *call, Batch *batch)
{
    if (batch->state != BATCH_PENDING)
        return;
    grpc_call_cancel(call->handle, NULL);
    pluck(call, batch, G_MAXINT);
}

bool call_await(Call *call, Batch *batch, Deadline deadline, GError **error)
{
    while (!pluck(call, batch, deadline_slice_ms(deadline))) {
        if (!deadline_check(deadline, error)) {
            if (call->timeout_message)
                grpc_call_cancel_with_status(call->handle, GRPC_STATUS_RESOURCE_EXHAUSTED,
                                             call->timeout_message, NULL);
            cancel_and_await(call, batch);
            return false;
        }
    }
    return true;
}

void call_clear(Call *call)
{
    cancel_and_await(call, &call->receiving);
    cancel_and_await(call, &call->ending);
    g_clear_pointer(&call->incoming, grpc_byte_buffer_destroy);
    g_clear_pointer(&call->handle, grpc_call_unref);
    grpc_completion_queue_destroy(call->queue);
}

GBytes *call_pack(const ProtobufCMessage *message)
{
    if (!message)
        return NULL;
    uint8_t *data = g_malloc(protobuf_c_message_get_packed_size(message) + 1); /* never NULL */
    return g_bytes_new_take(data, protobuf_c_message_pack(message, data));
}

/* Shares the bytes, and does not copy them. */
static grpc_byte_buffer *to_buffer(GBytes *message)
{
    gsize size;
    void *data = (void *)g_bytes_get_data(message, &size);
    grpc_slice slice = grpc_slice_new_with_user_data(data, size, (GDestroyNotify)g_bytes_unref,
                                                     g_bytes_ref(message));
    grpc_byte_buffer *buffer = grpc_raw_byte_buffer_create(&slice, 1);
    grpc_slice_unref(slice);
    return buffer;
}

bool call_send(Call *call, GBytes *message, const grpc_op *last, Deadline deadline, GError **error)
{
    grpc_byte_buffer *buffer = message ? to_buffer(message) : NULL;
    grpc_op ops[3];
    size_t count = 0;
    if (!call->headers_sent)
        ops[count++] = (grpc_op){
            .op = GRPC_OP_SEND_INITIAL_METADATA,
            .data.send_initial_metadata = {.count = call->header_count, .metadata = call->headers},
        };
    if (buffer)
        ops[count++] = (grpc_op){.op = GRPC_OP_SEND_MESSAGE, .data.send_message = {buffer}};
    if (last)
        ops[count++] = *last;
    call->headers_sent = true;

    Batch sending;
    call_start(call, &sending, ops, count);
    bool in_time = call_await(call, &sending, deadline, error);
    g_clear_pointer(&buffer, grpc_byte_buffer_destroy);
    if (!in_time)
        return false;
    if (sending.state != BATCH_SUCCEEDED)
        return FAULT(error, FAULT_UNAVAILABLE, "the call was cut off");
    return true;
}

static void start_receiving(Call *call)
{
    grpc_op op = {.op = GRPC_OP_RECV_MESSAGE, .data.recv_message = {&call->incoming}};
    if (call->receiving.state == BATCH_UNUSED)
        call_start(call, &call->receiving, &op, 1);
}

bool call_is_readable(Call *call, gint64 wait_ms)
{
    start_receiving(call);
    return pluck(call, &call->receiving, wait_ms);
}

size_t call_incoming_size(const Call *call)
{
    if (call->receiving.state == BATCH_PENDING || !call->incoming)
        return 0;
    return grpc_byte_buffer_length(call->incoming);
}

static void *unpack(Arena *arena, const ProtobufCMessageDescriptor *type, grpc_byte_buffer *buffer,
                    GError **error)
{
    grpc_byte_buffer_reader reader;
    if (!grpc_byte_buffer_reader_init(&reader, buffer))
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT, "the message cannot be read");
    grpc_slice slice = grpc_byte_buffer_reader_readall(&reader);
    ProtobufCBinaryData bytes = {GRPC_SLICE_LENGTH(slice), GRPC_SLICE_START_PTR(slice)};
    g_autoptr(Arena) scratch = arena_new();
    bool is_plain =
        buffer->data.raw.compression == GRPC_COMPRESS_NONE || rpc_inflate(&bytes, scratch, error);
    void *message = is_plain ? message_unpack(arena, type, bytes, error) : NULL;
    grpc_slice_unref(slice);
    grpc_byte_buffer_reader_destroy(&reader);
    return message;
}

void *call_receive(Call *call, Arena *arena, const ProtobufCMessageDescriptor *type,
                   Deadline deadline, GError **error)
{
    start_receiving(call);
    if (!call_await(call, &call->receiving, deadline, error) || !call->incoming)
        return NULL;
    call->receiving.state = BATCH_UNUSED;
    void *message = unpack(arena, type, call->incoming, error);
    g_clear_pointer(&call->incoming, grpc_byte_buffer_destroy);
    return message;
}

bool call_discard(Call *call, Deadline deadline, GError **error)
{
    for (;;) {
        start_receiving(call);
        if (!call_await(call, &call->receiving, deadline, error))
            return false;
        if (!call->incoming)
            return true;
        call->receiving.state = BATCH_UNUSED;
        g_clear_pointer(&call->incoming, grpc_byte_buffer_destroy);
    }
}
