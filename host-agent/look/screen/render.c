/* A screen as the model reads it. Whatever an app wrote is inside quotes, and cannot leave them. */
#include "base/text.h"
#include "screen/screen.h"
#include "screen/state.h"

#include <string.h>

enum {
    MAX_APP_LENGTH = 120,
    MAX_MESSAGE_LENGTH = 300,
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

static void append_number(GString *line, const char *prefix, double number)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append(line, prefix);
    g_string_append(line, g_ascii_formatd(digits, sizeof digits, "%.12g", number));
}

static void append_input(GString *line, const ScreenElement *element)
{
    if (element->input)
        g_string_append_printf(line, " type=%s", input_name(element->input));
    append_field(line, " format=", element->format);
    const ValueRange *range = element->range;
    if (!range)
        return;
    append_number(line, " range=", range->min);
    append_number(line, "..", range->max);
    if (range->step > 0 && range->step != 1)
        append_number(line, " step=", range->step);
}

static void append_directions(GString *line, ScreenMore more, const char *lead,
                              const char *separator)
{
    for (size_t i = 0; i < G_N_ELEMENTS(DIRECTIONS); i++) {
        if (more & DIRECTIONS[i].bit) {
            g_string_append_printf(line, "%s%s", lead, DIRECTIONS[i].direction);
            lead = separator;
        }
    }
}

static void append_scroll(GString *line, const ScrollPosition *scroll)
{
    if (!scroll)
        return;
    if (scroll->percent >= 0)
        g_string_append_printf(line, " scrolled=%d%%", scroll->percent);
    append_directions(line, scroll->more, " more=", ",");
}

const char *screen_render_element(Arena *arena, const ScreenElement *element)
{
    GString *line = g_string_append(arena_string(arena), role_name(element->role));
    append_field(line, " ", element->label);
    append_field(line, " value=", element->value);
    append_options(line, element);
    append_input(line, element);
    append_scroll(line, element->scroll);
    for (const StateName *row = state_names; row->name; row++) {
        if (row->listed && (element->state & row->bit))
            g_string_append(g_string_append_c(line, ' '), row->name);
    }
    return line->str;
}

static bool is_listed(const Screen *screen, const char *message)
{
    for (int i = 0; i < screen->count; i++) {
        if (g_strcmp0(screen->elements[i].whole_label, message) == 0)
            return true;
    }
    return false;
}

static void append_messages(GString *list, Arena *scratch, const Screen *screen)
{
    for (int i = 0; i < screen->message_count; i++) {
        const char *message = screen->messages[i];
        if (!is_listed(screen, message))
            g_string_append_printf(list, "A message appeared: %s\n",
                                   screen_quote_short(scratch, message, MAX_MESSAGE_LENGTH));
    }
}

static void append_unreadable(GString *list, const Screen *screen)
{
    int count = 0;
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *element = &screen->elements[i];
        if (element->state & ELEMENT_UNREADABLE)
            g_string_append_printf(
                list, "%s%d", count++ ? ", " : "Visible content cannot be read in: ", element->id);
    }
    if (count > 0)
        g_string_append(list, ".\n");
}

static void append_notes(GString *list, const Screen *screen)
{
    if (screen->count == 0)
        g_string_append(list, "No element can be read on this screen.\n");
    if (screen->omitted > 0)
        g_string_append_printf(list, "The list is cut: %d more not shown.\n", screen->omitted);
    append_unreadable(list, screen);
    if (screen->more) {
        append_directions(list, screen->more, "The page can scroll ", ", ");
        g_string_append(list, ".\n");
    }
    if (screen->scroll_percent > 0)
        g_string_append_printf(list, "It is scrolled %d%% of the way down.\n",
                               screen->scroll_percent);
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
    append_messages(list, scratch, screen);
    append_notes(list, screen);
    return list->str;
}

const char *screen_summary(Arena *arena, const Screen *screen)
{
    GString *line = arena_string(arena);
    for (int i = 0; i < screen->message_count && line->len < MAX_SUMMARY_LENGTH; i++) {
        if (!is_listed(screen, screen->messages[i]))
            append_field(line, line->len > 0 ? ", " : "",
                         text_shorten(arena, screen->messages[i], MAX_SUMMARY_LENGTH, "…"));
    }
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
