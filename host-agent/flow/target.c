#include "flow/target.h"

#include "flow/same_record.h"
#include "flow/target_authored.h"
#include "message/message.h"
#include "screen/rect.h"
#include "screen/words.h"
#include "screen_diff/neighbour.h"
#include "skill/pattern.h"
#include "skill/wording.h"

#include <string.h>

/* One of a target's texts. `parts` is NULL where anything will do. */
typedef struct {
    char **parts;
    bool is_pattern; /* it has wildcards, and its parameters are not filled in */
} WantedText;

typedef struct {
    Arena *arena;
    const Screen *screen;
    const Pb__Target *target;
    const json_t *values;
    WantedText label, beside, within;
    TextCase sensitivity;
} Finder;

char **target_parts(Arena *arena, const char *label)
{
    return arena_adopt(arena, g_strsplit(label ? label : "", TARGET_PART_MARK, -1),
                       (GDestroyNotify)g_strfreev);
}

static bool part_fits(const Finder *finder, const WantedText *wanted, int index, const char *part)
{
    /* A last * is a key's label, as on a calculator. */
    if (g_str_equal(wanted->parts[index], "*") && wanted->parts[index + 1])
        return true;
    if (!wanted->is_pattern)
        return text_same(wanted->parts[index], part, finder->sensitivity);
    return pattern_match(finder->arena, wanted->parts[index], finder->values, part,
                         finder->sensitivity) != NULL;
}

static bool starts_with_parts(const Finder *finder, const WantedText *wanted, char **parts)
{
    for (int i = 0; wanted->parts[i]; i++) {
        if (!parts[i] || !part_fits(finder, wanted, i, parts[i]))
            return false;
    }
    return true;
}

static bool label_fits(const Finder *finder, const WantedText *wanted, const char *label)
{
    if (!wanted->parts[0])
        return !label;
    g_auto(GStrv) parts = g_strsplit(label ? label : "", TARGET_PART_MARK, -1);
    if (starts_with_parts(finder, wanted, parts))
        return true;
    /* A target may also give all the parts as one text. */
    g_autofree char *sentence = g_strjoinv(" ", parts);
    return !wanted->parts[1] && part_fits(finder, wanted, 0, sentence);
}

static bool has_label(const Finder *finder, const ScreenElement *element)
{
    if (label_fits(finder, &finder->label, element->label))
        return true;
    return element->whole_label && label_fits(finder, &finder->label, element->whole_label);
}

static bool is_beside(const Finder *finder, const ScreenElement *element)
{
    Neighbour neighbour = neighbour_of(finder->screen, element);
    for (int distance = 1; !label_fits(finder, &finder->beside, neighbour.label); distance++) {
        neighbour = neighbour_leading(finder->screen, element, distance);
        if (neighbour.nearness != NEIGHBOUR_IN_LINE)
            return false;
    }
    return true;
}

/* Whether any part of the element's label is the target's `within`. An input that has borrowed its
 * caption's text is no caption itself. */
static bool names_record(const Finder *finder, const ScreenElement *element)
{
    if (!element->label || !finder->within.parts[0])
        return false;
    if ((element->role & ROLES_INPUT) && (element->state & ELEMENT_LABEL_GUESSED))
        return false;
    g_auto(GStrv) parts = g_strsplit(element->label, TARGET_PART_MARK, -1);
    for (char **rest = parts; *rest; rest++) {
        if (starts_with_parts(finder, &finder->within, rest))
            return true;
    }
    return false;
}

static bool is_within(const Finder *finder, const ScreenElement *element)
{
    for (int i = 0; i < finder->screen->count; i++) {
        const ScreenElement *name = &finder->screen->elements[i];
        if (names_record(finder, name) && within_same_record(finder->screen, element, name))
            return true;
    }
    return false;
}

/* An Android id matches with or without its package. */
static bool has_test_id(const Finder *finder, const ScreenElement *element)
{
    if (!element->test_id)
        return false;
    const char *after_package = strstr(element->test_id, TARGET_PACKAGE_END);
    const char *ids[] = {element->test_id,
                         after_package ? after_package + strlen(TARGET_PACKAGE_END) : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(ids) && ids[i]; i++) {
        if (pattern_match(finder->arena, finder->target->test_id, finder->values, ids[i],
                          TEXT_SAME_CASE))
            return true;
    }
    return false;
}

static bool fits(const Finder *finder, const ScreenElement *element)
{
    const Pb__Target *target = finder->target;
    if (*target->role && role_from_name(target->role) != element->role)
        return false;
    if (target->test_id && !has_test_id(finder, element))
        return false;
    if (target->label && !has_label(finder, element))
        return false;
    if (target->beside && !is_beside(finder, element))
        return false;
    return !target->within || is_within(finder, element);
}

