#include "flow/replay.h"

#include "flow/answer.h"
#include "flow/check.h"
#include "flow/page.h"
#include "flow/read.h"
#include "flow/similar_items.h"
#include "flow/steps.h"
#include "flow/target.h"
#include "skill/wording.h"
#include "tools/catalog.h"

#include <string.h>

const FlowStep *replay_due_step(const Replay *replay)
{
    return replay->next < replay->skill->n_steps ? replay->skill->steps[replay->next] : NULL;
}

static Move stop(Move move, Obstacle obstacle, const char *why)
{
    const bool needs_judgement = obstacle == OBSTACLE_JUDGED || obstacle == OBSTACLE_NEW_ITEMS;
    move.kind = needs_judgement ? MOVE_ASK : MOVE_MISMATCH;
    move.obstacle = obstacle;
    move.mismatch = why;
    return move;
}

bool replay_fits_page(const Replay *replay, const Screen *screen)
{
    g_autoptr(Arena) arena = arena_new();
    const FlowStep *step = replay_due_step(replay);
    if (!step || !step->page)
        return true;
    const char *goal = wording_fill(arena, replay->skill->wording, replay->values);
    const char *wanted = wording_fill(arena, step->page, replay->values);
    if (page_fits_goal(wanted, page_name(arena, screen), goal))
        return true;
    /* A native title may scroll away, which leaves the page named after its app. */
    const bool has_scrolled = replay->search.forward + replay->search.back > 0;
    return has_scrolled && screen->kind != SCREEN_WEB && !page_has_dialog(screen) &&
           g_strcmp0(screen->page, screen->app) == 0;
}

static const char *find_missing_value(const Replay *replay, Arena *arena, const Screen *screen,
                                      const Pb__Target *target)
{
    const GPtrArray *names = target_variables(arena, target);
    for (guint i = 0; i < names->len; i++) {
        const char *value = json_doc_text(replay->values, names->pdata[i]);
        if (!check_is_shown(screen, value))
            return value;
    }
    return NULL;
}

/* Scrolls if there is somewhere left to look for `wanted`. `target` may be NULL. */
static Move search_for(const Replay *replay, Arena *arena, const Screen *screen, Move move,
                       const char *wanted, const Pb__Target *target)
{
    const ToolRequest scroll =
        search_next_scroll(&replay->search, arena, screen, replay_due_step(replay)->list);
    if (scroll.name)
        return (Move){MOVE_SCROLL, scroll.name, scroll.arguments,
                      .purpose = arena_printf(arena, "Find %s", wanted)};
    move.missing_value = target ? find_missing_value(replay, arena, screen, target) : NULL;
    return stop(move, OBSTACLE_NO_TARGET, arena_printf(arena, "the screen has no %s", wanted));
}

static bool has_wanted_state(const FlowStep *step, const char *state)
{
    for (size_t i = 0; i < step->n_signs; i++) {
        const Pb__Sign *sign = step->signs[i];
        if (sign->kind == CHECK_KIND(STATE) && !sign->target && g_strcmp0(sign->text, state) == 0)
            return true;
    }
    return false;
}

/* The elements come first among the arguments, as the model writes them. */
static json_t *with_element(Arena *arena, const Move *move, int index, const ScreenElement *element)
{
    const Parameter *parameter =
        tool_parameter_of_type(tool_find(move->tool), PARAMETER_ELEMENT, index);
    json_t *arguments = json_doc_adopt(arena, json_pack("{si}", parameter->name, element->id));
    json_object_update(arguments, move->arguments);
    return arguments;
}

/* Fills in the call's first (0) or second (1) element. */
static Move locate(const Replay *replay, Arena *arena, const Screen *screen, Move move, int index)
{
    const FlowStep *step = replay_due_step(replay);
    const Pb__Target *target = index == 0 ? step->target : step->to_target;
    const char *name = target_describe(arena, target, replay->values);
    const GPtrArray *found = target_find(arena, screen, target, replay->values);
    if (found->len == 0)
        return search_for(replay, arena, screen, move, name, target);
    if (found->len > 1)
        return stop(move, OBSTACLE_AMBIGUOUS,
                    arena_printf(arena, "%u elements could be %s", found->len, name));

    const ScreenElement *element = found->pdata[0];
    move.arguments = with_element(arena, &move, index, element);
    if (target->among &&
        !g_str_equal(target->among, similar_items_digest(arena, screen, element, replay->values)))
        return stop(move, OBSTACLE_NEW_ITEMS,
                    arena_printf(arena,
                                 "the goal does not name %s, and the items that it was picked "
                                 "from have changed",
                                 name));

    const char *state = target_state(screen, element);
    if (index == 0 && has_wanted_state(step, state)) {
        move.kind = MOVE_NEEDLESS;
        return move;
    }
    if (target->state && g_strcmp0(target->state, state) != 0)
        return stop(move, OBSTACLE_OTHER, arena_printf(arena, "%s is not %s", name, target->state));
    if (element->state & ELEMENT_DISABLED)
        return stop(move, OBSTACLE_OTHER, arena_printf(arena, "%s is disabled", name));
    return move;
}

