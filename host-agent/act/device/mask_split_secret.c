#include "device/mask_split_secret.h"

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

static bool is_next_digit(const ScreenElement *a, const ScreenElement *b)
{
    if (!a || !b || a->role != ROLE_TEXT || b->role != ROLE_TEXT || !a->label || !b->label)
        return false;
    return g_ascii_isdigit(a->label[0]) && !a->label[1] && b->label[0] == a->label[0] + 1 &&
           !b->label[1];
}

/* The texts 1, 2, 3 and 4 of a keypad or a calendar are not the secret 1234. */
static bool is_part_of_longer_count(const Screen *screen, int first, int count)
{
    const int first_id = first + 1, last_id = first + count;
    for (int id = first_id; id < last_id; id++) {
        if (!is_next_digit(screen_element(screen, id), screen_element(screen, id + 1)))
            return false;
    }
    return is_next_digit(screen_element(screen, first_id - 1), screen_element(screen, first_id)) ||
           is_next_digit(screen_element(screen, last_id), screen_element(screen, last_id + 1));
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

void mask_split_secret(Arena *arena, Screen *screen, const ScreenSecret *secrets)
{
    for (const ScreenSecret *secret = secrets; secret && secret->text; secret++) {
        for (int first = 0; first < screen->count; first++) {
            int count = count_boxes(screen, first, secret->text);
            if (count < 2 || is_part_of_longer_count(screen, first, count))
                continue;
            for (int i = first; i < first + count; i++)
                mask_box(arena, screen, (ScreenElement *)&screen->elements[i], secret->mask);
        }
    }
}
