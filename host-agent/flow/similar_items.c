#include "flow/similar_items.h"

#include "screen/rect.h"
#include "skill/wording.h"
#include "text_match/text_match.h"

enum { LARGEST_ITEM = 16, ALIGNMENT = 2, DIGEST_LENGTH = 8 };

static const Role entry_roles = ROLE_ROW | ROLE_ITEM | ROLE_OPTION | ROLE_RADIO | ROLE_TAB;

static bool group_holds(const ElementGroup *group, const ScreenElement *element)
{
    return element->id >= group->first_id && element->id <= group->last_id;
}

ElementGroup similar_items_common_group(const Screen *screen, const ScreenElement *a,
                                        const ScreenElement *b)
{
    for (const ElementGroup *group = a->group; group; group = group->parent) {
        if (group_holds(group, b))
            return *group;
    }
    return (ElementGroup){.first_id = 1, .last_id = screen->count};
}

const ScreenElement *similar_items_row_of(const Screen *screen, const ScreenElement *element)
{
    const ScreenElement *holder = screen_element(screen, element->parent_id);
    return holder && holder->role == ROLE_ROW && holder->label ? holder : NULL;
}

const ScreenElement *similar_items_list_of(const Screen *screen, const ScreenElement *element)
{
    const ScreenElement *holder = screen_element(screen, element->parent_id);
    while (holder && !(holder->state & ELEMENT_SCROLLABLE))
        holder = screen_element(screen, holder->parent_id);
    return holder;
}

bool similar_items_are_twins(const ScreenElement *a, const ScreenElement *b)
{
    return a != b && a->role == b->role && g_strcmp0(a->label, b->label) == 0;
}

bool similar_items_has_twin(const Screen *screen, const ScreenElement *element)
{
    for (int i = 0; i < screen->count; i++) {
        if (similar_items_are_twins(element, &screen->elements[i]))
            return true;
    }
    return false;
}

/* The largest group around `element` that does not hold `other`: its card, or itself alone. */
static ElementGroup own_part(const ScreenElement *element, const ScreenElement *other)
{
    ElementGroup part = {.first_id = element->id, .last_id = element->id};
    for (const ElementGroup *group = element->group; group && !group_holds(group, other);
         group = group->parent)
        part = *group;
    return part;
}

static int size_of(ElementGroup group)
{
    return group.last_id - group.first_id + 1;
}

static bool is_near(int a, int b)
{
    return ABS(a - b) <= ALIGNMENT;
}

static bool are_aligned(Rect a, Rect b)
{
    if (!is_near(a.width, b.width) && !is_near(a.height, b.height))
        return false;
    return is_near(a.x, b.x) || is_near(a.y, b.y) || is_near(rect_centre(a).x, rect_centre(b).x);
}

bool similar_items_are_alike(const Screen *screen, const ScreenElement *a, const ScreenElement *b)
{
    if (a == b || a->role != b->role)
        return false;
    if (similar_items_list_of(screen, a) != similar_items_list_of(screen, b))
        return false;
    const int size_a = size_of(own_part(a, b)), size_b = size_of(own_part(b, a));
    if (MAX(size_a, size_b) > LARGEST_ITEM)
        return false;
    if (similar_items_are_twins(a, b) || (a->role & entry_roles))
        return true;
    return MAX(size_a, size_b) <= 2 * MIN(size_a, size_b) && are_aligned(a->rect, b->rect);
}

int similar_items_count(const Screen *screen, const ScreenElement *element)
{
    int count = 0;
    for (int i = 0; i < screen->count; i++)
        count += similar_items_are_alike(screen, element, &screen->elements[i]);
    return count;
}

/* The element and those like it, in the screen's order. */
static GPtrArray *list_items(Arena *arena, const Screen *screen, const ScreenElement *element)
{
    GPtrArray *items = arena_list(arena);
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *other = &screen->elements[i];
        if (other == element || similar_items_are_alike(screen, element, other))
            g_ptr_array_add(items, (void *)other);
    }
    return items;
}

/* Whether `other` is the item at `index`, or says something about it, as its price does. */
static bool describes_item(const GPtrArray *items, guint index, const ScreenElement *other)
{
    const ScreenElement *item = items->pdata[index];
    if (other == item || other->parent_id == item->id)
        return true;
    const ScreenElement *adjacent = items->pdata[index > 0 ? index - 1 : 1];
    const ElementGroup part = own_part(item, adjacent);
    if (group_holds(&part, other))
        return true;
    if (!(other->role & (ROLE_TEXT | ROLE_HEADING)))
        return false;
    /* Twins with no structure around them are told apart by the texts before them. */
    if (similar_items_are_twins(item, adjacent) && size_of(part) == 1 && other->id < item->id)
        return other->id > (index > 0 ? adjacent->id : 2 * item->id - adjacent->id);
    return rect_shares_line(item->rect, other->rect) &&
           !rect_shares_line(item->rect, adjacent->rect);
}

static void append_text(GString *texts, Arena *arena, const char *text, const json_t *values)
{
    const char *template = wording_from_text(arena, text ? text : "", values);
    g_string_append_printf(texts, "%s\n", text_fold(arena, wording_shape(arena, template)));
}

const char *similar_items_digest(Arena *arena, const Screen *screen, const ScreenElement *element,
                                 const json_t *values)
{
    GString *texts = arena_string(arena);
    for (int i = 0; i < element->option_count; i++)
        append_text(texts, arena, element->options[i], values);

    const ScreenElement *row = similar_items_row_of(screen, element);
    const GPtrArray *items = list_items(arena, screen, row ? row : element);
    const bool lists_others = element->option_count == 0 && items->len > 1;
    for (guint index = 0; lists_others && index < items->len; index++) {
        for (int i = 0; i < screen->count; i++) {
            if (describes_item(items, index, &screen->elements[i]))
                append_text(texts, arena, screen->elements[i].label, values);
        }
    }
    if (texts->len == 0)
        return "alone";
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, texts->str, -1);
    return arena_copy(arena, digest, DIGEST_LENGTH);
}
