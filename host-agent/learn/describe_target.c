/* A target is the element's own name and, where that is not enough, its context. Each list below is
 * in order of preference, and the first pair that finds the element alone is taken. */
#include "learn/describe_target.h"

#include "flow/same_record.h"
#include "flow/similar_items.h"
#include "learn/anchor.h"
#include "message/message.h"
#include "skill/pattern.h"
#include "skill/wording.h"

#include <string.h>

enum { MOST_CHOICES = 24, MOST_PARTS = 6 };

typedef struct {
    const char *label, *test_id; /* of a name */
    const char *beside, *within; /* of a context */
    bool is_named;
    bool needs_context;       /* a name that says too little by itself */
    bool needs_named_context; /* a name that is only a guess */
} Choice;

typedef struct {
    Choice items[MOST_CHOICES];
    int count;
} Choices;

static void add(Choices *choices, Choice choice)
{
    if (choices->count < MOST_CHOICES)
        choices->items[choices->count++] = choice;
}

static bool is_input(const ScreenElement *element)
{
    return element->role & (ROLE_FIELD | ROLE_SELECT | ROLE_SLIDER | ROLE_PICKER);
}

static bool is_guessed(const ScreenElement *element)
{
    return element->state & ELEMENT_LABEL_GUESSED;
}

const char *describe_stable_text(const LearnContext *context, const char *text)
{
    const char *template = wording_from_text(context->arena, text, context->values);
    if (g_regex_match_simple("\\p{Sc}", text, 0, 0))
        return template;
    return pattern_mask_numbers(context->arena, template, context->goal);
}

/* Joins the parts that are set, with * for each of the others before them. NULL if none is set. */
static const char *join_parts(Arena *arena, const char **kept, guint count)
{
    while (count > 0 && !kept[count - 1])
        count--;
    GString *label = arena_string(arena);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(label, "%s%s", i ? TARGET_PART_MARK : "", kept[i] ? kept[i] : "*");
    return count > 0 ? label->str : NULL;
}

/* The label's parts that hold a parameter, or that the goal has. NULL if none does. */
static const char *named_parts(const LearnContext *context, const char *label)
{
    char **parts = target_parts(context->arena, label);
    const guint count = g_strv_length(parts);
    const char **kept = ARENA_NEW(context->arena, const char *, count);
    for (guint i = 0; i < count; i++) {
        if (anchor_has_value(context, parts[i]) || anchor_is_in_goal(context, parts[i], i == 0))
            kept[i] = describe_stable_text(context, parts[i]);
    }
    return join_parts(context->arena, kept, count);
}

/* A row's later parts are mostly its status, so a target has as few as it can. */
static const char *first_parts(const LearnContext *context, const char *label, guint count,
                               bool masks_numbers)
{
    char **parts = target_parts(context->arena, label);
    count = MIN(count, g_strv_length(parts));
    const char **kept = ARENA_NEW(context->arena, const char *, count);
    for (guint i = 0; i < count; i++)
        kept[i] = masks_numbers ? describe_stable_text(context, parts[i])
                                : wording_from_text(context->arena, parts[i], context->values);
    return join_parts(context->arena, kept, count);
}

static guint count_parts(const LearnContext *context, const char *label)
{
    return MIN(g_strv_length(target_parts(context->arena, label)), MOST_PARTS);
}

/* The later parts of a button or a link may say what it does, so they stay in its target. */
static const char *own_label(const LearnContext *context, const ScreenElement *element)
{
    const guint count = element->role == ROLE_ROW ? 1 : count_parts(context, element->label);
    return first_parts(context, element->label, count, true);
}

/* NULL if the goal does not name the element. A button or a link that holds a whole record is known
 * by its parts up to the last that has a parameter. */
static const char *named_label(const LearnContext *context, const ScreenElement *element)
{
    const guint count = count_parts(context, element->label);
    if (element->role == ROLE_ROW || count <= 1)
        return named_parts(context, element->label);
    char **parts = target_parts(context->arena, element->label);
    for (guint i = count; i > 0; i--) {
        if (anchor_has_value(context, parts[i - 1]))
            return first_parts(context, element->label, i, true);
    }
    return named_parts(context, element->label) ? own_label(context, element) : NULL;
}

