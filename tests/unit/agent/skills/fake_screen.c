#include "fake_screen.h"

enum { LINE = 100, COLUMN = 200, WIDTH = 1000, MOST_ELEMENTS = 50 };

static const char *cut_off(char *text, char mark)
{
    char *at = strchr(text, mark);
    if (at)
        *at++ = '\0';
    return at;
}

static ElementState read_state(const char *name, Role role)
{
    static const struct {
        const char *name;
        ElementState bit;
    } states[] = {
        {"on", ELEMENT_CHECKED},
        {"off", ELEMENT_UNCHECKED},
        {"disabled", ELEMENT_DISABLED},
        {"password", ELEMENT_PASSWORD},
        {"guessed", ELEMENT_LABEL_GUESSED},
    };
    ElementState state = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(states); i++)
        state |= g_strcmp0(name, states[i].name) == 0 ? states[i].bit : 0;
    state |= role == ROLE_FIELD ? ELEMENT_EDITABLE : 0;
    state |= role == ROLE_LIST ? ELEMENT_SCROLLABLE : 0;
    return state;
}

static ScreenElement read_element(char *text, Rect rect)
{
    const char *test_id = cut_off(text, '#');
    const char *state = cut_off(text, '+');
    const char *value = cut_off(text, '=');
    const char *label = cut_off(text, ':');
    const Role role = role_from_name(text);
    rect.width = role == ROLE_ROW ? WIDTH : rect.width;
    return (ScreenElement){.role = role,
                           .label = label,
                           .whole_label = label,
                           .value = value,
                           .whole_value = value,
                           .test_id = test_id,
                           .rect = rect,
                           .state = read_state(state, role)};
}

/* Makes a group of the elements from `first` on, and puts them in the row that starts it. */
static void close_line(Arena *arena, ScreenElement *first, ScreenElement *end)
{
    ElementGroup *group = ARENA_NEW(arena, ElementGroup, 1);
    *group = (ElementGroup){first->id, end[-1].id, first->group};
    for (ScreenElement *element = first; end - first > 1 && element < end; element++) {
        element->group = group;
        if (element > first && first->role == ROLE_ROW)
            element->parent_id = first->id;
    }
}

static const char **list_texts(Arena *arena, Screen *screen)
{
    const char **texts = ARENA_NEW(arena, const char *, 2 * (size_t)screen->count);
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *element = &screen->elements[i];
        if (element->label)
            texts[screen->text_count++] = element->label;
        if (element->value && element->role != ROLE_FIELD)
            texts[screen->text_count++] = element->value;
    }
    return texts;
}

const Screen *fake_screen(Arena *arena, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    ScreenElement *elements = ARENA_NEW(arena, ScreenElement, MOST_ELEMENTS);
    ElementGroup *whole = ARENA_NEW(arena, ElementGroup, 1);
    Screen *screen = ARENA_NEW(arena, Screen, 1);
    *screen = (Screen){SCREEN_ANDROID, arena_strdup(arena, lines[0]), "com.example",
                       .elements = elements};
    int list_id = 0;
    for (int line = 1; lines[line]; line++) {
        const bool is_in_list = lines[line][0] == ' ';
        g_auto(GStrv) parts = g_strsplit(lines[line] + is_in_list, ";", -1);
        ScreenElement *first = &elements[screen->count];
        for (int column = 0; parts[column]; column++) {
            Rect rect = {column * COLUMN, line * LINE, COLUMN, LINE};
            ScreenElement *element = &elements[screen->count++];
            *element = read_element(arena_strdup(arena, parts[column]), rect);
            element->id = screen->count;
            element->group = whole;
            element->parent_id = is_in_list ? list_id : 0;
            list_id = element->role == ROLE_LIST ? element->id : list_id;
        }
        close_line(arena, first, &elements[screen->count]);
    }
    *whole = (ElementGroup){.first_id = 1, .last_id = screen->count};
    screen->texts = list_texts(arena, screen);
    return screen;
}
