#include "fake_screen.h"

enum { LINE = 100, COLUMN = 200, WIDTH = 1000, MOST_ELEMENTS = 50 };

static const char *cut_off(char *text, char mark)
{
    char *at = strchr(text, mark);
    if (at)
        *at++ = '\0';
    return at;
}

static ScreenElement read_element(char *text, Rect rect)
{
    const char *state = cut_off(text, '+'), *value = cut_off(text, '='),
               *label = cut_off(text, ':');
    rect.width = g_str_equal(text, "row") ? WIDTH : rect.width;
    return (ScreenElement){
        .role = role_from_name(text),
        .label = label,
        .value = value,
        .whole_value = value,
        .rect = rect,
        .state = (g_strcmp0(state, "on") == 0 ? ELEMENT_CHECKED : 0) |
                 (g_strcmp0(state, "off") == 0 ? ELEMENT_UNCHECKED : 0) |
                 (g_strcmp0(state, "disabled") == 0 ? ELEMENT_DISABLED : 0) |
                 (g_strcmp0(state, "password") == 0 ? ELEMENT_PASSWORD : 0) |
                 (g_str_equal(text, "field") ? ELEMENT_EDITABLE : 0) |
                 (g_str_equal(text, "list") ? ELEMENT_SCROLLABLE : 0),
    };
}

const Screen *fake_screen(Arena *arena, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    ScreenElement *elements = ARENA_NEW(arena, ScreenElement, MOST_ELEMENTS);
    Screen *screen = ARENA_NEW(arena, Screen, 1);
    *screen = (Screen){SCREEN_ANDROID, arena_strdup(arena, lines[0]), "com.example",
                       .elements = elements};
    for (int line = 1; lines[line]; line++) {
        g_auto(GStrv) parts = g_strsplit(lines[line], ";", -1);
        for (int column = 0; parts[column]; column++) {
            Rect rect = {column * COLUMN, line * LINE, COLUMN, LINE};
            elements[screen->count] = read_element(arena_strdup(arena, parts[column]), rect);
            elements[screen->count].id = screen->count + 1;
            screen->count++;
        }
    }
    return screen;
}