static bool is_alone_in_role(const Screen *screen, const ScreenElement *element)
{
    int count = 0;
    for (int i = 0; i < screen->count; i++)
        count += screen->elements[i].role == element->role;
    return count == 1;
}

/* NULL if it has none, or one that a framework made up, such as ":r5:" or "a81f03c2". */
static const char *stable_id(const LearnContext *context, const ScreenElement *element)
{
    const char *id = element->test_id;
    if (!id || g_regex_match_simple("[0-9][a-z]+[0-9]|^[:«_].*[0-9]|[{}]", id, G_REGEX_CASELESS, 0))
        return NULL;
    const char *after_package = strstr(id, ":id/");
    id = after_package ? after_package + strlen(":id/") : id;
    return pattern_mask_numbers(context->arena, id, NULL);
}

static void list_names(Choices *names, const LearnContext *context, const Screen *screen,
                       const ScreenElement *element)
{
    const char *label = element->label, *id = stable_id(context, element);
    const bool is_sole_input = is_input(element) && is_alone_in_role(screen, element);
    const char *first = own_label(context, element);
    /* An input with no name of its own is called after a nearby text, or its own value. */
    const bool shows_own_value = label && text_same(label, element->value, TEXT_ANY_CASE);
    const bool has_own_label = label && !is_guessed(element) && !shows_own_value;

    const char *named = named_label(context, element);
    const bool is_picked = anchor_has_value(context, label) && !is_sole_input && !shows_own_value;
    if (named && (is_picked || !is_input(element)))
        add(names, (Choice){.label = named, .is_named = true});

    const bool is_stable = has_own_label && !pattern_has_wildcard(first) &&
                           !(is_sole_input && anchor_has_value(context, label));
    if (is_stable)
        add(names, (Choice){.label = first});
    if (id)
        add(names, (Choice){.label = is_stable ? first : NULL, .test_id = id});
    if (!is_stable) {
        const bool is_sole_list = element->role == ROLE_LIST && is_alone_in_role(screen, element);
        const bool is_sole = is_sole_input || is_sole_list;
        if (has_own_label && !is_sole && g_regex_match_simple("\\pL", label, 0, 0))
            add(names, (Choice){.label = first});
        if (!has_own_label || is_sole)
            add(names, (Choice){.label = label || is_sole ? NULL : "", .needs_context = !is_sole});
    }
    if (is_guessed(element) && !is_input(element))
        add(names, (Choice){.label = first, .needs_named_context = true});
    for (guint count = 1; has_own_label && count <= count_parts(context, label); count++)
        add(names, (Choice){.label = first_parts(context, label, count, false)});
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
    /* Such as a dialog's backdrop, which is called after its classes. */
    if (nearest.is_guessed && nearest.nearness == NEIGHBOUR_AROUND)
        return (Neighbour){.nearness = NEIGHBOUR_NONE};
    if (nearest.nearness == NEIGHBOUR_AROUND || is_an_item(screen, goal, nearest.label))
        return nearest;
    const bool may_be_above =
        nearest.nearness == NEIGHBOUR_BEFORE && similar_items_has_twin(screen, element);
    for (int distance = 1;; distance++) {
        const Neighbour other = neighbour_leading(screen, element, distance);
        if (!other.label)
            return nearest;
        if (is_an_item(screen, goal, other.label) &&
            (other.nearness == NEIGHBOUR_IN_LINE || may_be_above))
            return other;
    }
}

