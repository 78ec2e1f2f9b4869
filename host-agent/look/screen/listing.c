#include "screen/listing.h"

#include "base/text.h"
#include "screen/caption.h"
#include "screen/rect.h"
#include "screen/secret.h"
#include "screen/words.h"

#include <string.h>

enum {
    MOST_ELEMENTS = 200,
    MOST_OPTIONS = 60,
};

/* In bytes, which follow a model's tokens more closely than characters do. */
enum {
    LONGEST_TEXT = 300,
    LONGEST_NAME = 80,
};

/* The same for every password, so that it does not give the length away. */
static const char PASSWORD_MASK[] = "••••";

typedef struct {
    Arena *arena;
    Arena *scratch;
    const ScreenSecret *secrets;
    Rect bounds;
} Listing;

static const char *fit(const Listing *listing, const char *text, size_t limit)
{
    const char *folded = words_fold(listing->scratch, text);
    if (!folded)
        return NULL;
    return arena_strdup(listing->arena, text_shorten(listing->scratch, folded, limit, "…"));
}

static const char *mask(const Listing *listing, const char *text)
{
    return secret_mask(listing->scratch, listing->secrets, text);
}

static bool shows_secret(const Listing *listing, const DraftElement *draft)
{
    return mask(listing, draft->label) != draft->label ||
           mask(listing, draft->value) != draft->value;
}

static bool is_listed(const Listing *listing, const DraftElement *draft)
{
    return !draft->hidden && !rect_is_empty(rect_intersect(draft->rect, listing->bounds));
}

static bool is_content(const DraftElement *draft)
{
    return draft->role == ROLE_TEXT || draft->role == ROLE_IMAGE;
}

/* A label that is too long starts where it shows. It is masked first, or the cut could leave half
 * of a secret. */
static const char *shown_label(const Listing *listing, const DraftElement *draft)
{
    const char *whole = words_fold(listing->scratch, mask(listing, draft->label));
    const char *unseen = words_fold(listing->scratch, mask(listing, draft->unseen));
    if (!whole || !unseen || strlen(whole) <= LONGEST_TEXT)
        return whole;
    const char *shown = whole;
    while (*unseen && g_utf8_get_char(unseen) == g_utf8_get_char(shown)) {
        unseen = g_utf8_next_char(unseen);
        shown = g_utf8_next_char(shown);
    }
    return shown == whole ? whole : arena_printf(listing->scratch, "…%s", words_skip_space(shown));
}

static void list_value(const Listing *listing, ScreenElement *element, const char *value)
{
    if (!value || !*value)
        return;
    const char *whole = element->state & ELEMENT_PASSWORD ? PASSWORD_MASK : mask(listing, value);
    element->whole_value = arena_strdup(listing->arena, whole);
    element->value = fit(listing, whole, LONGEST_TEXT);
}

static void list_options(const Listing *listing, ScreenElement *element, const GPtrArray *all)
{
    const char **options = ARENA_NEW(listing->arena, const char *, MIN(all->len, MOST_OPTIONS));
    for (guint i = 0; i < all->len; i++) {
        if (words_are_blank(all->pdata[i]))
            continue;
        if (element->option_count == MOST_OPTIONS)
            element->options_omitted++;
        else
            options[element->option_count++] =
                fit(listing, mask(listing, all->pdata[i]), LONGEST_NAME);
    }
    element->options = options;
}

static ScreenElement list_element(const Listing *listing, const DraftElement *draft, int id)
{
    Rect rect = rect_intersect(draft->rect, listing->bounds);
    ScreenElement element = {
        .id = id,
        .role = draft->role,
        .label = fit(listing, shown_label(listing, draft), LONGEST_TEXT),
        .state = draft->state | (shows_secret(listing, draft) ? ELEMENT_SECRET : 0),
        .rect = rect,
        .touch = rect_holds(rect, draft->touch) ? draft->touch : rect_centre(rect),
    };
    list_value(listing, &element, draft->value);
    if (draft->options)
        list_options(listing, &element, draft->options);
    return element;
}

