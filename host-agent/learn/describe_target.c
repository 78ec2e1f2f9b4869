#include "learn/describe_target.h"

#include "message/message.h"
#include "skill/wording.h"
#include "text_match/text_match.h"

#include <string.h>

typedef struct {
    Arena *arena;
    const char *goal;
    const json_t *values;
} Context;

static bool has_value(const Context *context, const char *text)
{
    return g_strcmp0(wording_from_text(context->arena, text, context->values), text) != 0;
}

/* A row's later parts are mostly its status, which changes. This gives the first `count` parts, and
 * those that the goal speaks of. A part that is a parameter stands for the whole row. */
static const char *shorten(const Context *context, const char *label, guint count)
{
    char **parts = target_parts(context->arena, label);
    bool is_picked = has_value(context, label);
    GString *kept = arena_string(context->arena);
    size_t length = 0;
    for (guint i = 0; parts[i]; i++) {
        bool is_named = text_contains_in_case(context->goal, parts[i]) &&
                        text_count_shared_words(context->goal, parts[i]) > 0;
        bool is_kept = is_picked ? has_value(context, parts[i]) : i < count || is_named;
        g_string_append_printf(
            kept, "%s%s", i ? TARGET_PART_MARK : "",
            is_kept ? wording_from_text(context->arena, parts[i], context->values) : "*");
        length = is_kept ? kept->len : length;
    }
    return g_string_truncate(kept, length)->str;
}

static bool is_alone_in_role(const Screen *screen, const ScreenElement *element)
{
    int count = 0;
    for (int i = 0; i < screen->count; i++)
        count += screen->elements[i].role == element->role;
    return count == 1;
}

static bool has_twin(const Screen *screen, const ScreenElement *element)
{
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *other = &screen->elements[i];
        if (other != element && other->role == element->role &&
            g_strcmp0(other->label, element->label) == 0)
            return true;
    }
    return false;
}

/* A screen may repeat its own title, or the whole goal. */
static bool is_an_item(const Screen *screen, const char *goal, const char *label)
{
    return label && strlen(label) < strlen(goal) && text_contains(goal, label) &&
           !g_str_equal(label, screen->page);
}

Neighbour describe_owner(const Screen *screen, const ScreenElement *element, const char *goal)
{
    const Neighbour nearest = neighbour_of(screen, element);
    if (nearest.nearness == NEIGHBOUR_AROUND || is_an_item(screen, goal, nearest.label))
        return nearest;
    Neighbour other;
    for (int distance = 1; (other = neighbour_leading(screen, element, distance)).label;
         distance++) {
        if (is_an_item(screen, goal, other.label) &&
            (other.nearness == NEIGHBOUR_IN_LINE ||
             (nearest.nearness == NEIGHBOUR_BEFORE && has_twin(screen, element))))
            return other;
    }
    return nearest;
}

/* The only Delete button on the screen is still its own row's. */
static bool needs_neighbour(const Context *context, const Screen *screen,
                            const ScreenElement *element, Neighbour neighbour)
{
    if (neighbour.label && g_strcmp0(neighbour.label, element->label) == 0)
        return true;
    if (!neighbour.label || has_value(context, element->label))
        return false;
    const char *name = target_parts(context->arena, neighbour.label)[0];
    bool is_input = (element->role & (ROLE_FIELD | ROLE_SELECT));
    return (!element->label && !is_input) ||
           (neighbour.nearness == NEIGHBOUR_AROUND && g_strcmp0(name, element->label) != 0) ||
           (neighbour.nearness == NEIGHBOUR_IN_LINE && !is_input &&
            (has_value(context, neighbour.label) || text_contains(context->goal, name))) ||
           (neighbour.nearness == NEIGHBOUR_BEFORE && (element->role & (ROLE_BUTTON | ROLE_LINK)) &&
            !has_value(context, name) && is_an_item(screen, context->goal, name));
}

Pb__Target *describe_target(Arena *arena, const Screen *screen, const ScreenElement *element,
                            const char *goal, const json_t *values)
{
    const Context context = {arena, goal, values};
    const Neighbour neighbour = describe_owner(screen, element, goal);
    Pb__Target *target = message_new(arena, &pb__target__descriptor);
    target->role = role_name(element->role);

    /* An input with no name of its own borrows whatever text is near, or its own value. */
    bool is_input = (element->role & (ROLE_FIELD | ROLE_SELECT));
    if (is_input && is_alone_in_role(screen, element) &&
        (!element->label || has_value(&context, element->label)))
        return target;

    guint most_parts = MAX(g_strv_length(target_parts(arena, element->label)),
                           g_strv_length(target_parts(arena, neighbour.label)));
    for (int with_neighbour = needs_neighbour(&context, screen, element, neighbour);
         with_neighbour <= 1; with_neighbour++) {
        for (guint count = 1; count <= MAX(most_parts, 1); count++) {
            target->label = shorten(&context, element->label, count);
            target->beside = with_neighbour ? shorten(&context, neighbour.label, count) : NULL;
            const GPtrArray *found = target_find(arena, screen, target, values);
            /* The next value need not have the twin that this one has. */
            bool is_picked = !with_neighbour && has_value(&context, element->label);
            if (found->len > 0 && (found->len == 1 ? found->pdata[0] == element : is_picked))
                return target;
        }
    }
    return NULL;
}
