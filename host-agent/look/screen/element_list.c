#include "screen/element_list.h"

#include "base/text.h"
#include "screen/caption.h"
#include "screen/rect.h"
#include "screen/secret.h"
#include "screen/words.h"

#include <string.h>

enum {
    MAX_ELEMENTS = 200,
    MAX_OPTIONS = 60,
};

/* In bytes, which follow a model's tokens more closely than characters do. */
enum {
    MAX_TEXT_BYTES = 300,
    MAX_NAME_BYTES = 80,
};

/* The same for every password, so that it does not give the length away. */
static const char PASSWORD_MASK[] = "••••";

typedef struct {
    Arena *arena;
    Arena *scratch;
    const ScreenSecret *secrets;
    Rect bounds;
} ListBuilder;

static const char *shorten(const ListBuilder *builder, const char *text, size_t limit)
{
    const char *folded = words_fold(builder->scratch, text);
    if (!folded)
        return NULL;
    return arena_strdup(builder->arena, text_shorten(builder->scratch, folded, limit, "…"));
}

static const char *mask(const ListBuilder *builder, const char *text)
{
    return secret_mask(builder->scratch, builder->secrets, text);
}

static bool shows_secret(const ListBuilder *builder, const RawElement *raw)
{
    return mask(builder, raw->label) != raw->label || mask(builder, raw->value) != raw->value;
}

static bool is_visible(const ListBuilder *builder, const RawElement *raw)
{
    return !raw->hidden && !rect_is_empty(rect_intersect(raw->rect, builder->bounds));
}

static bool is_content(const RawElement *raw)
{
    return raw->role == ROLE_TEXT || raw->role == ROLE_IMAGE;
}

/* A label that is too long starts where it shows. It is masked first, or the cut could leave half
 * of a secret. */
static const char *shown_label(const ListBuilder *builder, const RawElement *raw)
{
    const char *whole = words_fold(builder->scratch, mask(builder, raw->label));
    const char *scrolled_past = words_fold(builder->scratch, mask(builder, raw->scrolled_past));
    if (!whole || !scrolled_past || strlen(whole) <= MAX_TEXT_BYTES)
        return whole;
    const char *shown = whole;
    while (*scrolled_past && g_utf8_get_char(scrolled_past) == g_utf8_get_char(shown)) {
        scrolled_past = g_utf8_next_char(scrolled_past);
        shown = g_utf8_next_char(shown);
    }
    return shown == whole ? whole : arena_printf(builder->scratch, "…%s", words_skip_space(shown));
}

static void list_value(const ListBuilder *builder, ScreenElement *element, const char *value)
{
    if (!value || !*value)
        return;
    const char *whole = element->state & ELEMENT_PASSWORD ? PASSWORD_MASK : mask(builder, value);
    element->whole_value = arena_strdup(builder->arena, whole);
    element->value = shorten(builder, whole, MAX_TEXT_BYTES);
}

static void list_options(const ListBuilder *builder, ScreenElement *element, const GPtrArray *all)
{
    const char **options = ARENA_NEW(builder->arena, const char *, MIN(all->len, MAX_OPTIONS));
    for (guint i = 0; i < all->len; i++) {
        if (words_are_blank(all->pdata[i]))
            continue;
        if (element->option_count == MAX_OPTIONS)
            element->options_omitted++;
        else
            options[element->option_count++] =
                shorten(builder, mask(builder, all->pdata[i]), MAX_NAME_BYTES);
    }
    element->options = options;
}

static ScreenElement list_element(const ListBuilder *builder, const RawElement *raw, int id)
{
    Rect rect = rect_intersect(raw->rect, builder->bounds);
    ScreenElement element = {
        .id = id,
        .role = raw->role,
        .label = shorten(builder, shown_label(builder, raw), MAX_TEXT_BYTES),
        .state = raw->state | (shows_secret(builder, raw) ? ELEMENT_SECRET : 0),
        .rect = rect,
        .touch = rect_holds(rect, raw->touch) ? raw->touch : rect_centre(rect),
    };
    list_value(builder, &element, raw->value);
    if (raw->options)
        list_options(builder, &element, raw->options);
    return element;
}

