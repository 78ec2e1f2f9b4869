/* An export's bytes as messages, a line at a time. Private to this folder. */
#pragma once

#include "base/arena.h"

#include <protobuf-c/protobuf-c.h>
#include <stdio.h>

typedef struct {
    FILE *file;
    FILE *copy;    /* gets all that is read; may be NULL */
    size_t number; /* of the line that was read last, from 1 */
} Lines;

/* The next TaskHead or Event; NULL with no error at the end. Blank lines are passed over. Fails
 * with INVALID_ARGUMENT, and leaves it to the caller to name the line. */
ProtobufCMessage *lines_next(Lines *lines, Arena *arena, GError **error);
