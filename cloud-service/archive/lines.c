#include "archive/lines.h"

#include "base/fault.h"
#include "message/json.h"
#include "whytap/archive/v1/archive.pb-c.h"
#include "whytap/v1/host_service.pb-c.h"

#include <errno.h>
#include <string.h>

/* More than the largest event with every byte escaped. */
enum { LONGEST_LINE_MIB = 32 };

/* With its line break; empty at the end of the file. */
static bool read_line(GString *line, Lines *lines, GError **error)
{
    g_string_truncate(line, 0);
    lines->number++;
    for (int byte = 0; byte != '\n' && (byte = getc_unlocked(lines->file)) != EOF;) {
        if (line->len == (size_t)LONGEST_LINE_MIB << 20)
            return FAULT(error, FAULT_INVALID_ARGUMENT,
                         "it is longer than %d MiB, which no line of an export is",
                         LONGEST_LINE_MIB);
        g_string_append_c(line, (char)byte);
    }
    if (ferror(lines->file))
        return FAULT(error, FAULT_INVALID_ARGUMENT, "cannot read it: %s", g_strerror(errno));
    if (lines->copy &&
        (fwrite(line->str, 1, line->len, lines->copy) < line->len || fflush(lines->copy) != 0))
        return FAULT(error, FAULT_RESOURCE_EXHAUSTED,
                     "cannot keep a copy in %s: %s; set TMPDIR to a folder with more room",
                     g_get_tmp_dir(), g_strerror(errno));
    return true;
}

static ProtobufCMessage *parse(Arena *arena, const char *text, GError **error)
{
    if (text[strspn(text, " \t")] == '[')
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                          "a list begins here, but each line must be one object; jq -c '.[]' "
                          "makes it so");
    json_error_t problem;
    json_t *json = json_doc_adopt(arena, json_loads(text, JSON_REJECT_DUPLICATES, &problem));
    if (!json && json_error_code(&problem) == json_error_null_character)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                          "a text holds \\u0000, which cannot be stored; remove it");
    if (!json) {
        /* What it is near may be a prompt. */
        const char *quote = strstr(problem.text, " near '");
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                          "this is not one whole JSON object (column %d: %.*s)", problem.column,
                          (int)(quote ? (size_t)(quote - problem.text) : strlen(problem.text)),
                          problem.text);
    }
    bool is_head = json_object_get(json, "task") || json_object_get(json, "record_count");
    return message_from_json(
        arena, is_head ? &pb__task_head__descriptor : &pb__report_request__descriptor, json, error);
}

ProtobufCMessage *lines_next(Lines *lines, Arena *arena, GError **error)
{
    g_autoptr(GString) line = g_string_new("");
    while (read_line(line, lines, error) && line->len > 0) {
        if (!g_utf8_validate_len(line->str, line->len, NULL))
            return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                              "this is not UTF-8; unpack the file, or convert it with iconv");
        const char *text =
            line->str + (g_str_has_prefix(line->str, "\uFEFF") ? strlen("\uFEFF") : 0);
        if (text[strspn(text, " \t\r\n")] != '\0')
            return parse(arena, text, error);
    }
    return NULL;
}