/* The drafts that get a line. When they are too many, texts give way before controls do. */
static GPtrArray *choose(const Listing *listing, const GPtrArray *drafts, int *omitted)
{
    int controls = 0;
    for (guint i = 0; i < drafts->len; i++)
        controls += is_listed(listing, drafts->pdata[i]) && !is_content(drafts->pdata[i]);

    GPtrArray *chosen = arena_list(listing->scratch);
    int room_for_content = MAX(MOST_ELEMENTS - controls, MOST_ELEMENTS / 4);
    for (guint i = 0; i < drafts->len; i++) {
        DraftElement *draft = drafts->pdata[i];
        if (!is_listed(listing, draft))
            continue;
        if (chosen->len < MOST_ELEMENTS && (!is_content(draft) || room_for_content-- > 0))
            g_ptr_array_add(chosen, draft);
        else
            (*omitted)++;
    }
    return chosen;
}

/* A caption says what an input is for. It does not say what a button does, as an identifier may. */
static const char *borrow_label(const Listing *listing, const Screen *screen,
                                const ScreenElement *element, const char *identifier)
{
    if (element->role == ROLE_LIST || element->role == ROLE_DIALOG)
        return NULL;
    const char *masked = mask(listing, identifier);
    const char *words =
        masked == identifier ? words_from_identifier(listing->scratch, masked) : masked;
    bool is_input = (element->state & (ELEMENT_EDITABLE | ELEMENT_CHECKED | ELEMENT_UNCHECKED)) ||
                    element->value || element->options;
    if (words && !is_input)
        return fit(listing, words, LONGEST_NAME);
    const char *caption = caption_find(screen->elements, screen->count, element);
    return fit(listing, caption ? caption : words, LONGEST_NAME);
}

static void list_elements(const Listing *listing, Screen *screen, const GPtrArray *drafts)
{
    const GPtrArray *chosen = choose(listing, drafts, &screen->omitted);
    ScreenElement *elements = ARENA_NEW(listing->arena, ScreenElement, chosen->len);
    screen->elements = elements;
    screen->count = (int)chosen->len;
    for (int i = 0; i < screen->count; i++)
        elements[i] = list_element(listing, chosen->pdata[i], i + 1);
    for (int i = 0; i < screen->count; i++) {
        const DraftElement *draft = chosen->pdata[i];
        if (!elements[i].label)
            elements[i].label = borrow_label(listing, screen, &elements[i], draft->identifier);
    }
}

static void list_secret_rects(const Listing *listing, Screen *screen, const GPtrArray *drafts)
{
    GArray *rects = g_array_new(FALSE, FALSE, sizeof(Rect));
    for (guint i = 0; i < drafts->len; i++) {
        const DraftElement *draft = drafts->pdata[i];
        Rect rect = rect_intersect(draft->rect, listing->bounds);
        if (!rect_is_empty(rect) && shows_secret(listing, draft))
            g_array_append_val(rects, rect);
    }
    screen->secret_rect_count = (int)rects->len;
    screen->secret_rects = arena_adopt(listing->arena, g_array_free(rects, FALSE), g_free);
}

Screen *listing_make(Arena *arena, const Draft *draft, const ScreenSecret *secrets)
{
    g_autoptr(Arena) scratch = arena_new();
    Listing listing = {arena, scratch, secrets, {0, 0, draft->width, draft->height}};
    const char *page = fit(&listing, mask(&listing, draft->page), LONGEST_NAME);

    Screen *screen = ARENA_NEW(arena, Screen, 1);
    *screen = (Screen){
        .kind = draft->kind,
        .page = page ? page : "untitled",
        .app = arena_strdup(arena, mask(&listing, draft->app)),
        .place = arena_strdup(arena, draft->app),
        .width = draft->width,
        .height = draft->height,
        .busy = draft->busy,
        .keyboard = draft->keyboard,
        .more = draft->more,
        .scroll = draft->scroll,
    };
    list_elements(&listing, screen, draft->elements);
    list_secret_rects(&listing, screen, draft->elements);
    return screen;
}
