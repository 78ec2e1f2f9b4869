#include "flow/search.h"

#include "flow/similar_items.h"
#include "message/message.h"
#include "screen/rect.h"
#include "text_match/text_match.h"

#include <string.h>

enum { MOST_SCROLLS = 12 }; /* each way, from where the search began */

/* NULL for the page. */
static const ScreenElement *default_list(const Screen *screen)
{
    if (screen->more & (SCREEN_MORE_ABOVE | SCREEN_MORE_BELOW))
        return NULL;
    const ScreenElement *largest = NULL;
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *element = &screen->elements[i];
        if ((element->state & ELEMENT_SCROLLABLE) &&
            (!largest || rect_area(element->rect) > rect_area(largest->rect)))
            largest = element;
    }
    return largest;
}

/* Counts from 1, among the lists that have the same id, or among all if `test_id` is NULL. */
static guint number_of_list(const Screen *screen, const ScreenElement *list, const char *test_id)
{
    guint number = 0;
    for (int id = 1; id <= list->id; id++) {
        const ScreenElement *other = screen_element(screen, id);
        bool counts = !test_id || g_strcmp0(other->test_id, test_id) == 0;
        number += counts && (other->state & ELEMENT_SCROLLABLE);
    }
    return number;
}

static const ScreenElement *find_list(const Screen *screen, const Pb__ListHint *hint)
{
    const char *test_id = *hint->test_id ? hint->test_id : NULL;
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *list = &screen->elements[i];
        if ((list->state & ELEMENT_SCROLLABLE) &&
            number_of_list(screen, list, test_id) == MAX(hint->number, 1))
            return list;
    }
    return NULL;
}

ToolRequest search_next_scroll(const Search *search, Arena *arena, const Screen *screen,
                               const Pb__ListHint *hint)
{
    const ScreenElement *list = hint ? find_list(screen, hint) : NULL;
    const bool is_horizontal = list && hint->horizontal;
    if (!list)
        list = default_list(screen);

    const bool has_more_forward = list || (screen->more & SCREEN_MORE_BELOW);
    if (has_more_forward && !search->is_at_end && search->back == 0 &&
        search->forward < MOST_SCROLLS)
        return tool_request_scroll(arena, is_horizontal ? "right" : "down", list);
    const bool has_more_back = list || (screen->more & SCREEN_MORE_ABOVE);
    if (has_more_back && !search->is_at_start && search->back < search->forward + MOST_SCROLLS)
        return tool_request_scroll(arena, is_horizontal ? "left" : "up", list);
    return (ToolRequest){0};
}

void search_note_scroll(Search *search, const json_t *arguments, bool has_changed)
{
    if (text_is_one_of(json_doc_text(arguments, "direction"), "down|right")) {
        search->forward++;
        search->is_at_end = !has_changed;
    } else {
        search->back++;
        search->is_at_start = !has_changed;
    }
}

static bool scrolls_only_sideways(const ScreenElement *list)
{
    const ScreenMore more = list->scroll ? list->scroll->more : 0;
    return more && !(more & (SCREEN_MORE_ABOVE | SCREEN_MORE_BELOW));
}

Pb__ListHint *search_hint_for(Arena *arena, const Screen *screen, const ScreenElement *element,
                              bool is_horizontal)
{
    const ScreenElement *list = similar_items_list_of(screen, element);
    if (!list)
        return NULL;
    /* A wide table scrolls sideways, while its rows are found by scrolling the page. */
    const ScreenElement *row =
        element->role == ROLE_ROW ? element : similar_items_row_of(screen, element);
    if (scrolls_only_sideways(list) && row && !is_horizontal)
        return NULL;
    is_horizontal |= scrolls_only_sideways(list);
    if (!is_horizontal && list == default_list(screen))
        return NULL;

    const bool has_stable_id = list->test_id && !strpbrk(list->test_id, G_CSET_DIGITS);
    Pb__ListHint *hint = message_new(arena, &pb__list_hint__descriptor);
    hint->test_id = has_stable_id ? list->test_id : "";
    hint->number = number_of_list(screen, list, has_stable_id ? list->test_id : NULL);
    hint->horizontal = is_horizontal;
    return hint;
}
