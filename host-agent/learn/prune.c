#include "learn/prune.h"

#include "base/fault.h"
#include "base/text.h"
#include "flow/page.h"
#include "flow/similar_items.h"
#include "flow/target.h"
#include "screen_diff/screen_diff.h"
#include "text_match/text_match.h"

static const char ways_back[] = "back|escape|navigate up|go back|cancel|close";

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
    const char *text = tool_read_input(step->tool, step->arguments);
    return json_is_true(json_object_get(step->arguments, "submit")) ||
           (text && g_str_has_suffix(text, "\n")) || recorded_step_has(step, TOOL_ANSWERS_DIALOG);
}

static bool is_idle(const RecordedStep *step)
{
    return step->read.pattern || recorded_step_has(step, TOOL_WAITS | TOOL_KEEPS_NOTE);
}

/* The index of the last of the waits and notes that follow an action, or else its own. */
static guint end_of_waits(const GPtrArray *steps, guint index)
{
    const bool acts = !is_idle(steps->pdata[index]);
    while (acts && index + 1 < steps->len && is_idle(steps->pdata[index + 1]))
        index++;
    return index;
}

static bool has_changed(const RecordedStep *step)
{
    return screen_diff_has_change(step->before, step->after);
}

/* Whether `next` does the same again, and only then has an effect. */
static bool is_retried(const RecordedStep *step, const RecordedStep *next)
{
    return next && g_str_equal(step->tool, next->tool) &&
           json_equal(step->arguments, next->arguments) && has_changed(next);
}

/* A step that changed nothing in the list may still have worked: on a canvas, on the clipboard, or
 * on a field that had its text already. It is dropped only if something says that it did not. */
static bool has_worked(const GPtrArray *steps, guint index)
{
    const RecordedStep *step = steps->pdata[index];
    if (step->result == RECORDED_STEP_FAILED)
        return false;
    if (step->result == RECORDED_STEP_NEEDLESS || step->read.pattern ||
        recorded_step_has(step, TOOL_KEEPS_NOTE))
        return true;
    const guint end = end_of_waits(steps, index);
    const RecordedStep *last_wait = steps->pdata[end];
    if (has_changed(step) || screen_diff_has_change(step->before, last_wait->after))
        return true;
    if (recorded_step_has(step, TOOL_READ_ONLY))
        return false;
    if (step->result == RECORDED_STEP_UNKNOWN || step->is_unmet)
        return false;
    return !is_retried(step, end + 1 < steps->len ? steps->pdata[end + 1] : NULL);
}

static bool is_sideways(const RecordedStep *step)
{
    return text_is_one_of(json_doc_text(step->arguments, "direction"), "left|right");
}

/* A sideways swipe on a row is an action on that row. */
static bool only_scrolls(const RecordedStep *step)
{
    if (!recorded_step_has(step, TOOL_SCROLLS))
        return false;
    const bool is_on_list = step->element && (step->element->state & ELEMENT_SCROLLABLE);
    return !is_sideways(step) || is_on_list;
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
    if (first->result != RECORDED_STEP_DONE || !has_changed(first) ||
        screen_diff_has_change(first->before, second->after))
        return false;
    if (first->is_unmet)
        return true;
    if (!recorded_step_has(first, TOOL_ACTIVATES) || !first->element || is_last)
        return false;
    const char *name = target_parts(arena, first->element->label)[0];
    if (text_contains(goal, name))
        return false;
    const bool flips_twice = second->element && second->element->id == first->element->id &&
                             (first->element->state & (ELEMENT_CHECKED | ELEMENT_UNCHECKED));
    if (flips_twice)
        return true;
    /* A button does something, unless it opens a page of its own name. */
    const bool only_navigates =
        first->element->role != ROLE_BUTTON || text_same(name, first->after->page, TEXT_ANY_CASE);
    const bool got_reply = page_has_dialog(first->after) || first->after->message_count > 0;
    return only_navigates && !got_reply && goes_back(second, first->before);
}

static bool is_typed_over(const RecordedStep *first, const RecordedStep *second)
{
    if (!recorded_step_has(first, TOOL_TYPES) || !recorded_step_has(second, TOOL_TYPES) ||
        recorded_step_submits(first))
        return false;
    const bool is_same_field = first->element->id == second->element->id &&
                               first->before->count == second->before->count &&
                               g_strcmp0(first->element->label, second->element->label) == 0;
    return is_same_field &&
           g_strcmp0(second->element->value, tool_read_input(first->tool, first->arguments)) == 0;
}

static RecordedStep *last_of(const GPtrArray *route)
{
    return route->len > 0 ? route->pdata[route->len - 1] : NULL;
}

/* Whether the scrolling from `first` on served only to reach `step`. It did more if the step's
 * element was in sight all along: it turned a wheel, refreshed a list, or enabled a button. */
static bool only_reaches(const RecordedStep *first, const RecordedStep *step)
{
    if (step->is_judged || recorded_step_has(step, TOOL_KEEPS_NOTE))
        return true; /* the model scrolls for itself */
    if (goes_back(step, step->after))
        return true;
    if (!step->element)
        return false;
    const ScreenElement *earlier =
        screen_diff_find_element(step->before, step->element, first->before);
    if (!earlier || similar_items_list_of(step->before, step->element))
        return true;
    return earlier->rect.y != step->element->rect.y && !(earlier->state & ELEMENT_DISABLED);
}

static void drop_search(GPtrArray *route, RecordedStep *step)
{
    guint start = route->len;
    while (start > 0 && only_scrolls(route->pdata[start - 1]))
        start--;
    if (start == route->len || only_scrolls(step) || !only_reaches(route->pdata[start], step))
        return;
    step->was_reached_sideways = is_sideways(last_of(route));
    g_ptr_array_set_size(route, (gint)start);
}

static void append(GPtrArray *route, RecordedStep *step, const char *goal, bool is_last)
{
    drop_search(route, step);
    if (last_of(route) && is_typed_over(last_of(route), step))
        g_ptr_array_remove_index(route, route->len - 1);
    if (last_of(route) && is_detour(last_of(route), step, goal, is_last))
        g_ptr_array_remove_index(route, route->len - 1);
    else
        g_ptr_array_add(route, step);
}

GPtrArray *prune_steps(Arena *arena, const GPtrArray *steps, const char *goal, GError **error)
{
    const RecordedStep *last = last_of(steps);
    if (last && (last->is_unmet || last->result == RECORDED_STEP_FAILED))
        return FAULT_NULL(error, FAULT_FAILED_PRECONDITION, "its last expectation was not met");

    GPtrArray *route = arena_list(arena);
    for (guint i = 0; i < steps->len; i++) {
        RecordedStep *step = steps->pdata[i];
        if (!has_worked(steps, i))
            continue;
        if (step->result == RECORDED_STEP_UNKNOWN)
            return FAULT_NULL(error, FAULT_FAILED_PRECONDITION,
                              "it is unknown whether one of its actions happened");
        append(route, step, goal, steps->pdata[end_of_waits(steps, i)] == last);
    }
    return route;
}
