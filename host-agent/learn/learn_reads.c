#include "learn/learn_reads.h"

#include "flow/check.h"
#include "flow/read.h"
#include "flow/similar_items.h"
#include "learn/anchor.h"
#include "learn/describe_target.h"
#include "learn/parameters.h"
#include "learn/prune.h"
#include "skill/pattern.h"
#include "skill/skill.h"

#include <string.h>

/* A text that was typed, and what is known of its meaning. */
typedef struct {
    const char *text;
    const char *variable;
    const char *topic; /* the goal, and the label of the field that it went into */
} Copy;

static bool is_about_topic(const LearnContext *context, const Copy *copy, const char *words)
{
    return anchor_has_value(context, words) || text_count_shared_words(copy->topic, words) > 0 ||
           text_contains(copy->topic, words);
}

/* The line with the variable in place of the text. With `keeps_all` false, a part that has nothing
 * to do with the topic may be anything, and the result is NULL if no part has. */
static const char *make_pattern(const LearnContext *context, const Copy *copy, const char *line,
                                bool keeps_all)
{
    Arena *arena = context->arena;
    GString *pattern = arena_string(arena);
    bool has_variable = false, has_caption = false;
    for (char **part = target_parts(arena, line); *part; part++) {
        g_string_append(pattern, pattern->len ? TARGET_PART_MARK : "");
        const TextSpan span =
            has_variable ? (TextSpan){0} : text_find(*part, copy->text, TEXT_SAME_CASE);
        if (span.start) {
            const char *start = arena_copy(arena, *part, (size_t)(span.start - *part));
            const char *around = arena_printf(arena, "%s%s", start, span.end);
            g_string_append_printf(pattern, "%s{{%s}}%s", describe_stable_text(context, start),
                                   copy->variable, describe_stable_text(context, span.end));
            has_caption |= keeps_all ? *around != '\0' : is_about_topic(context, copy, around);
            has_variable = true;
        } else if (keeps_all || is_about_topic(context, copy, *part)) {
            g_string_append(pattern, describe_stable_text(context, *part));
            has_caption = true;
        } else {
            g_string_append(pattern, PATTERN_ANY_TEXT);
        }
    }
    return has_variable && has_caption ? pattern->str : NULL;
}

static bool reads_the_text(const LearnContext *context, const Copy *copy, const Screen *screen,
                           const RecordedRead *read)
{
    if (!read->pattern)
        return false;
    const json_t *values =
        read_variables(context->arena, screen, read->pattern, read->target, context->values);
    return g_strcmp0(json_doc_text(values, copy->variable), copy->text) == 0;
}

/* A read of an element's whole value or label. It has no pattern if the element is one of a list.
 */
static RecordedRead read_by_target(const LearnContext *context, const Copy *copy,
                                   const Screen *screen, const ScreenElement *element)
{
    RecordedRead read = {.variable = copy->variable, .text = copy->text};
    const bool is_value = g_strcmp0(element->whole_value, copy->text) == 0;
    if (!is_value && (!element->test_id || similar_items_count(screen, element) > 0))
        return read;
    const Description description = describe_target(context, screen, element);
    if (!description.target || (description.needs_context && !description.is_named))
        return read;
    read.target = description.target;
    if (!is_value) {
        read.target->label = read.target->beside = NULL;
        read.target->test_id = element->test_id;
    }
    read.pattern = arena_printf(context->arena, "{{%s}}", copy->variable);
    return read;
}

/* NULL if nothing stable on the screen says where the text is. */
static RecordedStep *describe_read(const LearnContext *context, const Copy *copy,
                                   const Screen *screen)
{
    const GPtrArray *lines = read_list_lines(context->arena, screen);
    for (guint i = 0; i < lines->len; i++) {
        const ReadLine *line = lines->pdata[i];
        if (!text_contains_in_case(line->text, copy->text))
            continue;
        const bool is_alone = similar_items_count(screen, line->element) == 0 &&
                              !similar_items_row_of(screen, line->element) &&
                              line->element->role != ROLE_ROW;
        const RecordedRead reads[] = {
            read_by_target(context, copy, screen, line->element),
            {copy->variable, copy->text, .pattern = make_pattern(context, copy, line->text, false)},
            {copy->variable, copy->text,
             .pattern = is_alone ? make_pattern(context, copy, line->text, true) : NULL},
        };
        for (size_t r = 0; r < G_N_ELEMENTS(reads); r++) {
            if (!reads_the_text(context, copy, screen, &reads[r]))
                continue;
            RecordedStep *step = ARENA_NEW(context->arena, RecordedStep, 1);
            *step = (RecordedStep){.tool = SKILL_READ,
                                   .before = screen,
                                   .after = screen,
                                   .element = line->element,
                                   .read = reads[r]};
            return step;
        }
    }
    return NULL;
}

static bool shows_text(const Screen *screen, const char *text)
{
    for (int i = 0; i < screen->count; i++) {
        if (text_same(screen->elements[i].whole_value, text, TEXT_SAME_CASE))
            return true;
    }
    return check_is_shown(screen, text);
}

