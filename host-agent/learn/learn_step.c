#include "learn/learn_step.h"

#include "flow/page.h"
#include "flow/search.h"
#include "flow/similar_items.h"
#include "learn/judgement.h"
#include "learn/learn_checks.h"
#include "learn/prune.h"
#include "message/message.h"
#include "skill/pattern.h"
#include "skill/wording.h"

#include <string.h>

enum { SHORTEST_ITEM_TEXT = 2 };

bool learn_step_works_anywhere(const RecordedStep *step)
{
    return recorded_step_has(step, TOOL_WORKS_ANYWHERE) ||
           g_strcmp0(json_doc_text(step->arguments, "key"), "home") == 0;
}

/* NULL if no argument holds a variable. */
static const char *template_arguments(const LearnContext *context, const RecordedStep *step)
{
    json_t *templates = json_doc_adopt(context->arena, json_object());
    const Tool *tool = tool_find(step->tool);
    const Parameter *input;
    for (int i = 0; (input = tool_parameter_of_type(tool, PARAMETER_INPUT, i)); i++) {
        const char *text = json_doc_text(step->arguments, input->name);
        const char *template = wording_from_text(context->arena, text, context->values);
        if (g_strcmp0(text, template) != 0)
            json_object_set_new(templates, input->name, json_string(template));
    }
    return json_object_size(templates) > 0 ? json_doc_dump(context->arena, templates) : NULL;
}

static bool rests_on_picked_item(const LearnContext *context, const Pb__Target *target)
{
    return learn_mentions_item(context, target->label) ||
           learn_mentions_item(context, target->beside) ||
           learn_mentions_item(context, target->within);
}

bool learn_step_targets(FlowStep *step, const LearnContext *context, const GPtrArray *route,
                        guint index)
{
    const RecordedStep *recorded = route->pdata[index];
    const Screen *screen = recorded->before;
    if (!recorded->element)
        return true;
    const Description description = describe_target(context, screen, recorded->element);
    if (!description.target || rests_on_picked_item(context, description.target))
        return false;
    const ChoiceKind choice = judgement_of_choice(context, route, index, &description);
    if (choice == CHOICE_JUDGED)
        return false;
    step->target = description.target;
    if (choice == CHOICE_DOUBTFUL)
        step->target->among =
            similar_items_digest(context->arena, screen, recorded->element, context->values);
    step->list =
        search_hint_for(context->arena, screen, recorded->element, recorded->was_reached_sideways);
    if (!recorded->second_element)
        return true;

    const Description second = describe_target(context, screen, recorded->second_element);
    step->to_target = second.target;
    if (second.target && !second.is_named)
        second.target->among =
            similar_items_digest(context->arena, screen, recorded->second_element, context->values);
    return second.target != NULL;
}

static void note_text(LearnContext *context, const char *label)
{
    for (char **part = target_parts(context->arena, label); *part; part++) {
        if (strlen(*part) >= SHORTEST_ITEM_TEXT && !text_contains(context->goal, *part))
            g_ptr_array_add(context->item_texts, *part);
    }
}

/* Notes what the model chose or typed, so that no later step expects it again. */
static void note_judged_item(LearnContext *context, const RecordedStep *recorded)
{
    note_text(context, recorded_step_input(context->arena, recorded));
    const ScreenElement *element = recorded->element;
    if (!element || tool_read_input(recorded->tool, recorded->arguments))
        return;
    const ScreenElement *row = similar_items_row_of(recorded->before, element);
    if (row)
        note_text(context, row->label);
    if (!similar_items_has_twin(recorded->before, element))
        note_text(context, element->label);
    else if (!row)
        note_text(context, neighbour_of(recorded->before, element).label);
}

static void make_judged(FlowStep *step, LearnContext *context, const RecordedStep *recorded)
{
    note_judged_item(context, recorded);
    step->judged = true;
    step->arguments_json = "{}";
    step->template_json = NULL;
    step->target = step->to_target = NULL;
    step->list = NULL;
    if (recorded->element) {
        step->target = message_new(context->arena, &pb__target__descriptor);
        step->target->role = role_name(recorded->element->role);
    }
}

static void make_read(FlowStep *step, LearnContext *context, const RecordedStep *recorded)
{
    Arena *arena = context->arena;
    const RecordedRead *read = &recorded->read;
    step->arguments_json = "{}";
    step->template_json =
        json_doc_dump(arena, json_doc_adopt(arena, json_pack("{ss}", "pattern", read->pattern)));
    step->target = read->target;
    step->list =
        search_hint_for(arena, recorded->before, recorded->element, recorded->was_reached_sideways);
    json_t *values = json_doc_adopt(arena, json_copy((json_t *)context->values));
    json_object_set_new(values, read->variable, json_string(read->text));
    context->values = values;
}

FlowStep *learn_step(LearnContext *context, const GPtrArray *route, guint index)
{
    Arena *arena = context->arena;
    const RecordedStep *recorded = route->pdata[index];
    FlowStep *step = message_new(arena, &pb__flow_step__descriptor);
    step->tool_name = recorded->tool;
    if (!learn_step_works_anywhere(recorded)) {
        const char *page = page_for(arena, recorded->before, recorded->element);
        step->page = learn_template(context, page, PATTERN_ANY_TEXT);
    }
    if (recorded->read.pattern) {
        make_read(step, context, recorded);
        return step;
    }

    step->arguments_json = json_doc_dump(arena, recorded->arguments);
    step->template_json = template_arguments(context, recorded);
    step->irreversible = recorded->is_irreversible;
    const bool needs_model = recorded->is_judged || recorded->is_derived ||
                             recorded_step_has(recorded, TOOL_NEEDS_PICTURE | TOOL_KEEPS_NOTE);
    if (needs_model || !learn_step_targets(step, context, route, index))
        make_judged(step, context, recorded);
    step->purpose = learn_template(context, recorded->purpose, "…");
    step->expected_outcome = learn_template(context, recorded->expected_outcome, "…");
    learn_checks(step, context, route, index);
    return step;
}