/* With no role given, a control is meant rather than the text that repeats its name. */
static GPtrArray *find_all(const Finder *finder)
{
    GPtrArray *controls = arena_list(finder->arena), *texts = arena_list(finder->arena);
    for (int i = 0; i < finder->screen->count; i++) {
        const ScreenElement *element = &finder->screen->elements[i];
        if (fits(finder, element))
            g_ptr_array_add((element->role & (ROLE_TEXT | ROLE_HEADING)) ? texts : controls,
                            (void *)element);
    }
    return controls->len > 0 ? controls : texts;
}

static WantedText wanted_text(Arena *arena, const char *template, const json_t *values)
{
    if (!template)
        return (WantedText){0};
    if (pattern_has_wildcard(template))
        return (WantedText){target_parts(arena, template), .is_pattern = true};
    const char *text = words_fold(arena, wording_fill(arena, template, values));
    return (WantedText){.parts = target_parts(arena, text)};
}

GPtrArray *target_find(Arena *arena, const Screen *screen, const Pb__Target *target,
                       const json_t *values)
{
    if (target->authored)
        return target_authored_find(arena, screen, target, values);
    Finder finder = {
        .arena = arena,
        .screen = screen,
        .target = target,
        .values = values,
        .label = wanted_text(arena, target->label, values),
        .beside = wanted_text(arena, target->beside, values),
        .within = wanted_text(arena, target->within, values),
        .sensitivity = TEXT_SAME_CASE,
    };
    GPtrArray *found = find_all(&finder);
    if (found->len > 0 || !target_varies(target))
        return found;
    /* A goal may write a name in another case than the app does. */
    finder.sensitivity = TEXT_ANY_CASE;
    return find_all(&finder);
}

Pb__Target *target_of_element(Arena *arena, const ScreenElement *element)
{
    Pb__Target *target = message_new(arena, &pb__target__descriptor);
    target->role = role_name(element->role);
    target->test_id = element->test_id;
    if (!element->test_id)
        target->label = element->label ? target_parts(arena, element->label)[0] : "";
    return target;
}

static const char *own_state(const ScreenElement *element)
{
    static const struct {
        ElementState bit;
        const char *name;
    } states[] = {
        {ELEMENT_CHECKED, "on"},        {ELEMENT_UNCHECKED, "off"},
        {ELEMENT_EXPANDED, "expanded"}, {ELEMENT_COLLAPSED, "collapsed"},
        {ELEMENT_PASSWORD, "password"}, {ELEMENT_SELECTED, "selected"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(states); i++) {
        if (element->state & states[i].bit)
            return states[i].name;
    }
    return NULL;
}

const char *target_state(const Screen *screen, const ScreenElement *element)
{
    if (own_state(element))
        return own_state(element);
    const char *state = NULL;
    int count = 0;
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *other = &screen->elements[i];
        bool belongs = rect_encloses(element->rect, other->rect) ||
                       (element->label && g_strcmp0(element->label, other->label) == 0 &&
                        rect_shares_line(element->rect, other->rect));
        if (belongs && (other->state & (ELEMENT_CHECKED | ELEMENT_UNCHECKED))) {
            state = own_state(other);
            count++;
        }
    }
    return count == 1 ? state : NULL;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as `within` is nested, which has a limit
const char *target_describe(Arena *arena, const Pb__Target *target, const json_t *values)
{
    GString *text = g_string_append(arena_string(arena), *target->role ? target->role : "element");
    if (target->label)
        g_string_append_printf(text, " \"%s\"", wording_fill(arena, target->label, values));
    if (target->beside)
        g_string_append_printf(text, " beside \"%s\"", wording_fill(arena, target->beside, values));
    if (target->test_id)
        g_string_append_printf(text, " with the id \"%s\"",
                               wording_fill(arena, target->test_id, values));
    if (target->within)
        g_string_append_printf(text, " within \"%s\"", wording_fill(arena, target->within, values));
    if (target->authored && target->state)
        g_string_append_printf(text, " that is %s", target->state);
    if (target->position > 0)
        g_string_append_printf(text, " at index %u", target->position - 1);
    if (target->within_target)
        g_string_append_printf(text, " within %s",
                               target_describe(arena, target->within_target, values));
    return text->str;
}

GPtrArray *target_variables(Arena *arena, const Pb__Target *target)
{
    GPtrArray *names = arena_list(arena);
    if (!target)
        return names;
    const char *templates[] = {target->label, target->beside, target->within, target->test_id};
    for (size_t i = 0; i < G_N_ELEMENTS(templates); i++)
        g_ptr_array_extend(names, wording_names(arena, templates[i]), NULL, NULL);
    return names;
}

bool target_varies(const Pb__Target *target)
{
    g_autoptr(Arena) arena = arena_new();
    return target_variables(arena, target)->len > 0;
}