/* The index of the step on whose screen the model saw the text: the one at which it noted it, or
 * else the latest. -1 if no screen showed it. */
static int find_source(const GPtrArray *steps, const char *text)
{
    int latest = -1;
    for (int i = (int)steps->len - 1; i >= 0; i--) {
        const RecordedStep *step = steps->pdata[i];
        if (!shows_text(step->before, text))
            continue;
        if (text_contains(step->note, text))
            return i;
        latest = MAX(latest, i);
    }
    return latest;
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

/* Such as a sum, or a text that the model put together from its notes. */
static bool may_be_derived(const GPtrArray *steps, const char *text, const char *goal)
{
    for (guint i = 0; i < steps->len; i++) {
        const RecordedStep *step = steps->pdata[i];
        if (step->note)
            return true;
        if (shows_a_number(step->before) && has_new_number(text, goal))
            return true;
    }
    return false;
}

/* Such as a slug or a first name, which would stay the same when the parameter changes. */
static bool is_made_from_parameter(const LearnContext *context, const char *text)
{
    if (anchor_has_value(context, text))
        return false;
    const char *name;
    json_t *value;
    json_object_foreach((json_t *)context->values, name, value)
    {
        if (text_count_shared_words(text, json_string_value(value)) > 0)
            return true;
    }
    return false;
}

/* An option of a `select` is on the screen without having been copied from it. */
static bool is_own_option(const RecordedStep *step, const GPtrArray *steps, const char *text)
{
    if (!step->element || step->element->role != ROLE_SELECT)
        return false;
    for (guint i = 0; i < steps->len; i++) {
        const RecordedStep *earlier = steps->pdata[i];
        if (text_contains(earlier->note, text))
            return false;
    }
    return true;
}

/* `steps` ends with the one whose input this looks for. `names` has the variables so far. */
static void trace_input(GPtrArray *steps, const LearnContext *context, json_t *names)
{
    Arena *arena = context->arena;
    RecordedStep *step = steps->pdata[steps->len - 1];
    const char *text = recorded_step_input(arena, step);
    const Parameter *input = tool_parameter_of_type(tool_find(step->tool), PARAMETER_INPUT, 0);
    if (!text || input->names_file || step->is_judged || step->result == RECORDED_STEP_FAILED)
        return;
    if (!strstr(text, "{{secret:") && is_made_from_parameter(context, text)) {
        step->is_derived = true;
        return;
    }
    if (text_contains(context->goal, text) || strstr(text, "{{secret:") ||
        is_own_option(step, steps, text))
        return;

    for (guint i = 0; i < steps->len; i++) {
        const RecordedStep *earlier = steps->pdata[i];
        step->types_variable |= g_strcmp0(earlier->read.text, text) == 0;
        /* What the task typed itself is no data of the app's. */
        if (earlier != step && g_strcmp0(recorded_step_input(arena, earlier), text) == 0 &&
            !earlier->is_judged && !earlier->is_derived && !step->types_variable)
            return;
    }
    if (step->types_variable)
        return;
    const int source = find_source(steps, text);
    if (source < 0) {
        step->is_derived = may_be_derived(steps, text, context->goal);
        return;
    }

    const char *label = step->element && step->element->label ? step->element->label : "";
    const Copy copy = {text, parameters_name_for(arena, step, names),
                       arena_printf(arena, "%s\n%s", context->goal, label)};
    RecordedStep *read =
        describe_read(context, &copy, ((const RecordedStep *)steps->pdata[source])->before);
    step->types_variable = read != NULL;
    step->is_derived = read == NULL;
    if (read) {
        json_object_set_new(names, copy.variable, json_string(text));
        g_ptr_array_insert(steps, source, read);
    }
}

/* The model will need its notes again for a derived input. A replayed action carries none, so each
 * becomes a step of its own. */
static void part_notes_from_actions(GPtrArray *steps, Arena *arena)
{
    for (guint i = 0; i + 1 < steps->len; i++) {
        RecordedStep *action = steps->pdata[i];
        if (!action->note || recorded_step_has(action, TOOL_KEEPS_NOTE))
            continue;
        RecordedStep *note = ARENA_NEW(arena, RecordedStep, 1);
        *note = (RecordedStep){.tool = tool_name_with(TOOL_KEEPS_NOTE),
                               .arguments = json_doc_adopt(arena, json_object()),
                               .purpose = "Note what later steps will need from this screen",
                               .note = g_steal_pointer(&action->note),
                               .before = action->before,
                               .after = action->before};
        g_ptr_array_insert(steps, (gint)i, note);
    }
}

GPtrArray *learn_reads(const LearnContext *context, const Recording *recording)
{
    GPtrArray *steps = arena_list(context->arena);
    json_t *names = json_doc_adopt(context->arena, json_copy((json_t *)context->values));
    for (guint i = 0; i < recording->steps->len; i++) {
        RecordedStep *step = ARENA_NEW(context->arena, RecordedStep, 1);
        *step = *(const RecordedStep *)recording->steps->pdata[i];
        g_ptr_array_add(steps, step);
        trace_input(steps, context, names);
        if (step->is_derived)
            part_notes_from_actions(steps, context->arena);
    }
    return steps;
}
