/* A screen as the model reads it. Whatever an app wrote is inside quotes, and cannot leave them. */
#include "base/text.h"
#include "screen/screen.h"
#include "screen/state.h"

#include <string.h>

enum {
    MAX_APP_LENGTH = 120,
    MAX_SUMMARY_LENGTH = 200,
    MAX_SUMMARY_PART_LENGTH = 40,
};

static const struct {
    ScreenMore bit;
    const char *direction;
} DIRECTIONS[] = {
    {SCREEN_MORE_ABOVE, "up"},
    {SCREEN_MORE_BELOW, "down"},
    {SCREEN_MORE_LEFT, "left"},
    {SCREEN_MORE_RIGHT, "right"},
};

/* Chat templates mark turns with <|im_start|>, </s>, <start_of_turn>, [INST] and the like, and a
 * server that tokenizes a prompt as one string would obey them. "1 < 2" and "[3]" are left. */
static bool opens_template_token(const char *at)
{
    if (at[0] == '<')
        return at[1] && !strchr(" =0123456789", at[1]);
    if (at[0] != '[')
        return false;
    size_t length = strspn(at + 1, "/_ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    return length >= strlen("INST") && at[1 + length] == ']';
}

static void append_quoted(GString *line, const char *text)
{
    g_string_append_c(line, '"');
    for (const char *at = text;; at++) {
        size_t plain = strcspn(at, "\"\\<[");
        text_append_printable(line, at, plain);
        at += plain;
        if (!*at)
            break;
        if (*at == '"' || *at == '\\')
            g_string_append_c(line, '\\');
        if (opens_template_token(at))
            g_string_append_printf(line, "\\u%04x", *at);
        else
            g_string_append_c(line, *at);
    }
    g_string_append_c(line, '"');
}

const char *screen_quote(Arena *arena, const char *text)
{
    GString *quoted = arena_string(arena);
    append_quoted(quoted, text);
    return quoted->str;
}

const char *screen_quote_short(Arena *arena, const char *text, size_t limit)
{
    return text ? screen_quote(arena, text_shorten(arena, text, limit, "…")) : "null";
}

static void append_field(GString *line, const char *prefix, const char *text)
{
    if (text)
        append_quoted(g_string_append(line, prefix), text);
}

static void append_options(GString *line, const ScreenElement *element)
{
    if (element->option_count == 0)
        return;
    for (int i = 0; i < element->option_count; i++)
        append_field(line, i == 0 ? " options=[" : ", ", element->options[i]);
    if (element->options_omitted > 0)
        g_string_append_printf(line, ", and %d more", element->options_omitted);
    g_string_append_c(line, ']');
}

const char *screen_render_element(Arena *arena, const ScreenElement *element)
{
    GString *line = g_string_append(arena_string(arena), role_name(element->role));
    append_field(line, " ", element->label);
    append_field(line, " value=", element->value);
    append_options(line, element);
    for (const StateName *row = state_names; row->name; row++) {
        if (row->listed && (element->state & row->bit))
            g_string_append(g_string_append_c(line, ' '), row->name);
    }
    return line->str;
}

static void append_directions(GString *list, ScreenMore more)
{
    const char *lead = "The page can scroll ";
    for (size_t i = 0; i < G_N_ELEMENTS(DIRECTIONS); i++) {
        if (more & DIRECTIONS[i].bit) {
            g_string_append_printf(list, "%s%s", lead, DIRECTIONS[i].direction);
            lead = ", ";
        }
    }
    g_string_append(list, ".\n");
}

static void append_notes(GString *list, const Screen *screen)
{
    if (screen->count == 0)
        g_string_append(list, "No element can be read on this screen.\n");
    if (screen->omitted > 0)
        g_string_append_printf(list, "The list is cut: %d more not shown.\n", screen->omitted);
    if (screen->more)
        append_directions(list, screen->more);
    if (screen->keyboard)
        g_string_append(list, "The keyboard is open.\n");
    if (screen->busy)
        g_string_append(list, "The screen is still loading.\n");
}

const char *screen_render(Arena *arena, const Screen *screen)
{
    g_autoptr(Arena) scratch = arena_new();
    GString *list = arena_string(arena);
    append_field(list, "page ", screen->page);
    if (screen->app && strcmp(screen->app, screen->page) != 0)
        append_field(list, screen->kind == SCREEN_WEB ? " url=" : " app=",
                     text_shorten(scratch, screen->app, MAX_APP_LENGTH, "…"));
    g_string_append_c(list, '\n');
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *element = &screen->elements[i];
        g_string_append_printf(list, "%d %s\n", element->id,
                               screen_render_element(scratch, element));
    }
    append_notes(list, screen);
    return list->str;
}

const char *screen_summary(Arena *arena, const Screen *screen)
{
    GString *line = arena_string(arena);
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *element = &screen->elements[i];
        const char *text = element->label ? element->label : element->value;
        if (!text)
            continue;
        if (line->len >= MAX_SUMMARY_LENGTH)
            return g_string_append(line, ", …")->str;
        append_field(line, line->len > 0 ? ", " : "",
                     text_shorten(arena, text, MAX_SUMMARY_PART_LENGTH, "…"));
    }
    return line->len > 0 ? line->str : NULL;
}
