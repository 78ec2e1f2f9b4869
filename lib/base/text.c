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

static bool is_display_control(gunichar c)
{
    bool breaks_line = c == 0x2028 || c == 0x2029;
    bool overrides_direction = (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    return g_unichar_iscntrl(c) || breaks_line || overrides_direction;
}

void text_append_printable(GString *line, const char *bytes, size_t size)
{
    g_autofree char *mended =
        text_is_sound(bytes, size) ? NULL : g_utf8_make_valid(bytes, (gssize)size);
    const char *at = mended ? mended : bytes, *end = at + (mended ? strlen(mended) : size);
    const char *copied_to = at;
    for (; at < end; at = g_utf8_next_char(at)) {
        if (g_ascii_isprint(*at) || !is_display_control(g_utf8_get_char(at)))
            continue;
        g_string_append_len(line, copied_to, at - copied_to);
        copied_to = g_utf8_next_char(at);
        if (*at == '\n')
            g_string_append(line, "\\n");
        else
            g_string_append_printf(line, "\\u%04x", g_utf8_get_char(at));
    }
    g_string_append_len(line, copied_to, end - copied_to);
}

const char *text_printable(Arena *arena, const char *string)
{
    GString *line = arena_string(arena);
    text_append_printable(line, string, strlen(string));
    return line->str;
}
