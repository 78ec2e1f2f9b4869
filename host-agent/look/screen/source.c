#include "screen/source.h"

#include "base/fault.h"
#include "base/text.h"
#include "screen/screen.h"
#include "screen/words.h"

#include <string.h>

static bool open_text(Source *source, Arena *arena, const char *text, GError **error)
{
    const char *start = words_skip_space(text);
    if (!*start)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "the page source is empty");
    if (*start != '{' && *start != '"') {
        *source = (Source){.xml = text};
        return true;
    }
    *source = (Source){.json = json_doc_parse(arena, text, strlen(text), error)};
    return source->json != NULL;
}

bool source_open(Source *source, Arena *arena, const char *bytes, size_t size, GError **error)
{
    if (size > (size_t)SCREEN_LARGEST_MIB << 20)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "the page source is larger than %d MiB",
                     SCREEN_LARGEST_MIB);
    if (!open_text(source, arena, text_mend(arena, bytes, size), error))
        return false;

    const json_t *value =
        json_is_string(source->json) ? source->json : json_object_get(source->json, "value");
    if (json_doc_text(value, "error"))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "this is an error reply from Appium, not a page source");
    if (!json_is_string(value))
        return true;
    return open_text(source, arena, json_string_value(value), error);
}
