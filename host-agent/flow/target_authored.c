#include "flow/target_authored.h"

#include "flow/same_record.h"
#include "flow/target.h"
#include "flow/wildcard.h"
#include "screen_diff/neighbour.h"

#include <string.h>

/* How well a label fits, as bits from the least important up. Only the best elements match. */
typedef enum {
    FIT_NONE = 0,
    FIT_SOMEHOW = 1 << 0,
    FIT_SAME_CASE = 1 << 1,
    FIT_CONTROL = 1 << 2, /* a button is meant rather than the heading that repeats its name */
    FIT_FIRST_PART = 1 << 3,
    FIT_LITERAL = 1 << 4, /* "Name *" means a required field, if there is one */
} Fit;

typedef struct {
    const Wildcard *pattern; /* NULL where anything will do */
    const Wildcard *literal; /* the same text with its stars taken as they are */
    bool is_empty;           /* it was written as "", for an element with no label */
} WantedText;

typedef struct {
    const Screen *screen;
    const Pb__Target *target;
    WantedText label, beside;
    const Wildcard *test_id;
    const GPtrArray *anchors; /* the elements that `within` names; NULL without one */
} Finder;

static WantedText wanted_text(Arena *arena, const char *template, const json_t *values)
{
    if (!template)
        return (WantedText){0};
    return (WantedText){
        .pattern = wildcard_parse(arena, template, values),
        .literal = wildcard_parse(arena, wildcard_escape(arena, template), values),
        .is_empty = !*template,
    };
}

static Fit fit_of_part(const Wildcard *wildcard, const char *part)
{
    if (wildcard_matches_until(wildcard, part, TARGET_PART_MARK, TEXT_SAME_CASE))
        return FIT_SOMEHOW | FIT_SAME_CASE;
    if (wildcard_matches_until(wildcard, part, TARGET_PART_MARK, TEXT_ANY_CASE))
        return FIT_SOMEHOW;
    return FIT_NONE;
}

static const char *next_part(const char *part)
{
    const char *mark = strstr(part, TARGET_PART_MARK);
    return mark ? mark + strlen(TARGET_PART_MARK) : NULL;
}

static Fit fit_of_text(const WantedText *wanted, const char *text)
{
    if (wanted->is_empty)
        return text ? FIT_NONE : FIT_SOMEHOW;
    Fit best = FIT_NONE;
    for (const char *part = text; part; part = next_part(part)) {
        Fit fit = fit_of_part(wanted->pattern, part);
        if (!fit)
            continue;
        if (part == text)
            fit |= FIT_FIRST_PART;
        if (wanted->pattern->len > 1 && fit_of_part(wanted->literal, part))
            fit |= FIT_LITERAL;
        best = MAX(best, fit);
    }
    return best;
}

static Fit fit_of_label(const WantedText *wanted, const ScreenElement *element)
{
    const Fit fit = fit_of_text(wanted, element->label);
    if (!element->whole_label || g_strcmp0(element->label, element->whole_label) == 0)
        return fit;
    const Fit whole_fit = fit_of_text(wanted, element->whole_label);
    return MAX(fit, whole_fit);
}

/* An Android id matches with or without its package. */
static bool has_test_id(const Wildcard *wanted, const ScreenElement *element)
{
    if (!element->test_id)
        return false;
    const char *package_end = strstr(element->test_id, TARGET_PACKAGE_END);
    if (package_end &&
        wildcard_matches(wanted, package_end + strlen(TARGET_PACKAGE_END), TEXT_SAME_CASE))
        return true;
    return wildcard_matches(wanted, element->test_id, TEXT_SAME_CASE);
}

static bool is_beside(const Finder *finder, const ScreenElement *element)
{
    Neighbour neighbour = neighbour_of(finder->screen, element);
    for (int distance = 1; !fit_of_text(&finder->beside, neighbour.label); distance++) {
        neighbour = neighbour_leading(finder->screen, element, distance);
        if (neighbour.nearness != NEIGHBOUR_IN_LINE)
            return false;
    }
    return true;
}

static bool is_inside(const Screen *screen, const ScreenElement *element,
                      const ScreenElement *holder)
{
    for (const ScreenElement *at = element; at; at = screen_element(screen, at->parent_id)) {
        if (at->parent_id == holder->id && holder->id > 0)
            return true;
    }
    return false;
}

/* A section runs from its heading to the next one, or to the end of what holds the heading. */
static bool is_in_section(const Screen *screen, const ScreenElement *element,
                          const ScreenElement *heading)
{
    if (heading->role != ROLE_HEADING || element->id <= heading->id)
        return false;
    if (heading->group && element->id > heading->group->last_id)
        return false;
    for (int id = heading->id + 1; id <= element->id; id++) {
        if (screen_element(screen, id)->role == ROLE_HEADING)
            return false;
    }
    return true;
}

