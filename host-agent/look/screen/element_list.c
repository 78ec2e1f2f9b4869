#include "screen/element_list.h"

#include "screen/caption.h"
#include "screen/element.h"
#include "screen/groups.h"
#include "screen/rect.h"
#include "screen/secret.h"
#include "screen/words.h"

enum {
    MAX_ELEMENTS = 200,
    MAX_MESSAGES = 8,
};

/* The visible elements, parted into those that get a line and those past the limit. */
typedef struct {
    GPtrArray *listed, *omitted; /* of RawElement */
    TreePosition positions[MAX_ELEMENTS];
} Choice;

static bool is_visible(const ScreenBuilder *builder, const RawElement *raw)
{
    return !raw->hidden && !rect_is_empty(rect_intersect(raw->rect, builder->bounds));
}

static bool is_content(const RawElement *raw)
{
    return raw->role & (ROLE_TEXT | ROLE_IMAGE);
}

/* Past the limit, texts are dropped before controls. */
static Choice choose_elements(const ScreenBuilder *builder, const GPtrArray *raws)
{
    int controls = 0;
    for (guint i = 0; i < raws->len; i++)
        controls += is_visible(builder, raws->pdata[i]) && !is_content(raws->pdata[i]);
    int room_for_content = MAX(MAX_ELEMENTS - controls, MAX_ELEMENTS / 4);

    Choice choice = {.listed = arena_list(builder->scratch),
                     .omitted = arena_list(builder->scratch)};
    int shared_depth = G_MAXINT;
    for (guint i = 0; i < raws->len; i++) {
        RawElement *raw = raws->pdata[i];
        shared_depth = MIN(shared_depth, raw->shared_depth);
        if (!is_visible(builder, raw))
            continue;
        bool has_room =
            choice.listed->len < MAX_ELEMENTS && (!is_content(raw) || room_for_content > 0);
        if (!has_room || raw->untested) {
            g_ptr_array_add(choice.omitted, raw);
            continue;
        }
        room_for_content -= is_content(raw);
        choice.positions[choice.listed->len] = (TreePosition){MAX(raw->depth, 1), shared_depth};
        g_ptr_array_add(choice.listed, raw);
        shared_depth = G_MAXINT;
    }
    return choice;
}

/* An input prefers the caption near it. A button prefers its identifier, since nearby text seldom
 * says what a button does. */
static const char *guess_label(const ScreenBuilder *builder, const Screen *screen,
                               const ScreenElement *element, const char *identifier)
{
    if (element->role & (ROLE_LIST | ROLE_DIALOG))
        return NULL;
    const char *words = secret_mask(builder->scratch, builder->secrets, identifier);
    if (words == identifier)
        words = words_from_identifier(builder->scratch, identifier);
    bool is_input = element->role & ROLES_INPUT || element->input || element->value;
    if (words && !is_input)
        return words;
    const char *caption = caption_find(screen, element);
    return caption ? caption : words;
}

static ScreenElement *build_all(const ScreenBuilder *builder, const GPtrArray *raws)
{
    ScreenElement *elements = ARENA_NEW(builder->arena, ScreenElement, raws->len);
    for (guint i = 0; i < raws->len; i++)
        elements[i] = element_build(builder, raws->pdata[i]);
    return elements;
}

static void set_elements(const ScreenBuilder *builder, Screen *screen, const GPtrArray *raws)
{
    const Choice choice = choose_elements(builder, raws);
    ScreenElement *elements = build_all(builder, choice.listed);
    screen->elements = elements;
    screen->count = (int)choice.listed->len;
    screen->omitted_elements = build_all(builder, choice.omitted);
    screen->omitted = (int)choice.omitted->len;
    for (int i = 0; i < screen->count; i++)
        elements[i].id = i + 1;
    groups_assign(builder->arena, elements, choice.positions, screen->count);

    for (int i = 0; i < screen->count; i++) {
        ScreenElement *element = &elements[i];
        const RawElement *raw = choice.listed->pdata[i];
        if (element->label)
            continue;
        const char *guess = guess_label(builder, screen, element, raw->identifier);
        element->label = element->whole_label = element_text(builder, guess, MAX_NAME_BYTES);
        if (element->label)
            element->state |= ELEMENT_LABEL_GUESSED;
    }
}