/* The contexts that the goal names. Returns whether the element must be found by one of them. */
static bool list_named_contexts(Choices *contexts, const LearnContext *context,
                                const Screen *screen, const ScreenElement *element, Neighbour owner)
{
    const bool has_twin = similar_items_has_twin(screen, element);
    const bool is_in_row = owner.nearness == NEIGHBOUR_AROUND;
    const char *beside =
        text_contains(owner.label, context->goal) ? NULL : named_parts(context, owner.label);
    const bool is_in_line = owner.nearness == NEIGHBOUR_IN_LINE && !is_input(element);
    const bool is_beside_record = beside && (is_in_row || is_in_line || has_twin);
    if (is_beside_record)
        add(contexts, (Choice){.beside = beside, .is_named = true});

    const Anchor anchor = anchor_find(context, screen, element);
    if (anchor.text)
        add(contexts, (Choice){.within = describe_stable_text(context, anchor.text),
                               .is_named = anchor.names_record});

    /* The only Delete button on the screen is still that of the item above it. */
    const bool is_below_item = (element->role & (ROLE_BUTTON | ROLE_LINK)) &&
                               is_an_item(screen, context->goal, owner.label) &&
                               !anchor_has_value(context, owner.label);
    if (is_below_item && !is_beside_record)
        add(contexts, (Choice){.beside = beside});
    return is_beside_record || anchor.names_record;
}

/* A caption counts only if the screen's structure ties it to this input and to no other. */
static const char *find_own_caption(const Screen *screen, const ScreenElement *input)
{
    for (const ElementGroup *group = input->group; group; group = group->parent) {
        const char *caption = NULL;
        for (int id = group->first_id; id <= group->last_id; id++) {
            const ScreenElement *other = screen_element(screen, id);
            if (other != input && is_input(other))
                return NULL;
            if (!caption && other != input && (other->role & (ROLE_TEXT | ROLE_HEADING)))
                caption = other->label;
        }
        if (caption)
            return caption;
    }
    return NULL;
}

static void list_contexts(Choices *contexts, const LearnContext *context, const Screen *screen,
                          const ScreenElement *element)
{
    const Neighbour owner = describe_owner(screen, element, context->goal);
    const bool is_picked = anchor_has_value(context, element->label);
    if (is_picked && !similar_items_has_twin(screen, element))
        add(contexts, (Choice){0});
    if (list_named_contexts(contexts, context, screen, element, owner))
        return;

    /* The only Delete button on the screen is still its own row's. */
    const char *owner_name = target_parts(context->arena, owner.label)[0];
    const bool is_owned =
        owner.nearness == NEIGHBOUR_AROUND &&
        (g_strcmp0(owner_name, element->label) != 0 || element->role == ROLE_BUTTON);
    if (!is_owned)
        add(contexts, (Choice){0});

    if (is_input(element) && owner.nearness != NEIGHBOUR_AROUND) {
        const char *caption = find_own_caption(screen, element);
        if (caption)
            add(contexts, (Choice){.within = first_parts(context, caption, 1, true)});
        if (caption || is_guessed(element) || !element->label)
            return;
    }
    if (owner.label && g_regex_match_simple("\\pL", owner_name, 0, 0))
        add(contexts, (Choice){.beside = first_parts(context, owner.label, 1, true)});
    for (guint count = 1; count <= count_parts(context, owner.label); count++)
        add(contexts, (Choice){.beside = first_parts(context, owner.label, count, false)});
}

static bool go_together(const Choice *name, const Choice *place)
{
    if (name->needs_named_context)
        return place->is_named;
    return !name->needs_context || place->beside || place->within;
}

Description describe_target(const LearnContext *context, const Screen *screen,
                            const ScreenElement *element)
{
    Choices names = {0}, contexts = {0};
    list_names(&names, context, screen, element);
    list_contexts(&contexts, context, screen, element);

    Pb__Target *target = message_new(context->arena, &pb__target__descriptor);
    target->role = role_name(element->role);
    for (const Choice *place = contexts.items; place < contexts.items + contexts.count; place++) {
        for (const Choice *name = names.items; name < names.items + names.count; name++) {
            if (!go_together(name, place))
                continue;
            target->label = name->label;
            target->test_id = name->test_id;
            target->beside = place->beside;
            target->within = place->within;
            const GPtrArray *found = target_find(context->arena, screen, target, context->values);
            if (found->len != 1 || found->pdata[0] != element)
                continue;
            /* In "Delete the newest", the goal names the button but not its row. */
            const bool is_in_record =
                similar_items_has_twin(screen, element) || similar_items_row_of(screen, element);
            const bool is_picked = name->is_named && target_varies(target);
            const bool is_named = place->is_named || is_picked || (name->is_named && !is_in_record);
            return (Description){target, is_named, is_in_record};
        }
    }
    return (Description){0};
}