static bool is_within(const Screen *screen, const ScreenElement *element,
                      const ScreenElement *anchor)
{
    if (element->role == ROLE_ROW && (element == anchor || anchor->parent_id == element->id))
        return true;
    if (is_inside(screen, element, anchor) || is_in_section(screen, element, anchor))
        return true;
    const bool has_exact_extent = anchor->role & (ROLE_LIST | ROLE_DIALOG | ROLE_FRAME);
    return !has_exact_extent && within_same_record(screen, element, anchor);
}

static bool is_within_any(const Finder *finder, const ScreenElement *element)
{
    for (guint i = 0; i < finder->anchors->len; i++) {
        const ScreenElement *anchor = finder->anchors->pdata[i];
        if (anchor->id > 0 && is_within(finder->screen, element, anchor))
            return true;
    }
    return false;
}

/* An element past the end of the list has no known neighbours. */
static bool is_in_place(const Finder *finder, const ScreenElement *element)
{
    if (finder->beside.pattern && (element->id == 0 || !is_beside(finder, element)))
        return false;
    return !finder->anchors || (element->id > 0 && is_within_any(finder, element));
}

static Fit fit_of_element(const Finder *finder, const ScreenElement *element)
{
    const Pb__Target *target = finder->target;
    if (*target->role && role_from_name(target->role) != element->role)
        return FIT_NONE;
    if (finder->test_id && !has_test_id(finder->test_id, element))
        return FIT_NONE;
    const Fit fit = finder->label.pattern ? fit_of_label(&finder->label, element) : FIT_SOMEHOW;
    if (!fit || !is_in_place(finder, element))
        return FIT_NONE;
    const bool is_control = element->role & (ROLES_CONTROL | ROLE_ROW | ROLE_ITEM);
    return is_control ? fit | FIT_CONTROL : fit;
}

/* Keeps the best elements so far. */
static void offer(GPtrArray *found, Fit *best, const ScreenElement *element, Fit fit)
{
    if (fit > *best) {
        g_ptr_array_set_size(found, 0);
        *best = fit;
    }
    if (fit && fit == *best)
        g_ptr_array_add(found, (void *)element);
}

/* Any element with that text names its record, whatever its role. */
static GPtrArray *find_named(Arena *arena, const Screen *screen, WantedText name)
{
    GPtrArray *found = arena_list(arena);
    Fit best = FIT_NONE;
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *element = &screen->elements[i];
        offer(found, &best, element, fit_of_label(&name, element) & ~FIT_FIRST_PART);
    }
    return found;
}

/* A row's label repeats that of the link in it, and the two are one match. */
static bool is_row_of_link(const GPtrArray *found, const ScreenElement *element)
{
    for (guint i = 0; element->role == ROLE_ROW && element->id > 0 && i < found->len; i++) {
        const ScreenElement *other = found->pdata[i];
        if (other->role == ROLE_LINK && other->parent_id == element->id)
            return true;
    }
    return false;
}

bool target_authored_has_state(const Screen *screen, const ScreenElement *element,
                               const char *state)
{
    if (g_str_equal(state, "enabled"))
        return !(element->state & ELEMENT_DISABLED);
    if (g_str_equal(state, "disabled"))
        return element->state & ELEMENT_DISABLED;
    if (g_str_equal(state, "selected") && (element->state & ELEMENT_SELECTED))
        return true;
    return g_strcmp0(target_state(screen, element), state) == 0;
}

static GPtrArray *find_best(Arena *arena, const Finder *finder)
{
    const Screen *screen = finder->screen;
    GPtrArray *found = arena_list(arena);
    Fit best = FIT_NONE;
    for (int i = 0; i < screen->count; i++)
        offer(found, &best, &screen->elements[i], fit_of_element(finder, &screen->elements[i]));
    for (int i = 0; i < screen->omitted; i++) {
        const ScreenElement *element = &screen->omitted_elements[i];
        offer(found, &best, element, fit_of_element(finder, element));
    }
    return found;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as `within` is nested, which has a limit
GPtrArray *target_authored_find(Arena *arena, const Screen *screen, const Pb__Target *target,
                                const json_t *values)
{
    Finder finder = {
        .screen = screen,
        .target = target,
        .label = wanted_text(arena, target->label, values),
        .beside = wanted_text(arena, target->beside, values),
        .test_id = wildcard_parse(arena, target->test_id, values),
    };
    if (target->within)
        finder.anchors = find_named(arena, screen, wanted_text(arena, target->within, values));
    if (target->within_target)
        finder.anchors = target_authored_find(arena, screen, target->within_target, values);

    const GPtrArray *best = find_best(arena, &finder);
    GPtrArray *found = arena_list(arena);
    guint position = 0;
    for (guint i = 0; i < best->len; i++) {
        const ScreenElement *element = best->pdata[i];
        if (target->label && is_row_of_link(best, element))
            continue;
        if (target->state && !target_authored_has_state(screen, element, target->state))
            continue;
        position++;
        if (target->position == 0 || target->position == position)
            g_ptr_array_add(found, (void *)element);
    }
    return found;
}
