#include "learn/learn_checks.h"

#include "flow/check.h"
#include "flow/page.h"
#include "flow/similar_items.h"
#include "flow/value_use.h"
#include "learn/describe_target.h"
#include "learn/prune.h"
#include "message/message.h"
#include "screen_diff/screen_diff.h"
#include "skill/pattern.h"
#include "skill/wording.h"

#include <string.h>

enum { LONGEST_CHECK = 80, FEW_NEW_TEXTS = 2 };

/* A step whose checks are being collected. */
typedef struct {
    const LearnContext *context;
    FlowStep *step;
    const RecordedStep *recorded;
    GPtrArray *signs;
} Draft;

bool learn_mentions_item(const LearnContext *context, const char *text)
{
    for (guint i = 0; i < context->item_texts->len; i++) {
        if (text_contains(text, context->item_texts->pdata[i]))
            return true;
    }
    return false;
}

const char *learn_template(const LearnContext *context, const char *text, const char *mask)
{
    Arena *arena = context->arena;
    for (guint i = 0; text && i < context->item_texts->len; i++) {
        GString *masked = arena_string(arena);
        for (TextSpan span;
             (span = text_find(text, context->item_texts->pdata[i], TEXT_ANY_CASE)).start;
             text = span.end)
            g_string_append(g_string_append_len(masked, text, span.start - text), mask);
        text = g_string_append(masked, text)->str;
    }
    return wording_from_text(arena, text, context->values);
}

static Pb__Sign *add(GPtrArray *signs, Arena *arena, Pb__SignKind kind, const char *text)
{
    Pb__Sign *sign = message_new(arena, &pb__sign__descriptor);
    sign->kind = kind;
    sign->text = text;
    g_ptr_array_add(signs, sign);
    return sign;
}

static Pb__Sign *add_check(const Draft *draft, Pb__SignKind kind, const char *text)
{
    return add(draft->signs, draft->context->arena, kind, text);
}

/* The step's own element on the screen after it; NULL unless its target finds just one. */
static const ScreenElement *find_own_element(const Draft *draft)
{
    if (!draft->step->target || draft->step->judged)
        return NULL;
    const GPtrArray *found = target_find(draft->context->arena, draft->recorded->after,
                                         draft->step->target, draft->context->values);
    return found->len == 1 ? found->pdata[0] : NULL;
}

static bool goal_toggles(const char *goal)
{
    return g_regex_match_simple("^(?!.*\\b(on|off)\\b).*\\b(toggle|flip|invert)\\b", goal,
                                G_REGEX_CASELESS, 0);
}

/* False if the step set no state. */
static bool add_state(const Draft *draft)
{
    const RecordedStep *recorded = draft->recorded;
    if (!draft->step->target || draft->step->judged || !recorded_step_has(recorded, TOOL_ACTIVATES))
        return false;
    const char *was = target_state(recorded->before, recorded->element);
    if (goal_toggles(draft->context->goal) && text_is_one_of(was, "on|off")) {
        add_check(draft, CHECK_KIND(CHANGED), "");
        return true;
    }
    const ScreenElement *now = find_own_element(draft);
    const char *is = now ? target_state(recorded->after, now) : NULL;
    const bool was_set = recorded->result == RECORDED_STEP_NEEDLESS ||
                         (recorded->element->role & (ROLE_RADIO | ROLE_TAB));
    if (is && (was_set || g_strcmp0(was, is) != 0)) {
        add_check(draft, CHECK_KIND(STATE), is);
        return true;
    }
    /* The switch asks first, or vanishes. From its other state, the tap would do the opposite. */
    if (recorded->element->state & (ELEMENT_CHECKED | ELEMENT_UNCHECKED))
        draft->step->target->state = was;
    return false;
}

static void add_value(const Draft *draft)
{
    Arena *arena = draft->context->arena;
    const char *input = recorded_step_input(arena, draft->recorded);
    const ScreenElement *now = input ? find_own_element(draft) : NULL;
    if (now && g_strcmp0(now->whole_value, input) == 0)
        add_check(draft, CHECK_KIND(VALUE),
                  wording_from_text(arena, input, draft->context->values));
}

