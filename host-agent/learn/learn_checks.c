#include "learn/learn_checks.h"

#include "flow/check.h"
#include "flow/page.h"
#include "learn/describe_target.h"
#include "learn/prune.h"
#include "message/message.h"
#include "screen_diff/screen_diff.h"
#include "skill/wording.h"
#include "text_match/text_match.h"
#include "tools/catalog.h"

#include <string.h>

enum { LONGEST_SIGN = 80, FEW_NEW_TEXTS = 2 };

static Pb__Sign *add(GPtrArray *signs, Arena *arena, Pb__SignKind kind, const char *text)
{
    Pb__Sign *sign = message_new(arena, &pb__sign__descriptor);
    sign->kind = kind;
    sign->text = text;
    g_ptr_array_add(signs, sign);
    return sign;
}

/* False if the step set no state. */
static bool add_state(GPtrArray *signs, Arena *arena, FlowStep *step, const RecordedStep *recorded,
                      const json_t *values)
{
    if (!step->target || !tool_has(recorded->tool, TOOL_ACTIVATES))
        return false;
    const GPtrArray *found = target_find(arena, recorded->after, step->target, values);
    const char *was = target_state(recorded->before, recorded->element);
    const char *is = found->len == 1 ? target_state(recorded->after, found->pdata[0]) : NULL;
    bool was_set = recorded->result == RECORDED_STEP_NEEDLESS ||
                   (recorded->element->role & (ROLE_RADIO | ROLE_TAB));
    if (is && (was_set || g_strcmp0(was, is) != 0)) {
        add(signs, arena, CHECK_KIND(STATE), is);
        return true;
    }
    /* A switch that asks first, or vanishes: from the other state, the tap would do the opposite.
     */
    if (recorded->element->state & (ELEMENT_CHECKED | ELEMENT_UNCHECKED))
        step->target->state = was;
    return false;
}

static void add_value(GPtrArray *signs, Arena *arena, const FlowStep *step,
                      const RecordedStep *recorded, const json_t *values)
{
    const char *input = recorded_step_input(arena, recorded);
    const GPtrArray *found =
        input && step->target ? target_find(arena, recorded->after, step->target, values) : NULL;
    if (found && found->len == 1 &&
        g_strcmp0(((const ScreenElement *)found->pdata[0])->value, input) == 0)
        add(signs, arena, CHECK_KIND(VALUE), wording_from_text(arena, input, values));
}

/* The list may have had the item before, so it counts that the item has left its field. */
static void add_emptied(GPtrArray *signs, Arena *arena, const RecordedStep *recorded,
                        const json_t *values)
{
    for (int i = 0; i < recorded->before->count; i++) {
        const ScreenElement *field = &recorded->before->elements[i];
        bool is_own = field == recorded->element;
        const char *text = is_own ? recorded_step_input(arena, recorded) : field->value;
        if (!(field->state & ELEMENT_EDITABLE) || !check_is_shown(recorded->after, text))
            continue;
        const ScreenElement *now =
            screen_diff_find_element(recorded->before, field, recorded->after);
        Pb__Target *target =
            now && !now->value ? describe_target(arena, recorded->after, now, "", values) : NULL;
        if (target)
            add(signs, arena, CHECK_KIND(VALUE), "")->target = is_own ? NULL : target;
    }
}

/* The parameters that the step made appear or vanish, as adding or deleting an item does. */
static void add_parameters(GPtrArray *signs, Arena *arena, const FlowStep *step,
                           const RecordedStep *recorded, const json_t *values)
{
    const char *name;
    json_t *value;
    json_object_foreach((json_t *)values, name, value)
    {
        const char *mark = arena_printf(arena, "{{%s}}", name);
        bool was = check_is_shown(recorded->before, json_string_value(value));
        bool is = check_is_shown(recorded->after, json_string_value(value));
        bool is_owner = step->target && step->target->beside && strstr(step->target->beside, mark);
        if (is && !was)
            add(signs, arena, CHECK_KIND(SHOWS), mark);
        else if (was && !is && is_owner)
            add(signs, arena, CHECK_KIND(HIDES), mark);
    }
}

/* A new text that will be there the next time too: one that the model foresaw, or else a control's,
 * or else a lone message. A list's content and anything with a number in it will not. */
