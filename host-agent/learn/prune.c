#include "learn/prune.h"

#include "base/fault.h"
#include "base/text.h"
#include "flow/check.h"
#include "flow/page.h"
#include "flow/target.h"
#include "screen_diff/screen_diff.h"
#include "text_match/text_match.h"
#include "tools/request.h"

#include <string.h>

#define REFUSE(error, ...) FAULT(error, FAULT_FAILED_PRECONDITION, __VA_ARGS__)

static const char ways_back[] = "back|escape|navigate up|go back|cancel|close";

static const char judged_words[] =
    "\\b(all|every|each|today|tomorrow|yesterday|newest|latest|oldest|earliest|cheapest|nearest|"
    "closest|largest|biggest|smallest|highest|lowest|random|unless|until|(?<!check |see )if|"
    "(?<=the |my )(?:first|second|third|last|next|previous|top|bottom|best|most|least))\\b";

bool recorded_step_has(const RecordedStep *step, ToolTraits traits)
{
    return tool_has(step->tool, traits);
}

const char *recorded_step_input(Arena *arena, const RecordedStep *step)
{
    return text_trim(arena, tool_read_input(step->tool, step->arguments));
}

bool recorded_step_submits(const RecordedStep *step)
{
    const char *text = json_doc_text(step->arguments, "text");
    return json_is_true(json_object_get(step->arguments, "submit")) ||
           (text && g_str_has_suffix(text, "\n")) || recorded_step_has(step, TOOL_ANSWERS_DIALOG);
}

static bool is_idle(const RecordedStep *step)
{
    return recorded_step_has(step, TOOL_WAITS | TOOL_KEEPS_NOTE);
}

/* The index of the last of the waits and notes that follow an action, or else its own. */
static guint end_of_waits(const GPtrArray *steps, guint index)
{
    bool acts = !is_idle(steps->pdata[index]);
    while (acts && index + 1 < steps->len && is_idle(steps->pdata[index + 1]))
        index++;
    return index;
}

/* A step that changed nothing this time may be needed the next: the field had that text, the app
 * was open, the radio button was set. And the last one may work unseen, as Copy does. */
static bool is_needed(const RecordedStep *step, const Screen *in_the_end, bool is_last)
{
    if (step->result == RECORDED_STEP_FAILED || recorded_step_has(step, TOOL_KEEPS_NOTE))
        return false;
    if (step->result == RECORDED_STEP_NEEDLESS ||
        screen_diff_has_change(step->before, step->after) ||
        screen_diff_has_change(step->before, in_the_end))
        return true;
    if (step->result == RECORDED_STEP_UNKNOWN || step->is_unmet)
        return false;
    bool is_chosen = step->element && (step->element->role & (ROLE_RADIO | ROLE_TAB)) &&
                     (step->element->state & (ELEMENT_CHECKED | ELEMENT_SELECTED));
    return is_chosen || (is_last && recorded_step_has(step, TOOL_MAY_WORK_UNSEEN)) ||
           recorded_step_has(step, TOOL_IDEMPOTENT);
}

static bool is_vertical_scroll(const RecordedStep *step)
{
    return recorded_step_has(step, TOOL_SCROLLS) &&
           text_is_one_of(json_doc_text(step->arguments, "direction"), "up|down");
}

static bool goes_back(const RecordedStep *step, const Screen *origin)
{
    const char *name = step->element ? step->element->label : json_doc_text(step->arguments, "key");
    return text_is_one_of(name, ways_back) || g_strcmp0(name, origin->page) == 0;
}

/* Two steps that end where they began may still have sent a message. They are a detour only if the
 * model said that the first went wrong, or flipped one switch twice, or just looked at a page. */
static bool is_detour(const RecordedStep *first, const RecordedStep *second, const char *goal,
                      bool is_last)
{
    g_autoptr(Arena) arena = arena_new();
    if (first->result != RECORDED_STEP_DONE || screen_diff_has_change(first->before, second->after))
        return false;
    if (!recorded_step_has(first, TOOL_ACTIVATES))
        return first->is_unmet;
    bool flips_twice = second->element && second->element->id == first->element->id &&
                       (first->element->state & (ELEMENT_CHECKED | ELEMENT_UNCHECKED));
    const char *name = target_parts(arena, first->element->label)[0];
    bool is_asked_for = is_last || (name && text_contains(goal, name));
    return first->is_unmet || (!is_asked_for && (flips_twice || goes_back(second, first->before)));
}

static bool is_typed_over(const RecordedStep *first, const RecordedStep *second)
{
    return recorded_step_has(first, TOOL_TYPES) && recorded_step_has(second, TOOL_TYPES) &&
           !recorded_step_submits(first) && first->element->id == second->element->id &&
           first->before->count == second->before->count &&
           g_strcmp0(first->element->label, second->element->label) == 0 &&
           g_strcmp0(second->element->value, json_doc_text(first->arguments, "text")) == 0;
}