/* A list may have had the item before, so it counts that the item has left its field. */
static void add_emptied_fields(const Draft *draft)
{
    const RecordedStep *recorded = draft->recorded;
    for (int i = 0; i < recorded->before->count; i++) {
        const ScreenElement *field = &recorded->before->elements[i];
        const bool is_own = field == recorded->element;
        const char *text =
            is_own ? recorded_step_input(draft->context->arena, recorded) : field->value;
        if (!(field->state & ELEMENT_EDITABLE) || !text || !check_is_shown(recorded->after, text))
            continue;
        const ScreenElement *now =
            screen_diff_find_element(recorded->before, field, recorded->after);
        if (!now || now->value)
            continue;
        const Description description = describe_target(draft->context, recorded->after, now);
        if (is_own && find_own_element(draft) == now)
            add_check(draft, CHECK_KIND(VALUE), "");
        else if (description.target && !description.needs_context)
            add_check(draft, CHECK_KIND(VALUE), "")->target = description.target;
    }
}

/* What a list shows depends on the app's data, and on how far it is scrolled. */
static bool is_list_content(const Screen *screen, const ScreenElement *element)
{
    return (element->role & (ROLE_ROW | ROLE_ITEM | ROLE_OPTION)) ||
           similar_items_row_of(screen, element) || similar_items_count(screen, element) > 1;
}

/* Whether a text that the step brought up repeats the value, as a confirmation does. */
static bool is_repeated(const RecordedStep *recorded, const char *value)
{
    for (int i = 0; i < recorded->after->count; i++) {
        const ScreenElement *element = &recorded->after->elements[i];
        if (!text_contains(element->label, value) || (element->state & ELEMENT_LABEL_GUESSED))
            continue;
        const bool is_sentence = (element->role & (ROLE_TEXT | ROLE_HEADING | ROLE_DIALOG)) &&
                                 !text_same(element->label, value, TEXT_ANY_CASE);
        if (is_sentence || !is_list_content(recorded->after, element))
            return true;
    }
    return false;
}

static bool is_owner(Arena *arena, const Pb__Target *target, const char *mark)
{
    return target && strstr(arena_printf(arena, "%s %s", target->beside ? target->beside : "",
                                         target->within ? target->within : ""),
                            mark);
}

/* The variables that the step made appear or vanish, as adding or deleting an item does. */
static void add_variables(const Draft *draft, const char *new_page, bool is_last)
{
    Arena *arena = draft->context->arena;
    const RecordedStep *recorded = draft->recorded;
    const char *name;
    json_t *entry;
    json_object_foreach((json_t *)draft->context->values, name, entry)
    {
        const char *value = json_string_value(entry), *mark = arena_printf(arena, "{{%s}}", name);
        const bool was = check_is_shown(recorded->before, value);
        const bool is = check_is_shown(recorded->after, value);
        if (new_page) {
            /* The next step must not confirm anything about another item. */
            if (was && !is_last && !strstr(new_page, mark) && is_repeated(recorded, value))
                add_check(draft, CHECK_KIND(SHOWS), mark);
        } else if (is && !was) {
            add_check(draft, CHECK_KIND(SHOWS), mark);
        } else if (was && !is && is_owner(arena, draft->step->target, mark)) {
            add_check(draft, CHECK_KIND(HIDES), mark);
        }
    }
}

/* A question on the same page that repeats a value, such as `Delete "milk"?`. */
static void add_confirmation(const Draft *draft)
{
    const RecordedStep *recorded = draft->recorded;
    for (int i = 0; i < recorded->after->count; i++) {
        const ScreenElement *element = &recorded->after->elements[i];
        if (!(element->role & (ROLE_TEXT | ROLE_HEADING)) || !element->label ||
            similar_items_row_of(recorded->after, element) ||
            strlen(element->label) > LONGEST_CHECK ||
            check_is_shown(recorded->before, element->label))
            continue;
        const char *template = describe_stable_text(draft->context, element->label);
        const GPtrArray *names = wording_names(draft->context->arena, template);
        if (names->len == 1 && !pattern_has_wildcard(template) &&
            check_is_shown(recorded->before,
                           json_doc_text(draft->context->values, names->pdata[0])))
            add_check(draft, CHECK_KIND(SHOWS), template);
    }
}

static bool may_be_expected_again(const Draft *draft, const ScreenElement *element,
                                  const char *text)
{
    return strlen(text) <= LONGEST_CHECK && !strpbrk(text, G_CSET_DIGITS) &&
           !(element->state & ELEMENT_LABEL_GUESSED) &&
           !is_list_content(draft->recorded->after, element) &&
           !learn_mentions_item(draft->context, text);
}

