#include "base/json_doc.h"

#include "base/fault.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { ESCAPE_LENGTH = 6 }; /* \uXXXX */

/* The UTF-16 unit that the escape at `at` stands for, or -1 if there is no \u escape there. */
static int escaped_unit(const char *at)
{
    if (at[0] != '\\' || at[1] != 'u')
        return -1;
    int unit = 0;
    for (int i = 2; i < ESCAPE_LENGTH; i++) {
        if (!g_ascii_isxdigit(at[i]))
            return -1;
        unit = unit * 16 + g_ascii_xdigit_value(at[i]);
    }
    return unit;
}

static bool is_high_surrogate(int unit)
{
    return unit >= 0xD800 && unit <= 0xDBFF;
}

static bool is_low_surrogate(int unit)
{
    return unit >= 0xDC00 && unit <= 0xDFFF;
}

/* Jansson rejects a whole document for one escaped NUL or lone surrogate. Each becomes U+FFFD,
 * whose escape has the same length, so this works in place. */
static void replace_bad_escapes(char *source)
{
    for (char *at = strchr(source, '\\'); at && at[1]; at = strchr(at + 2, '\\')) {
        int unit = escaped_unit(at);
        if (is_high_surrogate(unit) && is_low_surrogate(escaped_unit(at + ESCAPE_LENGTH)))
            at += ESCAPE_LENGTH;
        else if (unit == 0 || is_high_surrogate(unit) || is_low_surrogate(unit))
            memcpy(at, (char[]){'\\', 'u', 'f', 'f', 'f', 'd'}, ESCAPE_LENGTH);
    }
}

json_t *json_doc_parse(Arena *arena, const char *bytes, size_t size, GError **error)
{
    g_autoptr(Arena) scratch = arena_new();
    char *source = text_mend(scratch, bytes, size);
    replace_bad_escapes(source);

    json_error_t problem;
    json_t *value = json_loads(source, JSON_DECODE_ANY, &problem);
    if (!value)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT, "line %d: %s", problem.line,
                          text_mend(scratch, problem.text, strlen(problem.text)));
    return json_doc_adopt(arena, value);
}

static void release(void *value)
{
    json_decref(value);
}

json_t *json_doc_adopt(Arena *arena, json_t *value)
{
    return arena_adopt(arena, value, release);
}

const char *json_doc_dump(Arena *arena, const json_t *value)
{
    return arena_adopt(arena, json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY), free);
}

const char *json_doc_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

json_t *json_doc_string(const char *string)
{
    if (!string)
        return json_null();
    g_autofree char *text = g_utf8_make_valid(string, -1);
    return json_string_nocheck(text);
}
