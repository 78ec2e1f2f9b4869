#include "learn/judgement.h"

#include "base/fault.h"
#include "flow/page.h"
#include "flow/similar_items.h"
#include "learn/prune.h"
#include "skill/wording.h"

#include <string.h>

enum { MOST_FORM_BUTTONS = 3 };

/* With these, even the number of steps depends on the screen. */
static const char loop_words[] = "\\b(all|every|each|unless|until|(?<!check |see )if)\\b";

static const char choice_words[] =
    "\\b(today|tomorrow|yesterday|newest|latest|oldest|earliest|cheapest|nearest|closest|largest|"
    "biggest|smallest|highest|lowest|random|"
    "(?<=the |my )(?:first|second|third|last|next|previous|(?<!to the )top|(?<!to the "
    ")bottom|best|most|least))\\b";

static const char *name_of(const LearnContext *context, const ScreenElement *element)
{
    return target_parts(context->arena, element->label)[0];
}

/* A switch that shares a word with the goal, as none of the others does. */
static bool is_named_setting(const LearnContext *context, const RecordedStep *step)
{
    const ScreenElement *element = step->element;
    const bool is_switch = element->role == ROLE_SWITCH ||
                           (element->role == ROLE_ROW &&
                            text_is_one_of(target_state(step->before, element), "on|off"));
    const int shared = text_count_shared_words(context->goal, name_of(context, element));
    if (!is_switch || shared == 0)
        return false;
    for (int i = 0; i < step->before->count; i++) {
        const ScreenElement *other = &step->before->elements[i];
        if (similar_items_are_alike(step->before, element, other) &&
            text_count_shared_words(context->goal, name_of(context, other)) >= shared)
            return false;
    }
    return true;
}

/* Whether the steps from `index` on each open a page of the entry's own name, and end at the
 * setting that the goal names. Finding that setting shows that the route was right. */
static bool leads_to_named_setting(const LearnContext *context, const GPtrArray *route, guint index)
{
    for (guint i = index; i < route->len; i++) {
        const RecordedStep *step = route->pdata[i];
        if (!step->element || !step->element->label)
            return false;
        if (is_named_setting(context, step))
            return true;
        const char *name = name_of(context, step->element);
        if (strpbrk(name, G_CSET_DIGITS) || !text_same(name, step->after->page, TEXT_ANY_CASE))
            return false;
    }
    return false;
}

static const ScreenElement *find_same_label(const Screen *screen, const ScreenElement *element)
{
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *other = &screen->elements[i];
        if (other->role == element->role && g_strcmp0(other->label, element->label) == 0)
            return other;
    }
    return NULL;
}

/* A form's own button. The input before it did not bring it up or filter its list. */
static bool submits_form(const GPtrArray *route, guint index)
{
    const RecordedStep *step = route->pdata[index];
    const RecordedStep *previous = index > 0 ? route->pdata[index - 1] : NULL;
    if (!previous || step->element->role != ROLE_BUTTON)
        return false;
    const bool is_filled_in = tool_read_input(previous->tool, previous->arguments) ||
                              (previous->element && (previous->element->role & ROLES_TOGGLE));
    if (!is_filled_in || !page_fits(previous->before->page, step->before->page))
        return false;
    const int others = similar_items_count(step->before, step->element);
    if (others >= MOST_FORM_BUTTONS)
        return false;
    const ScreenElement *earlier = find_same_label(previous->before, step->element);
    if (earlier)
        return similar_items_count(previous->before, earlier) == others;
    const bool has_scrolled = previous->after->scroll != step->before->scroll;
    return has_scrolled && !find_same_label(previous->after, step->element);
}

static bool has_canvas(const Screen *screen)
{
    for (int i = 0; i < screen->count; i++) {
        if (screen->elements[i].role == ROLE_CANVAS)
            return true;
    }
    return false;
}

ChoiceKind judgement_of_choice(const LearnContext *context, const GPtrArray *route, guint index,
                               const Description *description)
{
    const RecordedStep *step = route->pdata[index];
    const ScreenElement *element = step->element;
    const char *input = recorded_step_input(context->arena, step);
    if (element->option_count > 0 && input && !text_contains(context->goal, input) &&
        !step->types_variable)
        return CHOICE_DOUBTFUL;
    if (description->is_named || element->role == ROLE_LIST)
        return CHOICE_CERTAIN;
    if (description->needs_context && !(input && description->target->test_id))
        return CHOICE_DOUBTFUL;
    if (input || (element->role & (ROLE_FIELD | ROLE_SELECT | ROLE_SLIDER | ROLE_PICKER)))
        return CHOICE_CERTAIN;
    if (submits_form(route, index) || leads_to_named_setting(context, route, index))
        return CHOICE_CERTAIN;
    if (!element->label || similar_items_count(step->before, element) == 0)
        return CHOICE_DOUBTFUL;

    /* The answers to a question stay the same while the question changes. */
    const bool is_number = g_regex_match_simple("\\A[0-9]+\\z", element->label, 0, 0);
    if (is_number)
        return strstr(context->goal, element->label) ? CHOICE_DOUBTFUL : CHOICE_JUDGED;
    return has_canvas(step->before) ? CHOICE_JUDGED : CHOICE_DOUBTFUL;
}

static bool is_used_by_step(Arena *arena, const GPtrArray *route, const char *word)
{
    for (guint i = 0; i < route->len; i++) {
        const RecordedStep *step = route->pdata[i];
        if (step->element && text_contains(step->element->label, word))
            return true;
        if (text_contains(recorded_step_input(arena, step), word))
            return true;
    }
    return false;
}

/* "Mark all as read" needs no judgement if the app has a button of that name. */
static bool check_words(Arena *arena, const GPtrArray *route, const char *wording,
                        const char *words, GError **error)
{
    g_auto(GStrv) pieces = g_regex_split_simple(words, wording, G_REGEX_CASELESS, 0);
    for (guint i = 1; i < g_strv_length(pieces); i += 2) {
        if (!is_used_by_step(arena, route, pieces[i]))
            return FAULT(error, FAULT_FAILED_PRECONDITION,
                         "the model had to judge \"%s\", which may differ the next time",
                         pieces[i]);
    }
    return true;
}

bool judgement_check_wording(Arena *arena, const GPtrArray *route, const char *wording,
                             GError **error)
{
    if (route->len == 0)
        return true;
    const char *shape = wording_shape(arena, wording);
    if (!check_words(arena, route, shape, loop_words, error))
        return false;
    for (guint i = 0; i < route->len; i++) {
        if (((const RecordedStep *)route->pdata[i])->is_judged)
            return true;
    }
    return check_words(arena, route, shape, choice_words, error);
}