/* A new text that will be there the next time too: one that the model foresaw, or else a control's,
 * or else a lone message. A control counts only where no later step will look for its own. */
static const char *find_new_text(const Draft *draft, bool allows_control)
{
    const RecordedStep *recorded = draft->recorded;
    const char *foreseen = NULL, *control = NULL, *message = NULL;
    int most_shared = 0, new_count = 0;
    for (int i = 0; i < recorded->after->count; i++) {
        const ScreenElement *element = &recorded->after->elements[i];
        const char *text = target_parts(draft->context->arena, element->label)[0];
        if (!text || check_is_shown(recorded->before, text))
            continue;
        new_count++;
        const bool is_message = element->role & (ROLE_TEXT | ROLE_HEADING);
        if ((!is_message && !allows_control) || !may_be_expected_again(draft, element, text))
            continue;
        const int shared = text_count_shared_words(recorded->expected_outcome, text);
        if (shared > most_shared) {
            foreseen = text;
            most_shared = shared;
        }
        if (!control && (element->role & (ROLE_BUTTON | ROLE_TAB | ROLE_FIELD | ROLE_SWITCH)))
            control = text;
        if (is_message)
            message = text;
    }
    /* What follows a parameter's input may be about that value. */
    if (foreseen || draft->step->template_json)
        return foreseen;
    if (control)
        return control;
    return new_count <= FEW_NEW_TEXTS ? message : NULL;
}

static void add_effects(const Draft *draft, bool is_last)
{
    const LearnContext *context = draft->context;
    const RecordedStep *recorded = draft->recorded;
    const FlowStep *step = draft->step;
    const char *page = page_name(context->arena, recorded->after);
    const bool is_picked = step->judged || target_varies(step->target);
    if (!page_fits(page_name(context->arena, recorded->before), page)) {
        /* Each item may lead to a page of its own name. */
        const char *template = learn_template(context, page, PATTERN_ANY_TEXT);
        if (!is_picked || !g_str_equal(page, template))
            add_check(draft, CHECK_KIND(PAGE), template);
        else if (step->judged && !page_has_dialog(recorded->after))
            add_check(draft, CHECK_KIND(PAGE), PATTERN_ANY_TEXT);
        add_variables(draft, template, is_last);
        return;
    }
    add_variables(draft, NULL, is_last);
    if (!is_last)
        add_confirmation(draft);
    const bool allows_control = is_last || recorded_step_has(recorded, TOOL_WAITS);
    const char *text =
        draft->signs->len == 0 && !is_picked ? find_new_text(draft, allows_control) : NULL;
    if (text)
        add_check(draft, CHECK_KIND(SHOWS),
                  wording_from_text(context->arena, text, context->values));
    add_emptied_fields(draft);
}

void learn_checks(FlowStep *step, const LearnContext *context, const GPtrArray *route, guint index)
{
    const RecordedStep *recorded = route->pdata[index];
    const Draft draft = {context, step, recorded, arena_list(context->arena)};
    /* What was typed into a password field is never typed into a plain one. */
    if (step->target && !step->judged && (recorded->element->state & ELEMENT_PASSWORD))
        step->target->state = target_state(recorded->before, recorded->element);

    if (!add_state(&draft)) {
        add_value(&draft);
        const bool is_last = index + 1 == route->len;
        const bool only_types =
            recorded_step_input(context->arena, recorded) && !recorded_step_submits(recorded);
        const bool is_loading = !is_last && recorded_step_has(route->pdata[index + 1], TOOL_WAITS);
        if (!only_types && !is_loading &&
            !recorded_step_has(recorded, TOOL_SCROLLS | TOOL_KEEPS_NOTE))
            add_effects(&draft, is_last);
        /* What a check looks for may be there before the step, as the same item from yesterday. */
        if (!only_types && recorded_step_has(recorded, TOOL_EXPECTS_CHANGE) &&
            screen_diff_has_change(recorded->before, recorded->after))
            add_check(&draft, CHECK_KIND(CHANGED), "");
    }
    MESSAGE_SET_LIST(step, signs, draft.signs);
}

