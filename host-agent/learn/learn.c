#include "learn/learn.h"

#include "base/fault.h"
#include "flow/answer.h"
#include "flow/page.h"
#include "learn/describe_target.h"
#include "learn/learn_checks.h"
#include "learn/parameters.h"
#include "learn/prune.h"
#include "message/message.h"
#include "skill/wording.h"
#include "text_match/text_match.h"
#include "tools/catalog.h"

static bool works_anywhere(const RecordedStep *step)
{
    return tool_has(step->tool, TOOL_WORKS_ANYWHERE) ||
           g_strcmp0(json_doc_text(step->arguments, "key"), "home") == 0;
}

static bool toggles(const char *goal)
{
    return g_regex_match_simple("^(?!.*\\b(on|off)\\b).*\\b(toggle|flip|invert)\\b", goal,
                                G_REGEX_CASELESS, 0);
}

/* Then the steps that reach the goal were never taken, and only a final sign could tell. */
static bool found_it_done(const Lesson *lesson)
{
    return lesson->summary && g_regex_match_simple("\\b(already|nothing to|no need)\\b",
                                                   lesson->summary, G_REGEX_CASELESS, 0);
}

/* NULL if no argument holds a parameter. */
static const char *template_arguments(Arena *arena, const RecordedStep *step, const json_t *values)
{
    json_t *templates = json_doc_adopt(arena, json_object());
    const Tool *tool = tool_find(step->tool);
    const Parameter *input;
    for (int i = 0; (input = tool_parameter_of_type(tool, PARAMETER_INPUT, i)); i++) {
        const char *text = json_doc_text(step->arguments, input->name);
        const char *template = wording_from_text(arena, text, values);
        if (g_strcmp0(text, template) != 0)
            json_object_set_new(templates, input->name, json_string(template));
    }
    return json_object_size(templates) > 0 ? json_doc_dump(arena, templates) : NULL;
}

static FlowStep *learn_step(Arena *arena, const RecordedStep *recorded, const char *goal,
                            LearnContext context, GError **error)
{
    const json_t *values = context.values;
    FlowStep *step = message_new(arena, &pb__flow_step__descriptor);
    step->tool_name = recorded->tool;
    step->arguments_json = json_doc_dump(arena, recorded->arguments);
    step->template_json = template_arguments(arena, recorded, values);
    step->purpose = wording_from_text(arena, recorded->purpose, values);
    step->expected_outcome = wording_from_text(arena, recorded->expected_outcome, values);
    if (!works_anywhere(recorded))
        step->page =
            wording_from_text(arena, page_for(arena, recorded->before, recorded->element), values);
    if (recorded->element &&
        !(step->target = describe_target(arena, recorded->before, recorded->element, goal, values)))
        return FAULT_NULL(error, FAULT_FAILED_PRECONDITION,
                          "only its place tells %s from another like it",
                          screen_render_element(arena, recorded->element));
    checks_learn(step, arena, recorded, context);
    return step;
}

static bool learn_steps(Skill *skill, Arena *arena, const GPtrArray *route, GError **error)
{
    GPtrArray *steps = arena_list(arena);
    LearnContext context = {skill_examples(arena, skill), .toggles = toggles(skill->goal)};
    for (guint i = 0; i < route->len; i++) {
        context.is_passing =
            i + 1 < route->len && recorded_step_has(route->pdata[i + 1], TOOL_WAITS);
        FlowStep *step = learn_step(arena, route->pdata[i], skill->goal, context, error);
        if (!step)
            return false;
        g_ptr_array_add(steps, step);
    }
    MESSAGE_SET_LIST(skill, steps, steps);
    return true;
}

static void learn_place(Skill *skill, Arena *arena, const Lesson *lesson, const GPtrArray *route)
{
    const Screen *first = lesson->recording->first;
    skill->platform = page_platform(first);
    if (route->len > 0 && works_anywhere(route->pdata[0]) &&
        !recorded_step_has(route->pdata[0], TOOL_WAITS))
        return;
    skill->app = page_app(arena, first);
    skill->start = lesson->start ? lesson->start : first->kind == SCREEN_WEB ? "" : skill->app;
}

Skill *learn_skill(Arena *arena, const Lesson *lesson, GError **error)
{
    const GPtrArray *route = prune_recording(arena, lesson->recording, lesson->goal, error);
    if (!route)
        return NULL;
    Skill *skill = message_new(arena, &pb__skill__descriptor);
    skill->goal = lesson->goal;
    learn_place(skill, arena, lesson, route);
    parameters_learn(skill, arena, route, lesson);
    if (!learn_steps(skill, arena, route, error))
        return NULL;

    const json_t *values = skill_examples(arena, skill);
    const Screen *last = lesson->recording->last;
    bool has_answer = lesson->answer && *lesson->answer;
    if (has_answer || answer_is_asked_for(wording_shape(arena, skill->wording))) {
        skill->answer = message_new(arena, &pb__answer__descriptor);
        skill->answer->pattern =
            has_answer ? answer_learn(arena, last, lesson->answer, skill->goal, values) : NULL;
    }
    if (skill->n_steps == 0 && !(skill->answer && skill->answer->pattern))
        return FAULT_NULL(error, FAULT_FAILED_PRECONDITION,
                          "it did nothing that could be repeated");
    if (!toggles(skill->goal))
        checks_learn_final(skill, arena, last, values);
    if (found_it_done(lesson) && !skill->answer && skill->n_final_signs == 0)
        return FAULT_NULL(error, FAULT_FAILED_PRECONDITION, "its goal was reached already");

    if (lesson->repairs && g_str_equal(skill->wording, lesson->repairs->wording))
        skill->skill_id = lesson->repairs->skill_id;
    return skill_complete(skill, arena, error) ? skill : NULL;
}
