/* gRPC-Web's framing: a byte of flags, a length in four bytes, and that many bytes. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *bytes;
    size_t size;
} FramePayload;

/* The message in a request's body, which it points into. Fails with INVALID_ARGUMENT unless the
 * body is exactly one frame, and that is not compressed. */
bool frame_read_message(FramePayload *message, const char *body, size_t size, GError **error);

void frame_append_message(GString *out, FramePayload message);

/* The frame that ends a response: OK if `error` is NULL, and otherwise its code and message. */
void frame_append_status(GString *out, const GError *error);
