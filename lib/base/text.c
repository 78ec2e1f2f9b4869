#include "base/text.h"

#include <string.h>

/* GLib looks at one byte at a time, so the ASCII at the start is passed over in blocks, which the
 * compiler turns into vector instructions. */
bool text_is_sound(const char *bytes, size_t size)
{
    enum { BLOCK = 64 };
    for (; size >= BLOCK; bytes += BLOCK, size -= BLOCK) {
        guchar odd = 0;
        for (int i = 0; i < BLOCK; i++)
            odd |= (signed char)bytes[i] <= 0;
        if (odd)
            break;
    }
    return size == 0 || g_utf8_validate_len(bytes, size, NULL);
}

char *text_mend(Arena *arena, const char *bytes, size_t size)
{
    return text_is_sound(bytes, size)
               ? arena_copy(arena, bytes, size)
               : arena_adopt(arena, g_utf8_make_valid(bytes, (gssize)size), g_free);
}

const char *text_trim(Arena *arena, const char *text)
{
    if (!text)
        return NULL;
    char *trimmed = g_strstrip(arena_strdup(arena, text));
    return *trimmed ? trimmed : NULL;
}

const char *text_shorten(Arena *arena, const char *text, size_t limit, const char *mark)
{
    if (strnlen(text, limit + 1) <= limit)
        return text;
    const char *end = g_utf8_find_prev_char(text, text + limit - strlen(mark) + 1);
    return arena_printf(arena, "%.*s%s", end ? (int)(end - text) : 0, text, mark);
}

static bool steers_the_display(gunichar c)
{
    bool breaks_line = c == 0x2028 || c == 0x2029;
    bool overrides_direction = (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    return g_unichar_iscntrl(c) || breaks_line || overrides_direction;
}

const char *text_printable(Arena *arena, const char *string)
{
    GString *line = arena_string(arena);
    for (const char *at = text_mend(arena, string, strlen(string)); *at;
         at = g_utf8_next_char(at)) {
        if (g_ascii_isprint(*at)) {
            g_string_append_c(line, *at);
            continue;
        }
        gunichar c = g_utf8_get_char(at);
        if (c == '\n')
            g_string_append(line, "\\n");
        else if (steers_the_display(c))
            g_string_append_printf(line, "\\u%04x", c);
        else
            g_string_append_unichar(line, c);
    }
    return line->str;
}