/* The elements that get a line. Past the limit, texts are dropped before controls. */
static GPtrArray *choose_elements(const ListBuilder *builder, const GPtrArray *raws, int *omitted)
{
    int controls = 0;
    for (guint i = 0; i < raws->len; i++)
        controls += is_visible(builder, raws->pdata[i]) && !is_content(raws->pdata[i]);

    GPtrArray *chosen = arena_list(builder->scratch);
    int room_for_content = MAX(MAX_ELEMENTS - controls, MAX_ELEMENTS / 4);
    for (guint i = 0; i < raws->len; i++) {
        RawElement *raw = raws->pdata[i];
        if (!is_visible(builder, raw))
            continue;
        if (chosen->len < MAX_ELEMENTS && (!is_content(raw) || room_for_content-- > 0))
            g_ptr_array_add(chosen, raw);
        else
            (*omitted)++;
    }
    return chosen;
}

/* An input prefers the caption near it. A button prefers its identifier, since nearby text seldom
 * says what a button does. */
static const char *guess_label(const ListBuilder *builder, const Screen *screen,
                               const ScreenElement *element, const char *identifier)
{
    if (element->role == ROLE_LIST || element->role == ROLE_DIALOG)
        return NULL;
    const char *masked = mask(builder, identifier);
    const char *words =
        masked == identifier ? words_from_identifier(builder->scratch, masked) : masked;
    bool is_input = (element->state & (ELEMENT_EDITABLE | ELEMENT_CHECKED | ELEMENT_UNCHECKED)) ||
                    element->value || element->options;
    if (words && !is_input)
        return shorten(builder, words, MAX_NAME_BYTES);
    const char *caption = caption_find(screen->elements, screen->count, element);
    return shorten(builder, caption ? caption : words, MAX_NAME_BYTES);
}

static void list_elements(const ListBuilder *builder, Screen *screen, const GPtrArray *raws)
{
    const GPtrArray *chosen = choose_elements(builder, raws, &screen->omitted);
    ScreenElement *elements = ARENA_NEW(builder->arena, ScreenElement, chosen->len);
    screen->elements = elements;
    screen->count = (int)chosen->len;
    for (int i = 0; i < screen->count; i++)
        elements[i] = list_element(builder, chosen->pdata[i], i + 1);
    for (int i = 0; i < screen->count; i++) {
        const RawElement *raw = chosen->pdata[i];
        if (!elements[i].label)
            elements[i].label = guess_label(builder, screen, &elements[i], raw->identifier);
    }
}

static void list_secret_rects(const ListBuilder *builder, Screen *screen, const GPtrArray *raws)
{
    GArray *rects = g_array_new(FALSE, FALSE, sizeof(Rect));
    for (guint i = 0; i < raws->len; i++) {
        const RawElement *raw = raws->pdata[i];
        Rect rect = rect_intersect(raw->rect, builder->bounds);
        if (!rect_is_empty(rect) && shows_secret(builder, raw))
            g_array_append_val(rects, rect);
    }
    screen->secret_rect_count = (int)rects->len;
    screen->secret_rects = arena_adopt(builder->arena, g_array_free(rects, FALSE), g_free);
}

Screen *element_list_build(Arena *arena, const RawScreen *raw, const ScreenSecret *secrets)
{
    g_autoptr(Arena) scratch = arena_new();
    ListBuilder builder = {arena, scratch, secrets, {0, 0, raw->width, raw->height}};
    const char *page = shorten(&builder, mask(&builder, raw->page), MAX_NAME_BYTES);

    Screen *screen = ARENA_NEW(arena, Screen, 1);
    *screen = (Screen){
        .kind = raw->kind,
        .page = page ? page : "untitled",
        .app = arena_strdup(arena, mask(&builder, raw->app)),
        .place = arena_strdup(arena, raw->app),
        .width = raw->width,
        .height = raw->height,
        .busy = raw->busy,
        .keyboard = raw->keyboard,
        .more = raw->more,
        .scroll = raw->scroll,
    };
    list_elements(&builder, screen, raw->elements);
    list_secret_rects(&builder, screen, raw->elements);
    return screen;
}