static const RecordedStep *last_of(const GPtrArray *route)
{
    return route->len > 0 ? route->pdata[route->len - 1] : NULL;
}

static void extend(GPtrArray *route, const RecordedStep *step, const char *goal, bool is_last)
{
    bool finds_own_way = step->element ? !is_vertical_scroll(step) : goes_back(step, step->after);
    while (finds_own_way && last_of(route) && is_vertical_scroll(last_of(route)))
        g_ptr_array_remove_index(route, route->len - 1);
    if (last_of(route) && is_typed_over(last_of(route), step))
        g_ptr_array_remove_index(route, route->len - 1);
    if (last_of(route) && is_detour(last_of(route), step, goal, is_last))
        g_ptr_array_remove_index(route, route->len - 1);
    else
        g_ptr_array_add(route, (void *)step);
}

static bool has_new_number(const char *text, const char *goal)
{
    g_auto(GStrv) numbers = g_regex_split_simple("[^0-9]", text, 0, 0);
    for (char **number = numbers; *number; number++) {
        if (!strstr(goal, *number + strspn(*number, "0")))
            return true;
    }
    return false;
}

static bool shows_a_number(const Screen *screen)
{
    for (int i = 0; i < screen->count; i++) {
        if (screen->elements[i].label && strpbrk(screen->elements[i].label, G_CSET_DIGITS))
            return true;
    }
    return false;
}

/* Such a text is data, or was worked out from data, which will be different the next time. */
static bool copies_from_screen(const Recording *recording, guint index, const char *goal)
{
    g_autoptr(Arena) arena = arena_new();
    const RecordedStep *step = recording->steps->pdata[index];
    const char *text = text_trim(arena, json_doc_text(step->arguments, "text"));
    for (guint i = 0; text && !text_contains(goal, text) && i <= index; i++) {
        const RecordedStep *earlier = recording->steps->pdata[i];
        if (check_is_shown(earlier->before, text) || recorded_step_has(earlier, TOOL_KEEPS_NOTE) ||
            (shows_a_number(earlier->before) && has_new_number(text, goal)))
            return true;
    }
    return false;
}

static bool check_step(const Recording *recording, guint index, const char *goal, GError **error)
{
    const RecordedStep *step = recording->steps->pdata[index];
    if (step->result == RECORDED_STEP_UNKNOWN)
        return REFUSE(error, "it is unknown whether one of its actions happened");
    if (recorded_step_has(step, TOOL_NEEDS_PICTURE))
        return REFUSE(error, "it tapped a point, which cannot be found again");
    if (tool_argument_of_type(step->tool, step->arguments, PARAMETER_ELEMENT, 1))
        return REFUSE(error,
                      "one of its steps names two elements, and a skill's step has one target");
    return !copies_from_screen(recording, index, goal) ||
           REFUSE(error, "it typed something that it had read, which may differ the next time");
}

static bool uses_word(Arena *arena, const GPtrArray *route, const char *word)
{
    for (guint i = 0; i < route->len; i++) {
        const RecordedStep *step = route->pdata[i];
        if ((step->element && text_contains(step->element->label, word)) ||
            text_contains(recorded_step_input(arena, step), word))
            return true;
    }
    return false;
}

/* "The newest" is another one tomorrow, unless the app has a control that says so. */
static bool check_goal(Arena *arena, const GPtrArray *route, const char *goal, GError **error)
{
    g_auto(GStrv) pieces = g_regex_split_simple(judged_words, goal, G_REGEX_CASELESS, 0);
    for (guint i = 1; route->len > 0 && i < g_strv_length(pieces); i += 2) {
        if (!uses_word(arena, route, pieces[i]))
            return REFUSE(error, "the model had to judge \"%s\", which may differ the next time",
                          pieces[i]);
    }
    return true;
}

GPtrArray *prune_recording(Arena *arena, const Recording *recording, const char *goal,
                           GError **error)
{
    const GPtrArray *steps = recording->steps;
    if (recording->is_cut)
        return FAULT_NULL(error, FAULT_FAILED_PRECONDITION, "it took more than %u steps",
                          steps->len);
    const RecordedStep *last = last_of(steps);
    if (last && (last->is_unmet || last->result == RECORDED_STEP_FAILED))
        return FAULT_NULL(error, FAULT_FAILED_PRECONDITION, "its last expectation was not met");

    GPtrArray *route = arena_list(arena);
    for (guint i = 0; i < steps->len; i++) {
        const RecordedStep *step = steps->pdata[i];
        const RecordedStep *end = steps->pdata[end_of_waits(steps, i)];
        if (!is_needed(step, end->after, end == last))
            continue;
        if (!check_step(recording, i, goal, error))
            return NULL;
        extend(route, step, goal, end == last);
    }
    return check_goal(arena, route, goal, error) ? route : NULL;
}
