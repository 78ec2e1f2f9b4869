#include "flow/replay.h"

#include "flow/answer.h"
#include "flow/check.h"
#include "flow/page.h"
#include "flow/steps.h"
#include "flow/target.h"
#include "screen/rect.h"
#include "skill/wording.h"
#include "tools/catalog.h"
#include "tools/request.h"

enum { MOST_SCROLLS = 12 }; /* each way, from where the search began */

static const FlowStep *due_step(const Replay *replay)
{
    return replay->next < replay->skill->n_steps ? replay->skill->steps[replay->next] : NULL;
}

static Move mismatch(Move move, const char *why)
{
    move.kind = MOVE_MISMATCH;
    move.mismatch = why;
    return move;
}

bool replay_fits_page(const Replay *replay, const Screen *screen)
{
    g_autoptr(Arena) arena = arena_new();
    const FlowStep *step = due_step(replay);
    if (!step || !step->page)
        return true;
    /* A title may scroll away with its page. */
    bool has_scrolled = replay->scrolls_down + replay->scrolls_up > 0;
    return page_fits_goal(wording_fill(arena, step->page, replay->values), page_name(arena, screen),
                          wording_fill(arena, replay->skill->wording, replay->values)) ||
           (has_scrolled && screen->kind != SCREEN_WEB && !page_has_dialog(screen) &&
            g_strcmp0(screen->page, screen->app) == 0);
}

static const ScreenElement *largest_list(const Screen *screen)
{
    const ScreenElement *largest = NULL;
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *element = &screen->elements[i];
        if ((element->state & ELEMENT_SCROLLABLE) &&
            (!largest || rect_area(element->rect) > rect_area(largest->rect)))
            largest = element;
    }
    return largest;
}

/* Down to the end, then up to the start. It has no name once there is nowhere left to look. */
static ToolRequest next_scroll(const Replay *replay, Arena *arena, const Screen *screen)
{
    const ScreenMore page_more = screen->more & (SCREEN_MORE_ABOVE | SCREEN_MORE_BELOW);
    const ScreenElement *list = page_more ? NULL : largest_list(screen);
    bool may_go_down = (list || (page_more & SCREEN_MORE_BELOW)) && !replay->is_at_bottom &&
                       replay->scrolls_up == 0 && replay->scrolls_down < MOST_SCROLLS;
    bool may_go_up = (list || (page_more & SCREEN_MORE_ABOVE)) && !replay->is_at_top &&
                     replay->scrolls_up < replay->scrolls_down + MOST_SCROLLS;
    if (!may_go_down && !may_go_up)
        return (ToolRequest){0};
    return tool_request_scroll(arena, may_go_down ? "down" : "up", list);
}

static bool lacks_value(const Replay *replay, Arena *arena, const Screen *screen,
                        const char *template)
{
    const GPtrArray *names = wording_names(arena, template);
    for (guint i = 0; i < names->len; i++) {
        if (!check_is_shown(screen, json_doc_text(replay->values, names->pdata[i])))
            return true;
    }
    return false;
}

static Move search(const Replay *replay, Arena *arena, const Screen *screen, Move move)
{
    const Pb__Target *target = due_step(replay)->target;
    const char *name = target_describe(arena, target, replay->values);
    const ToolRequest scroll = next_scroll(replay, arena, screen);
    if (scroll.name)
        return (Move){MOVE_SCROLL, scroll.name, scroll.arguments,
                      .purpose = arena_printf(arena, "Find %s", name)};
    move.lacks_item = lacks_value(replay, arena, screen, target->label) ||
                      lacks_value(replay, arena, screen, target->beside);
    return mismatch(move, arena_printf(arena, "the screen has no %s", name));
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

static Move locate_target(const Replay *replay, Arena *arena, const Screen *screen, Move move)
{
    const FlowStep *step = due_step(replay);
    const char *name = target_describe(arena, step->target, replay->values);
    const GPtrArray *found = target_find(arena, screen, step->target, replay->values);
    if (found->len == 0)
        return search(replay, arena, screen, move);
    if (found->len > 1)
        return mismatch(move, arena_printf(arena, "%u elements could be %s", found->len, name));

    const ScreenElement *element = found->pdata[0];
    const char *state = target_state(screen, element);
    const Parameter *parameter =
        tool_parameter_of_type(tool_find(step->tool_name), PARAMETER_ELEMENT, 0);
    json_t *arguments = json_doc_adopt(arena, json_pack("{si}", parameter->name, element->id));
    json_object_update(arguments, move.arguments);
    move.arguments = arguments;
    if (has_wanted_state(step, state))
        move.kind = MOVE_NEEDLESS;
    else if (step->target->state && g_strcmp0(step->target->state, state) != 0)
        return mismatch(move, arena_printf(arena, "%s is not %s", name, step->target->state));
    else if (element->state & ELEMENT_DISABLED)
        return mismatch(move, arena_printf(arena, "%s is disabled", name));
    return move;
}

static Move finish(const Replay *replay, Arena *arena, const Screen *screen)
{
    const Skill *skill = replay->skill;
    const char *pattern = skill->answer ? skill->answer->pattern : NULL;
    const CheckContext context = {screen, true, NULL, replay->values, false};
    const char *why =
        checks_find_mismatch(arena, skill->final_signs, skill->n_final_signs, &context);
    Move move = {MOVE_FINISH,
                 .answer = pattern ? answer_read(arena, screen, pattern, replay->values) : NULL};
    if (!why && pattern && !move.answer)
        why = arena_printf(arena, "the screen does not show one answer like \"%s\"",
                           wording_fill(arena, pattern, replay->values));
    return why ? mismatch(move, why) : move;
}

Move replay_next(const Replay *replay, Arena *arena, const Screen *screen)
{
    const FlowStep *step = due_step(replay);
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
        return mismatch(move, arena_printf(arena, "the page is \"%s\" and not \"%s\"",
                                           page_name(arena, screen),
                                           wording_fill(arena, step->page, replay->values)));
    if (tool_has(step->tool_name, TOOL_WAITS) && step->n_signs > 0 &&
        !replay_check(replay, arena, screen, false))
        move.kind = MOVE_NEEDLESS;
    return step->target ? locate_target(replay, arena, screen, move) : move;
}

const char *replay_check(const Replay *replay, Arena *arena, const Screen *screen, bool has_changed)
{
    const FlowStep *step = due_step(replay);
    const CheckContext context = {screen, has_changed, step->target, replay->values, false};
    return checks_find_mismatch(arena, step->signs, step->n_signs, &context);
}

void replay_pass(Replay *replay)
{
    *replay =
        (Replay){replay->skill, replay->values, replay->next + 1, .needless = replay->needless};
}

void replay_scrolled(Replay *replay, const json_t *arguments, bool has_changed)
{
    if (g_str_equal(json_doc_text(arguments, "direction"), "down")) {
        replay->scrolls_down++;
        replay->is_at_bottom = !has_changed;
    } else {
        replay->scrolls_up++;
        replay->is_at_top = !has_changed;
    }
}
