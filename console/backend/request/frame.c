#include "request/frame.h"

#include "base/fault.h"

#include <string.h>

enum { HEAD_SIZE = 5, FLAGS_MESSAGE = 0, FLAGS_TRAILERS = 0x80 };

bool frame_read_message(FramePayload *message, const char *body, size_t size, GError **error)
{
    guint32 length = 0;
    if (size >= HEAD_SIZE)
        memcpy(&length, body + 1, sizeof length);
    if (size < HEAD_SIZE || body[0] != FLAGS_MESSAGE || g_ntohl(length) != size - HEAD_SIZE)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "the body must be one gRPC-Web message, with no compression");
    *message = (FramePayload){body + HEAD_SIZE, size - HEAD_SIZE};
    return true;
}

static void append_frame(GString *out, int flags, FramePayload payload)
{
    guint32 length = g_htonl((guint32)payload.size);
    g_string_append_c(out, (char)flags);
    g_string_append_len(out, (const char *)&length, sizeof length);
    g_string_append_len(out, payload.bytes, (gssize)payload.size);
}

void frame_append_message(GString *out, FramePayload message)
{
    append_frame(out, FLAGS_MESSAGE, message);
}

void frame_append_status(GString *out, const GError *error)
{
    g_autofree char *message = g_uri_escape_string(error ? error->message : "", NULL, FALSE);
    g_autofree char *trailers = g_strdup_printf("grpc-status: %d\r\ngrpc-message: %s\r\n",
                                                error ? error->code : 0, message);
    append_frame(out, FLAGS_TRAILERS, (FramePayload){trailers, strlen(trailers)});
}
