#include "server/relay.h"

#include "base/fault.h"
#include "message/message.h"
#include "request/frame.h"
#include "server/reply.h"
#include "server/sign_in.h"

#include <string.h>

enum { BLOCK_SIZE = 64 << 10 };

/* A type with no fields, in which protobuf-c keeps every field as it came. */
static const ProtobufCMessageDescriptor any_message = {
    .magic = PROTOBUF_C__MESSAGE_DESCRIPTOR_MAGIC,
    .name = "message",
    .sizeof_message = sizeof(ProtobufCMessage),
};

typedef struct {
    HttpExchange *exchange;
    RpcStream *stream; /* NULL once the status is among the frames */
    GString *frames;
    size_t sent; /* of the frames' bytes */
} Relay;

static bool start(Relay *relay, GError **error)
{
    HttpExchange *exchange = relay->exchange;
    const char *token = sign_in_token(exchange, error);
    FramePayload payload;
    if (!token || !frame_read_message(&payload, exchange->body->str, exchange->body->len, error))
        return false;
    g_autoptr(Arena) arena = arena_new();
    const ProtobufCMessage *request = message_unpack(
        arena, &any_message, (ProtobufCBinaryData){payload.size, (uint8_t *)payload.bytes}, error);
    if (!request)
        return false;
    relay->stream = rpc_stream_new(exchange_cloud(exchange, token), exchange->route.name);
    if (!rpc_stream_send(relay->stream, request, exchange_deadline(exchange), error))
        return false;
    return rpc_stream_close(relay->stream, exchange_deadline(exchange), error);
}

static void finish(Relay *relay, const GError *error)
{
    frame_append_status(relay->frames, error);
    g_clear_pointer(&relay->stream, rpc_stream_free);
}

static void await_frame(Relay *relay)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    struct MHD_Connection *connection = relay->exchange->connection;
    MHD_set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT, 0U);
    const ProtobufCMessage *answer = rpc_stream_receive(relay->stream, arena, &any_message,
                                                        exchange_deadline(relay->exchange), &error);
    MHD_set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT,
                              (unsigned)EXCHANGE_IDLE_SECONDS);

    g_string_truncate(relay->frames, 0);
    relay->sent = 0;
    if (!answer) {
        /* If the browser is still connected, the call was cancelled because the Console is
         * stopping. */
        if (fault_is(error, FAULT_CANCELLED))
            error->code = FAULT_UNAVAILABLE;
        finish(relay, error);
        return;
    }
    ProtobufCBinaryData bytes = message_pack(arena, answer);
    frame_append_message(relay->frames, (FramePayload){(const char *)bytes.data, bytes.len});
}

static ssize_t read_frames(void *context, uint64_t position G_GNUC_UNUSED, char *out, size_t room)
{
    Relay *relay = context;
    if (relay->sent == relay->frames->len && !relay->stream)
        return MHD_CONTENT_READER_END_OF_STREAM;
    if (relay->sent == relay->frames->len)
        await_frame(relay);
    size_t size = MIN(room, relay->frames->len - relay->sent);
    memcpy(out, relay->frames->str + relay->sent, size);
    relay->sent += size;
    return (ssize_t)size;
}

static void free_stream(void *context)
{
    rpc_stream_free(((Relay *)context)->stream);
}

enum MHD_Result relay_call(HttpExchange *exchange)
{
    Relay *relay = ARENA_NEW(exchange->arena, Relay, 1);
    *relay = (Relay){.exchange = exchange, .frames = arena_string(exchange->arena)};
    arena_adopt(exchange->arena, relay, free_stream);
    g_autoptr(GError) error = NULL;
    if (!start(relay, &error))
        finish(relay, error);

    struct MHD_Response *response =
        MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_SIZE, read_frames, relay, NULL);
    MHD_add_response_header(response, "X-Accel-Buffering", "no"); /* nginx would hold live steps */
    return reply_send(exchange, MHD_HTTP_OK, "application/grpc-web+proto", response);
}
