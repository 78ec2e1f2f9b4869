/* Passes a gRPC-Web call on to the cloud, and its answers back. A unary call is a stream of one
 * answer, so this knows no method. */
#include "base/fault.h"
#include "message/message.h"
#include "request/frame.h"
#include "server/visit.h"

#include <poll.h>
#include <string.h>

enum { BLOCK_SIZE = 64 << 10 };

/* A type with no fields, in which protobuf-c keeps every field as it came. */
static const ProtobufCMessageDescriptor any_message = {
    .magic = PROTOBUF_C__MESSAGE_DESCRIPTOR_MAGIC,
    .name = "message",
    .sizeof_message = sizeof(ProtobufCMessage),
};

typedef struct {
    Visit *visit;
    RpcStream *stream; /* NULL once the status is among the frames */
    GString *frames;
    size_t sent; /* of the frames' bytes */
} Relay;

RpcClient *relay_client(const Visit *visit, const char *token)
{
    Line *line = visit->line;
    if (g_strcmp0(line->token, token) != 0) {
        rpc_client_free(line->client);
        g_free(line->token);
        *line = (Line){rpc_client_new(visit->setup->cloud, token), g_strdup(token)};
    }
    return line->client;
}

void relay_free_line(Line *line)
{
    rpc_client_free(line->client);
    g_free(line->token);
    g_free(line);
}

static bool has_hung_up(void *context)
{
    const Visit *visit = context;
    struct pollfd peer = {
        .fd = MHD_get_connection_info(visit->connection, MHD_CONNECTION_INFO_CONNECTION_FD)
                  ->connect_fd,
        .events = POLLRDHUP,
    };
    return poll(&peer, 1, 0) > 0;
}

Deadline relay_patience(Visit *visit)
{
    return (Deadline){.at = G_MAXINT64, .cancelled = has_hung_up, .context = visit};
}

static bool start(Relay *relay, GError **error)
{
    Visit *visit = relay->visit;
    const char *token = entrance_token(visit, error);
    FramePayload payload;
    if (!token || !frame_read_message(&payload, visit->body->str, visit->body->len, error))
        return false;
    g_autoptr(Arena) arena = arena_new();
    const ProtobufCMessage *request = message_unpack(
        arena, &any_message, (ProtobufCBinaryData){payload.size, (uint8_t *)payload.bytes}, error);
    if (!request)
        return false;
    relay->stream = rpc_stream_new(relay_client(visit, token), visit->route.name);
    return rpc_stream_send(relay->stream, request, relay_patience(visit), error) &&
           rpc_stream_close(relay->stream, relay_patience(visit), error);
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
    struct MHD_Connection *connection = relay->visit->connection;
    MHD_set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT, 0U);
    const ProtobufCMessage *answer = rpc_stream_receive(relay->stream, arena, &any_message,
                                                        relay_patience(relay->visit), &error);
    MHD_set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT,
                              (unsigned)VISIT_IDLE_SECONDS);

    g_string_truncate(relay->frames, 0);
    relay->sent = 0;
    if (!answer) {
        /* Whoever is still there to read this was cut off by the Console's stopping. */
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

static void abandon(void *context)
{
    rpc_stream_free(((Relay *)context)->stream);
}

enum MHD_Result relay_call(Visit *visit)
{
    Relay *relay = ARENA_NEW(visit->arena, Relay, 1);
    *relay = (Relay){.visit = visit, .frames = arena_string(visit->arena)};
    arena_adopt(visit->arena, relay, abandon);
    g_autoptr(GError) error = NULL;
    if (!start(relay, &error))
        finish(relay, error);

    struct MHD_Response *response =
        MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_SIZE, read_frames, relay, NULL);
    MHD_add_response_header(response, "X-Accel-Buffering", "no"); /* nginx would hold live steps */
    return reply_send(visit, MHD_HTTP_OK, "application/grpc-web+proto", response);
}