/* False if the step did not make the text appear. */
static bool add_appearance(const Draft *draft, const char *text)
{
    const RecordedStep *recorded = draft->recorded;
    for (int i = 0; i < recorded->after->count; i++) {
        const ScreenElement *input = &recorded->after->elements[i];
        if (!text_same(input->whole_value, text, TEXT_SAME_CASE))
            continue;
        const ScreenElement *was =
            screen_diff_find_element(recorded->after, input, recorded->before);
        if (was && text_same(was->whole_value, text, TEXT_SAME_CASE))
            continue;
        Pb__Target *target = describe_target(draft->context, recorded->after, input).target;
        if (target) {
            add_check(draft, CHECK_KIND(VALUE), text)->target = target;
            return true;
        }
    }
    if (check_is_shown(recorded->before, text) || !check_is_shown(recorded->after, text))
        return false;
    add_check(draft, CHECK_KIND(SHOWS), text);
    return true;
}

static void check_first_appearance(Skill *skill, const LearnContext *context,
                                   const GPtrArray *route, const char *text)
{
    for (size_t i = 0; i < skill->n_steps; i++) {
        FlowStep *step = skill->steps[i];
        const Draft draft = {context, step, route->pdata[i], arena_list(context->arena)};
        for (size_t s = 0; s < step->n_signs; s++)
            g_ptr_array_add(draft.signs, step->signs[s]);
        if (!recorded_step_has(draft.recorded, TOOL_SCROLLS) && add_appearance(&draft, text)) {
            MESSAGE_SET_LIST(step, signs, draft.signs);
            return;
        }
    }
}

void learn_goal_checks(Skill *skill, const LearnContext *context, const GPtrArray *route)
{
    Arena *arena = context->arena;
    GPtrArray *texts = wording_quoted_values(arena, skill->goal);
    g_auto(GStrv) pieces =
        g_regex_split_simple("\\{\\{.*?\\}\\}|([0-9]+(?:[.,:/-][0-9]+)*)", skill->wording, 0, 0);
    for (char **piece = pieces; *piece; piece++) {
        if (g_ascii_isdigit(**piece))
            g_ptr_array_add(texts, arena_strdup(arena, *piece));
    }
    for (guint i = 0; i < texts->len; i++) {
        if (!flow_acts_on_text(skill, texts->pdata[i]))
            check_first_appearance(skill, context, route, texts->pdata[i]);
    }
}

static bool sets_a_state(const Skill *skill)
{
    for (size_t i = 0; i < skill->n_steps; i++) {
        const FlowStep *step = skill->steps[i];
        if (step->judged || (step->n_signs > 0 && step->signs[0]->kind == CHECK_KIND(STATE)))
            return true;
    }
    return false;
}

/* By the wording, since a parameter's own item has the checks of its step. */
static const ScreenElement *find_named_switch(Arena *arena, const char *wording,
                                              const Screen *screen)
{
    const ScreenElement *named = NULL;
    int most_shared = 0;
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *element = &screen->elements[i];
        const char *name = target_parts(arena, element->label)[0];
        if (!name || !(element->state & (ELEMENT_CHECKED | ELEMENT_UNCHECKED)) ||
            (element->role == ROLE_CHECKBOX && similar_items_row_of(screen, element)))
            continue;
        const int shared = text_count_shared_words(wording, name) + text_contains(wording, name);
        if (shared > most_shared) {
            named = element;
            most_shared = shared;
        }
    }
    return named;
}

/* "Move it above the passport" names a checkbox as a place, and says nothing of its state. */
static bool is_drop_target(const Skill *skill, const char *name)
{
    for (size_t i = 0; i < skill->n_steps; i++) {
        const Pb__Target *target = skill->steps[i]->to_target;
        if (target && (g_strcmp0(target->label, name) == 0 || g_strcmp0(target->beside, name) == 0))
            return true;
    }
    return false;
}

void learn_final_checks(Skill *skill, const LearnContext *context, const Screen *last)
{
    if (sets_a_state(skill) || skill->answer || goal_toggles(skill->goal))
        return;
    Arena *arena = context->arena;
    const ScreenElement *named =
        find_named_switch(arena, wording_shape(arena, skill->wording), last);
    if (!named || is_drop_target(skill, target_parts(arena, named->label)[0]))
        return;
    Pb__Target *target = describe_target(context, last, named).target;
    if (!target)
        return;
    GPtrArray *signs = arena_list(arena);
    add(signs, arena, CHECK_KIND(STATE), target_state(last, named))->target = target;
    MESSAGE_SET_LIST(skill, final_signs, signs);
}
