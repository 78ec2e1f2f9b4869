#include "learn/learn.h"

#include "base/fault.h"
#include "flow/answer.h"
#include "flow/page.h"
#include "flow/steps.h"
#include "flow/value_use.h"
#include "learn/judgement.h"
#include "learn/learn_checks.h"
#include "learn/learn_reads.h"
#include "learn/learn_step.h"
#include "learn/parameters.h"
#include "learn/prove.h"
#include "learn/prune.h"
#include "message/message.h"
#include "skill/wording.h"

#include <string.h>

#define REFUSE(error, ...) FAULT_NULL(error, FAULT_FAILED_PRECONDITION, __VA_ARGS__)

/* A skill in the making. */
typedef struct {
    Skill *skill;
    GPtrArray *route; /* the recorded step for each of its steps */
    LearnContext context;
} Draft;

/* A note is for the model, so it is kept only if a later step is the model's too. */
static void drop_unread_notes(GPtrArray *steps, GPtrArray *route)
{
    bool is_model_asked_later = false;
    for (guint i = steps->len; i-- > 0;) {
        if (!recorded_step_has(route->pdata[i], TOOL_KEEPS_NOTE)) {
            is_model_asked_later |= ((const FlowStep *)steps->pdata[i])->judged;
        } else if (!is_model_asked_later) {
            g_ptr_array_remove_index(steps, i);
            g_ptr_array_remove_index(route, i);
        }
    }
}

/* After two choices in a row, their number may depend on the screen too. The model then also takes
 * the next step, so that it can go on choosing instead. */
static void extend_judged_runs(GPtrArray *route)
{
    int run = 0;
    for (guint i = 0; i < route->len; i++) {
        RecordedStep *step = route->pdata[i];
        const bool is_choice = (step->is_judged && recorded_step_has(step, TOOL_ACTIVATES)) ||
                               recorded_step_has(step, TOOL_NEEDS_PICTURE);
        if (!is_choice && run >= 2 && !step->read.pattern)
            step->is_derived = true;
        run = is_choice ? run + 1 : 0;
    }
}

static bool draft_steps(Draft *draft, Arena *arena, const Lesson *lesson, const json_t *values,
                        GError **error)
{
    draft->context = (LearnContext){arena, lesson->goal, values, arena_list(arena)};
    draft->route =
        prune_steps(arena, learn_reads(&draft->context, lesson->recording), lesson->goal, error);
    if (!draft->route)
        return false;
    extend_judged_runs(draft->route);

    GPtrArray *steps = arena_list(arena);
    for (guint i = 0; i < draft->route->len; i++)
        g_ptr_array_add(steps, learn_step(&draft->context, draft->route, i));
    drop_unread_notes(steps, draft->route);

    draft->skill = message_new(arena, &pb__skill__descriptor);
    draft->skill->goal = lesson->goal;
    draft->skill->wording = parameters_wording(arena, lesson->goal, values);
    skill_set_examples(draft->skill, arena, values);
    MESSAGE_SET_LIST(draft->skill, steps, steps);
    return true;
}

/* A value is a parameter only if a step acts on it, which shows once the steps are drafted. */
static bool draft_with_parameters(Draft *draft, Arena *arena, const Lesson *lesson, GError **error)
{
    if (!draft_steps(draft, arena, lesson, json_doc_adopt(arena, json_object()), error))
        return false;
    json_t *values = parameters_propose(arena, draft->route, lesson);
    do {
        if (!draft_steps(draft, arena, lesson, values, error))
            return false;
        values = json_doc_adopt(arena, json_copy(values));
    } while (parameters_drop_unused(values, draft->skill));
    return true;
}

static void learn_place(Skill *skill, Arena *arena, const Lesson *lesson, const GPtrArray *route)
{
    const Screen *first = lesson->recording->first;
    skill->platform = page_platform(first);
    if (route->len > 0 && learn_step_works_anywhere(route->pdata[0]) &&
        !recorded_step_has(route->pdata[0], TOOL_WAITS))
        return;
    skill->app = page_app(arena, first);
    if (lesson->start)
        skill->start = lesson->start;
    else if (first->kind != SCREEN_WEB)
        skill->start = skill->app;
}

static void learn_answer(Skill *skill, const LearnContext *context, const Lesson *lesson)
{
    Arena *arena = context->arena;
    const bool has_answer = lesson->answer && *lesson->answer;
    if (!has_answer && !answer_is_asked_for(wording_shape(arena, skill->wording)))
        return;
    skill->answer = message_new(arena, &pb__answer__descriptor);
    if (has_answer)
        skill->answer->pattern = answer_learn(arena, lesson->recording->last, lesson->answer,
                                              skill->goal, context->values);
}

/* Then the steps that reach the goal were never taken, and only a final check could tell. */
static bool found_it_done(const Lesson *lesson)
{
    return lesson->summary && g_regex_match_simple("\\b(already|nothing to|no need)\\b",
                                                   lesson->summary, G_REGEX_CASELESS, 0);
}

/* A skill may type any secret that it names. A page must not be able to get one into it. */
static bool names_foreign_secret(Arena *arena, const Skill *skill, const Lesson *lesson)
{
    const char *inherited = lesson->repairs ? flow_typed_texts(arena, lesson->repairs) : "";
    g_auto(GStrv) pieces =
        g_regex_split_simple("(\\{\\{secret:[^{}]*\\}\\})", flow_typed_texts(arena, skill), 0, 0);
    for (guint i = 1; i < g_strv_length(pieces); i += 2) {
        if (!strstr(lesson->goal, pieces[i]) && !strstr(inherited, pieces[i]))
            return true;
    }
    return false;
}

Skill *learn_skill(Arena *arena, const Lesson *lesson, GError **error)
{
    const Recording *recording = lesson->recording;
    if (recording->is_cut)
        return REFUSE(error, "it took more than %u steps", recording->steps->len);
    Draft draft;
    if (!draft_with_parameters(&draft, arena, lesson, error))
        return NULL;
    Skill *skill = draft.skill;
    if (!judgement_check_wording(arena, draft.route, skill->wording, error))
        return NULL;

    learn_place(skill, arena, lesson, draft.route);
    learn_answer(skill, &draft.context, lesson);
    if (skill->n_steps == 0 && !(skill->answer && skill->answer->pattern))
        return REFUSE(error, "it did nothing that could be repeated");
    learn_goal_checks(skill, &draft.context, draft.route);
    learn_final_checks(skill, &draft.context, recording->last);
    if (found_it_done(lesson) && !skill->answer && skill->n_final_signs == 0)
        return REFUSE(error, "its goal was reached already");
    if (names_foreign_secret(arena, skill, lesson))
        return REFUSE(error, "it typed the name of a secret that its goal does not name");
    const char *unused = flow_find_unused_quote(arena, skill);
    if (unused)
        return REFUSE(error, "none of its steps uses or checks \"%s\"", unused);

    if (lesson->repairs && g_str_equal(wording_shape(arena, skill->wording),
                                       wording_shape(arena, lesson->repairs->wording)))
        skill->skill_id = lesson->repairs->skill_id;
    if (!skill_complete(skill, arena, error))
        return NULL;
    return prove_skill(skill, draft.route, recording->last, error) ? skill : NULL;
}
