#include "learn/anchor.h"

#include "flow/same_record.h"
#include "flow/similar_items.h"
#include "flow/target.h"
#include "screen/rect.h"
#include "skill/wording.h"

#include <string.h>

enum { LARGEST_SECTION = 12, VALUE_RANK = 1000 };

bool anchor_has_value(const LearnContext *context, const char *text)
{
    return g_strcmp0(wording_from_text(context->arena, text, context->values), text) != 0;
}

bool anchor_is_in_goal(const LearnContext *context, const char *part, bool is_first)
{
    if (!text_contains(context->goal, part))
        return false;
    return is_first || g_ascii_isdigit(*part) || text_count_shared_words(context->goal, part) > 0;
}

static bool is_a_value(const LearnContext *context, const char *text)
{
    const char *template = wording_from_text(context->arena, text, context->values);
    size_t length = wording_name_length(template);
    return length > 0 && !template[length + 4];
}

/* 0 if the part cannot be an anchor. */
static int rank_of(const LearnContext *context, const Screen *screen, const ScreenElement *name,
                   const char *part, bool is_first)
{
    const int length = (int)MIN(strlen(part), VALUE_RANK - 1);
    if (is_a_value(context, part))
        return 2 * VALUE_RANK + length;
    /* A page may show the goal itself, or a piece of it. */
    if (text_contains(part, context->goal))
        return 0;
    if (anchor_has_value(context, part))
        return text_contains(context->goal, part) ? 0 : 2 * VALUE_RANK - length;
    if (name->role == ROLE_BUTTON || similar_items_has_twin(screen, name))
        return 0;
    if (text_same(part, screen->page, TEXT_ANY_CASE))
        return 0;
    return anchor_is_in_goal(context, part, is_first) ? length : 0;
}

/* Counts the items like `name` that are on other lines, inside the group and outside it. */
static void count_other_names(int *inside, int *outside, const Screen *screen,
                              const ScreenElement *name, ElementGroup group)
{
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *other = &screen->elements[i];
        if (!similar_items_are_alike(screen, name, other) ||
            rect_shares_line(name->rect, other->rect))
            continue;
        bool is_inside = other->id >= group.first_id && other->id <= group.last_id;
        ++*(is_inside ? inside : outside);
    }
}

/* No text if `name` is too loosely tied to the element. */
static Anchor weigh(const LearnContext *context, const Screen *screen, const ScreenElement *element,
                    const ScreenElement *name, const char *part)
{
    if (similar_items_row_of(screen, element) || similar_items_has_twin(screen, element))
        return (Anchor){part, .names_record = true};
    const ElementGroup group = similar_items_common_group(screen, element, name);
    int inside = 0, outside = 0;
    count_other_names(&inside, &outside, screen, name, group);
    if (group.last_id - group.first_id >= LARGEST_SECTION || inside > 0)
        return (Anchor){0};
    if (element->role & (ROLE_FIELD | ROLE_SELECT))
        return (Anchor){0};
    if (outside > 0)
        return (Anchor){part, .names_record = true};
    const bool is_title = (name->role & (ROLE_HEADING | ROLE_TEXT)) && name->id < element->id;
    return (Anchor){is_title && anchor_has_value(context, part) ? part : NULL,
                    .names_record = false};
}

Anchor anchor_find(const LearnContext *context, const Screen *screen, const ScreenElement *element)
{
    Anchor best = {0};
    int best_rank = 0;
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *name = &screen->elements[i];
        if (!name->label || (name->state & (ELEMENT_EDITABLE | ELEMENT_LABEL_GUESSED)))
            continue;
        char **parts = target_parts(context->arena, name->label);
        for (int p = 0; parts[p]; p++) {
            int rank = rank_of(context, screen, name, parts[p], p == 0);
            if (rank <= best_rank || !within_same_record(screen, element, name))
                continue;
            const Anchor anchor = weigh(context, screen, element, name, parts[p]);
            if (anchor.text) {
                best = anchor;
                best_rank = rank;
            }
        }
    }
    return best;
}
