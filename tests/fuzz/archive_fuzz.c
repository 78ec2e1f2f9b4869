/* The lines of an export. */
#include "archive/lines.h"
#include "base/fault.h"
#include "fuzz.h"
#include "message/json.h"

FUZZ()
{
    g_autoptr(GError) error = NULL;
    Lines lines = {.file = fmemopen(arena_copy(arena, bytes, size), size, "r")};
    g_assert(lines.file);
    for (const ProtobufCMessage *line; (line = lines_next(&lines, arena, &error));) {
        /* What is written reads back as the same. */
        json_t *json = message_to_json(arena, line);
        const ProtobufCMessage *again = message_from_json(arena, line->descriptor, json, NULL);
        g_assert(again && json_equal(json, message_to_json(arena, again)));
    }
    g_assert(!error || fault_is(error, FAULT_INVALID_ARGUMENT));
    fclose(lines.file);
}