static const char *find_new_text(Arena *arena, const RecordedStep *recorded, bool must_be_foreseen)
{
    const char *foreseen = NULL, *control = NULL, *message = NULL;
    int most_shared = 0, news = 0;
    for (int i = 0; i < recorded->after->count; i++) {
        const ScreenElement *element = &recorded->after->elements[i];
        const char *text = target_parts(arena, element->label)[0];
        if (!text || check_is_shown(recorded->before, text))
            continue;
        news++;
        if (strlen(text) > LONGEST_SIGN || strpbrk(text, G_CSET_DIGITS))
            continue;
        int shared = text_count_shared_words(recorded->expected_outcome, text);
        foreseen = shared > most_shared ? text : foreseen;
        most_shared = MAX(shared, most_shared);
        if (!control && (element->role & (ROLE_BUTTON | ROLE_TAB | ROLE_FIELD | ROLE_SWITCH)))
            control = text;
        if (element->role & (ROLE_TEXT | ROLE_HEADING))
            message = text;
    }
    if (foreseen || must_be_foreseen)
        return foreseen;
    return control ? control : news <= FEW_NEW_TEXTS ? message : NULL;
}

static void add_news(GPtrArray *signs, Arena *arena, const FlowStep *step,
                     const RecordedStep *recorded, LearnContext context)
{
    const char *page = page_name(arena, recorded->after);
    const char *template = wording_from_text(arena, page, context.values);
    /* Each item may lead to a page of its own name. */
    bool is_picked = step->target && target_varies(step->target);
    if (!page_fits(page_name(arena, recorded->before), page)) {
        if (!is_picked || !g_str_equal(page, template))
            add(signs, arena, CHECK_KIND(PAGE), template);
        return;
    }
    add_parameters(signs, arena, step, recorded, context.values);
    const char *text = signs->len == 0 && !is_picked
                           ? find_new_text(arena, recorded, step->template_json != NULL)
                           : NULL;
    if (text)
        add(signs, arena, CHECK_KIND(SHOWS), wording_from_text(arena, text, context.values));
    add_emptied(signs, arena, recorded, context.values);
}

void checks_learn(FlowStep *step, Arena *arena, const RecordedStep *recorded, LearnContext context)
{
    GPtrArray *signs = arena_list(arena);
    /* What was typed unseen is never typed in sight. */
    if (step->target && (recorded->element->state & ELEMENT_PASSWORD))
        step->target->state = target_state(recorded->before, recorded->element);
    if (context.toggles && step->target &&
        text_is_one_of(target_state(recorded->before, recorded->element), "on|off")) {
        add(signs, arena, CHECK_KIND(CHANGED), "");
    } else if (!add_state(signs, arena, step, recorded, context.values)) {
        add_value(signs, arena, step, recorded, context.values);
        bool only_types = recorded_step_input(arena, recorded) && !recorded_step_submits(recorded);
        if (!only_types && !context.is_passing)
            add_news(signs, arena, step, recorded, context);
        /* What a sign looks for may be there before the step, as the same item from yesterday. */
        if (!only_types && screen_diff_has_change(recorded->before, recorded->after) &&
            tool_has(recorded->tool, TOOL_EXPECTS_CHANGE))
            add(signs, arena, CHECK_KIND(CHANGED), "");
    }
    MESSAGE_SET_LIST(step, signs, signs);
}

static bool sets_a_state(const Skill *skill)
{
    for (size_t i = 0; i < skill->n_steps; i++) {
        const FlowStep *step = skill->steps[i];
        if (step->n_signs > 0 && step->signs[0]->kind == CHECK_KIND(STATE))
            return true;
    }
    return false;
}

void checks_learn_final(Skill *skill, Arena *arena, const Screen *last, const json_t *values)
{
    const ScreenElement *meant = NULL;
    int most_shared = 0;
    for (int i = 0; i < last->count; i++) {
        const ScreenElement *element = &last->elements[i];
        const char *name = target_parts(arena, element->label)[0];
        if (!name || !(element->state & (ELEMENT_CHECKED | ELEMENT_UNCHECKED)))
            continue;
        /* The wording, since a parameter's own item has the signs of its step. */
        int shared =
            text_count_shared_words(skill->wording, name) + text_contains(skill->wording, name);
        meant = shared > most_shared ? element : meant;
        most_shared = MAX(shared, most_shared);
    }
    Pb__Target *target = meant && !sets_a_state(skill) && !skill->answer
                             ? describe_target(arena, last, meant, skill->goal, values)
                             : NULL;
    if (!target)
        return;
    GPtrArray *signs = arena_list(arena);
    add(signs, arena, CHECK_KIND(STATE), target_state(last, meant))->target = target;
    MESSAGE_SET_LIST(skill, final_signs, signs);
}