static Move read_values(const Replay *replay, Arena *arena, const Screen *screen, Move move)
{
    const FlowStep *step = replay_due_step(replay);
    const char *pattern = skill_read_pattern(arena, step);
    json_t *read = read_variables(arena, screen, pattern, step->target, replay->values);
    if (!read) {
        const char *wanted = arena_printf(arena, "single text like \"%s\"",
                                          wording_fill(arena, pattern, replay->values));
        if (step->target)
            wanted = arena_printf(arena, "%s in %s", wanted,
                                  target_describe(arena, step->target, replay->values));
        return search_for(replay, arena, screen, move, wanted, NULL);
    }
    const char *name;
    json_t *value;
    json_object_foreach(read, name, value)
    {
        /* Typed into a field, it would be replaced by a secret. */
        if (strstr(json_string_value(value), "{{"))
            return stop(move, OBSTACLE_OTHER,
                        arena_printf(arena, "the text read for %s holds {{", name));
    }
    json_object_update(read, (json_t *)replay->values);
    move.kind = MOVE_READ;
    move.values = read;
    return move;
}

static Move finish(const Replay *replay, Arena *arena, const Screen *screen)
{
    const Skill *skill = replay->skill;
    const CheckContext context = {.screen = screen, .has_changed = true, .values = replay->values};
    Move move = {.kind = MOVE_FINISH};
    const char *why = NULL;
    for (size_t i = 0; i < skill->n_final_signs && !why; i++) {
        if (!skill_sign_needs_own_wait(skill->final_signs[i]))
            why = checks_find_mismatch(arena, &skill->final_signs[i], 1, &context);
    }
    if (why)
        return stop(move, OBSTACLE_OTHER, why);

    const char *pattern = skill->answer ? skill->answer->pattern : NULL;
    if (!pattern)
        return move;
    move.answer = answer_read(arena, screen, pattern, replay->values);
    if (move.answer)
        return move;
    return stop(move, OBSTACLE_OTHER,
                arena_printf(arena, "the screen does not show one answer like \"%s\"",
                             wording_fill(arena, pattern, replay->values)));
}

Move replay_next(const Replay *replay, Arena *arena, const Screen *screen)
{
    const FlowStep *step = replay_due_step(replay);
    if (!step)
        return finish(replay, arena, screen);
    Move move = {
        MOVE_STEP,
        step->tool_name,
        flow_arguments(arena, step, replay->values),
        .purpose = wording_fill(arena, step->purpose, replay->values),
        .expected_outcome = wording_fill(arena, step->expected_outcome, replay->values),
    };
    if (!replay_fits_page(replay, screen))
        return stop(move, OBSTACLE_PAGE,
                    arena_printf(arena, "the page is \"%s\" and not \"%s\"",
                                 page_name(arena, screen),
                                 wording_fill(arena, step->page, replay->values)));
    if (step->judged)
        return stop(move, OBSTACLE_JUDGED, "it is a judged step, which needs a model");
    if (skill_step_reads(step))
        return read_values(replay, arena, screen, move);
    if (tool_has(step->tool_name, TOOL_WAITS) && step->n_signs > 0 &&
        !replay_check(replay, arena, screen, false))
        move.kind = MOVE_NEEDLESS;

    if (step->target)
        move = locate(replay, arena, screen, move, 0);
    if (step->to_target && move.kind == MOVE_STEP)
        move = locate(replay, arena, screen, move, 1);
    return move;
}

const char *replay_check(const Replay *replay, Arena *arena, const Screen *screen, bool has_changed)
{
    const FlowStep *step = replay_due_step(replay);
    const char *goal = wording_fill(arena, replay->skill->wording, replay->values);
    const char *page = page_name(arena, screen);
    for (size_t i = 0; i < step->n_signs; i++) {
        const char *wanted = wording_fill(arena, step->signs[i]->text, replay->values);
        if (step->signs[i]->kind == CHECK_KIND(PAGE) && !page_fits_goal(wanted, page, goal))
            return arena_printf(arena, "the page is \"%s\" and not \"%s\"", page, wanted);
    }
    const CheckContext context = {.screen = screen,
                                  .has_changed = has_changed,
                                  .target = step->target,
                                  .values = replay->values};
    return checks_find_mismatch(arena, step->signs, step->n_signs, &context);
}

void replay_pass(Replay *replay)
{
    replay->next++;
    replay->search = (Search){0};
}

void replay_scrolled(Replay *replay, const json_t *arguments, bool has_changed)
{
    search_note_scroll(&replay->search, arguments, has_changed);
}
