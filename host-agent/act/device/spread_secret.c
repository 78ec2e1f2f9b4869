#include "device/spread_secret.h"

#include <string.h>

#define SEPARATORS " -/()"

/* NULL if it is empty, or cannot be a box. Some apps draw the boxes as texts, over a hidden field.
 */
static const char *content_of(const ScreenElement *element)
{
    if (element->role == ROLE_FIELD)
        return element->whole_value;
    return element->role == ROLE_TEXT ? element->label : NULL;
}

/* Returns what is left of `secret` after `part`; NULL if it does not start with that. */
static const char *skip_part(const char *secret, const char *part)
{
    for (; *part; part++) {
        if (strchr(SEPARATORS, *part))
            continue;
        secret += strspn(secret, SEPARATORS);
        if (*secret++ != *part)
            return NULL;
    }
    return secret + strspn(secret, SEPARATORS);
}

/* How many elements from `first` on spell the secret; 0 if they do not. A dash between two boxes
 * counts as one of them. */
static int count_boxes(const Screen *screen, int first, const char *secret)
{
    const char *rest = secret;
    for (int i = first; i < screen->count; i++) {
        const char *content = content_of(&screen->elements[i]);
        if (!content)
            return 0;
        rest = skip_part(rest, content);
        if (!rest || rest == secret)
            return 0;
        if (!*rest)
            return i - first + 1;
    }
    return 0;
}

static bool is_short_number(const ScreenElement *element)
{
    return element && element->role == ROLE_TEXT && element->label &&
           g_regex_match_simple("^[0-9]{1,2}$", element->label, 0, 0);
}

/* The texts 1, 2, 3 and 4 of a keypad or a calendar are not the secret 1234. */
static bool is_part_of_longer_run(const Screen *screen, int first, int count)
{
    if (screen->elements[first].role == ROLE_FIELD)
        return false;
    return is_short_number(screen_element(screen, first)) ||
           is_short_number(screen_element(screen, first + count + 1));
}

static void mask_box(Arena *arena, Screen *screen, ScreenElement *box, const char *mask)
{
    const char *content = content_of(box);
    for (int i = 0; i < screen->text_count; i++) {
        if (g_str_equal(screen->texts[i], content))
            ((const char **)screen->texts)[i] = mask;
    }
    if (box->role == ROLE_FIELD)
        box->value = box->whole_value = mask;
    else
        box->label = box->whole_label = mask;
    box->state |= ELEMENT_SECRET;

    Rect *rects = ARENA_NEW(arena, Rect, screen->secret_rect_count + 1);
    for (int i = 0; i < screen->secret_rect_count; i++)
        rects[i] = screen->secret_rects[i];
    rects[screen->secret_rect_count++] = box->rect;
    screen->secret_rects = rects;
}

void spread_secret_mask(Arena *arena, Screen *screen, const ScreenSecret *secrets)
{
    for (const ScreenSecret *secret = secrets; secret && secret->text; secret++) {
        for (int first = 0; first < screen->count; first++) {
            int count = count_boxes(screen, first, secret->text);
            if (count == 0 || is_part_of_longer_run(screen, first, count))
                continue;
            for (int i = first; i < first + count; i++)
                mask_box(arena, screen, (ScreenElement *)&screen->elements[i], secret->mask);
        }
    }
}
