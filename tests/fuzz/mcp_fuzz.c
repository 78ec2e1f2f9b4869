/* What an MCP client sends. The server has no device, model, skills or history. */
#include "base/fault.h"
#include "fuzz.h"
#include "mcp/server.h"

#include <stdlib.h>
#include <string.h>

#define LAST_ID G_GINT64_CONSTANT(7316052948817364201)

/* The linker puts these in place of the real ones, so that no input opens a connection or a file.
 * NOLINTBEGIN: the linker chooses the names. */
Device *__wrap_device_open(const DeviceSettings *, const char *, Deadline, GError **);
Device *__wrap_device_open(const DeviceSettings *settings G_GNUC_UNUSED,
                           const char *app G_GNUC_UNUSED, Deadline stop G_GNUC_UNUSED,
                           GError **error)
{
    return FAULT_NULL(error, FAULT_UNAVAILABLE, "there is no device");
}

World *__wrap_recorder_load_world(Arena *, Journal *, const char *, GError **);
World *__wrap_recorder_load_world(Arena *arena G_GNUC_UNUSED, Journal *journal G_GNUC_UNUSED,
                                  const char *task_id, GError **error)
{
    return FAULT_NULL(error, FAULT_NOT_FOUND, "there is no task %s", task_id);
}
/* NOLINTEND */

/* The client's bytes, and then one sound request. */
static FILE *open_input(const char *bytes, size_t size)
{
    FILE *input = tmpfile();
    g_assert(input && fwrite(bytes, 1, size, input) == size);
    fprintf(input, "\n{\"id\": %" G_GINT64_FORMAT ", \"method\": \"last\"}\n", LAST_ID);
    rewind(input);
    return input;
}

FUZZ()
{
    FILE *input = open_input(bytes, size);
    char *output = NULL;
    size_t output_size = 0;
    const McpOptions options = {
        .context.resources = {.stop = DEADLINE_NEVER,
                              .device_settings.capabilities = json_doc_adopt(arena, json_object())},
        .version = "0",
        .input = fileno(input),
        .output = open_memstream(&output, &output_size),
    };
    mcp_serve(&options);
    fclose(input);
    fclose(options.output);
    arena_adopt(arena, output, free);

    /* Whatever came before, the last request is answered, and each line is one answer. */
    bool has_answered_last = false;
    g_assert(g_str_has_suffix(output, "\n"));
    for (const char *line = output; *line; line = strchr(line, '\n') + 1) {
        const json_t *answer =
            json_doc_adopt(arena, json_loadb(line, strcspn(line, "\n"), 0, NULL));
        const json_t *id = json_object_get(answer, "id");
        g_assert(id && g_strcmp0(json_doc_text(answer, "jsonrpc"), "2.0") == 0);
        g_assert(!json_object_get(answer, "result") != !json_object_get(answer, "error"));
        has_answered_last |= json_integer_value(id) == LAST_ID;
    }
    g_assert(has_answered_last);
}