static void add_text(GPtrArray *texts, const char *text)
{
    if (text)
        g_ptr_array_add(texts, (char *)text);
}

static void add_element_texts(GPtrArray *texts, Arena *arena, const ScreenElement *elements,
                              int count)
{
    for (int i = 0; i < count; i++) {
        add_text(texts, elements[i].whole_label);
        if (!(elements[i].state & ELEMENT_EDITABLE))
            add_text(texts, words_fold(arena, elements[i].whole_value));
    }
}

static void set_texts(const ScreenBuilder *builder, Screen *screen, const GPtrArray *sentences)
{
    GPtrArray *texts = arena_list(builder->arena);
    add_element_texts(texts, builder->arena, screen->elements, screen->count);
    add_element_texts(texts, builder->arena, screen->omitted_elements, screen->omitted);
    for (guint i = 0; i < sentences->len; i++)
        add_text(texts, element_text(builder, sentences->pdata[i], G_MAXSIZE));
    screen->texts = (const char *const *)texts->pdata;
    screen->text_count = (int)texts->len;
}

static void set_messages(const ScreenBuilder *builder, Screen *screen, const GPtrArray *all)
{
    GPtrArray *messages = arena_list(builder->arena);
    for (guint i = 0; i < all->len && messages->len < MAX_MESSAGES; i++)
        add_text(messages, element_text(builder, all->pdata[i], G_MAXSIZE));
    screen->messages = (const char *const *)messages->pdata;
    screen->message_count = (int)messages->len;
}

static bool message_shows_secret(const ScreenBuilder *builder, const GPtrArray *messages)
{
    for (guint i = 0; i < messages->len; i++) {
        if (element_shows_secret(builder, &(RawElement){.label = messages->pdata[i]}))
            return true;
    }
    return false;
}

static void set_secret_rects(const ScreenBuilder *builder, Screen *screen, const RawScreen *source)
{
    GArray *rects = g_array_new(FALSE, FALSE, sizeof(Rect));
    for (guint i = 0; i < source->elements->len; i++) {
        const RawElement *raw = source->elements->pdata[i];
        Rect rect = rect_intersect(raw->rect, builder->bounds);
        if (!rect_is_empty(rect) && element_shows_secret(builder, raw))
            g_array_append_val(rects, rect);
    }
    /* Android's toast has no rectangle, so it may be anywhere. */
    if (source->kind == SCREEN_ANDROID && message_shows_secret(builder, source->messages))
        g_array_append_val(rects, builder->bounds);
    screen->secret_rect_count = (int)rects->len;
    screen->secret_rects = arena_adopt(builder->arena, g_array_free(rects, FALSE), g_free);
}

Screen *element_list_build(Arena *arena, const RawScreen *raw, const ScreenSecret *secrets)
{
    g_autoptr(Arena) scratch = arena_new();
    ScreenBuilder builder = {arena, scratch, secrets, {0, 0, raw->width, raw->height}};
    const char *page = element_text(&builder, raw->page, MAX_NAME_BYTES);

    Screen *screen = ARENA_NEW(arena, Screen, 1);
    *screen = (Screen){
        .kind = raw->kind,
        .page = page ? page : "untitled",
        .app = arena_strdup(arena, secret_mask(scratch, secrets, raw->app)),
        .place = arena_strdup(arena, raw->app),
        .width = raw->width,
        .height = raw->height,
        .busy = raw->busy,
        .keyboard = raw->keyboard,
        .more = raw->more,
        .scroll = raw->scroll,
        .scroll_percent = raw->scroll_percent,
    };
    set_elements(&builder, screen, raw->elements);
    set_texts(&builder, screen, raw->sentences);
    set_messages(&builder, screen, raw->messages);
    set_secret_rects(&builder, screen, raw);
    return screen;
}
