#include "screen/source.h"

#include "base/fault.h"
#include "base/text.h"
#include "screen/screen.h"
#include "screen/words.h"

#include <string.h>

enum {
    LONGEST_DECLARATION = 100,
};

static const char UTF8_MARK[] = "\xEF\xBB\xBF";

static gunichar utf16_unit(const guchar *at, bool big_endian)
{
    return big_endian ? at[0] << 8 | at[1] : at[1] << 8 | at[0];
}

/* GLib's converters refuse a whole text for one lone surrogate, which text_mend replaces. */
static const char *decode_utf16(Arena *arena, const guchar *bytes, size_t size, bool big_endian)
{
    GString *text = arena_string(arena);
    for (size_t i = 0; i + 2 <= size; i += 2) {
        gunichar c = utf16_unit(bytes + i, big_endian);
        gunichar next = i + 4 <= size ? utf16_unit(bytes + i + 2, big_endian) : 0;
        if (words_join_surrogates(&c, next))
            i += 2;
        g_string_append_unichar(text, g_unichar_validate(c) ? c : 0xFFFD);
    }
    return text_mend(arena, text->str, text->len);
}

/* A source that is not UTF-8 may declare what it is. If it does not, its stray bytes are mended. */
static const char *decode_bytes(Arena *arena, const char *bytes, size_t size)
{
    if (text_is_sound(bytes, size))
        return arena_copy(arena, bytes, size);
    const char *head = arena_copy(arena, bytes, MIN(size, LONGEST_DECLARATION));
    const char *declared = g_str_has_prefix(head, "<?xml") ? strstr(head, "encoding=") : NULL;
    if (declared) {
        g_auto(GStrv) parts = g_strsplit_set(declared, "\"'", 3);
        bool is_legacy = parts[1] && g_ascii_strncasecmp(parts[1], "UTF", strlen("UTF")) != 0;
        gsize length = 0;
        g_autofree char *text =
            is_legacy ? g_convert(bytes, (gssize)size, "UTF-8", parts[1], NULL, &length, NULL)
                      : NULL;
        if (text)
            return text_mend(arena, text, length);
    }
    return text_mend(arena, bytes, size);
}

/* A source starts with an ASCII character, so UTF-16 shows even without its mark. */
static const char *decode(Arena *arena, const char *bytes, size_t size)
{
    const guchar *start = (const guchar *)bytes;
    bool little = size >= 2 && (start[1] == 0 || (start[0] == 0xFF && start[1] == 0xFE));
    bool big = size >= 2 && (start[0] == 0 || (start[0] == 0xFE && start[1] == 0xFF));
    return little || big ? decode_utf16(arena, start, size, big) : decode_bytes(arena, bytes, size);
}

static bool open_text(Source *source, Arena *arena, const char *text, GError **error)
{
    while (g_str_has_prefix(text, UTF8_MARK))
        text += strlen(UTF8_MARK);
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
    if (!open_text(source, arena, decode(arena, bytes, size), error))
        return false;

    const json_t *value =
        json_is_string(source->json) ? source->json : json_object_get(source->json, "value");
    if (json_doc_text(value, "error"))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "this is an error reply from Appium, not a page source");
    return !json_is_string(value) || open_text(source, arena, json_string_value(value), error);
}
