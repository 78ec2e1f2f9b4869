#include "runner/flow_turn.h"

#include "language/reading.h"
#include "runner/flow_turn_parts.h"
#include "skill/wording.h"

void turn_set_internal(Turn *turn, const char *purpose)
{
    Step *step = turn->step;
    step->decision->source = PB__SOURCE__SOURCE_FLOW;
    step->decision->tool_name = turn->statement->keyword;
    step->is_internal = true;
    if (purpose)
        step->decision->purpose = purpose;
    if (!step->arguments)
        step->arguments = json_doc_adopt(step->arena, json_object());
}

void turn_fail(Turn *turn, const char *reason)
{
    turn_set_internal(turn, NULL);
    turn->failure = reason;
}

static const char *fill(const Turn *turn, const char *template)
{
    return wording_fill(turn->step->arena, template, turn->values.plain);
}

bool turn_find_interruption(Turn *turn, const Screen *screen)
{
    turn->interruption = NULL;
    if (run_is_in_scope(turn->run))
        turn->interruption = interpreter_find_interruption(turn->interpreter, screen);
    return turn->interruption != NULL;
}

static bool is_interrupted(void *context, const Screen *screen)
{
    return turn_find_interruption(context, screen);
}

Wait turn_wait(Turn *turn, gint64 timeout_seconds)
{
    return (Wait){turn->run, turn->step, timeout_seconds, is_interrupted, turn};
}

bool turn_gives_way(Turn *turn, const char *mismatch)
{
    turn->interruption = NULL;
    return mismatch && turn_find_interruption(turn, run_screen(turn->run));
}

/* A step that reaches no device reads no screen, and the app may have moved on while the model
 * thought about that step. */
bool turn_refresh_screen(const Turn *turn, GError **error)
{
    const WorldEvent *last = world_last_event(turn->run->world);
    const bool follows_model = last && last->source == PB__SOURCE__SOURCE_MODEL;
    return device_refresh(turn->run->device, turn->step->arena, follows_model, error);
}

/* A ScreenTest for a `read`. An interruption ends the wait as a success does. */
static const char *try_reading(void *context, Arena *arena, const Screen *screen)
{
    Turn *turn = context;
    if (!run_is_in_scope(turn->run))
        return RUN_OUT_OF_SCOPE;
    json_t *read = NULL;
    const char *mismatch = reading_find(&read, arena, turn->statement, turn->values.plain, screen);
    if (!mismatch)
        turn->read = read;
    return mismatch && !turn_find_interruption(turn, screen) ? mismatch : NULL;
}

static bool decide_read(Turn *turn, GError **error)
{
    Step *step = turn->step;
    const gint64 timeout_ms = wait_timeout_ms(turn->run, turn->statement->timeout_seconds);
    const char *mismatch = NULL;
    if (!turn_refresh_screen(turn, error))
        return false;
    if (!run_wait_within(&mismatch, turn->run, step->arena, (WaitLimits){timeout_ms, timeout_ms},
                         try_reading, turn, error))
        return false;
    if (turn->interruption)
        return true;
    turn_set_internal(turn, arena_printf(step->arena, "Read \"%s\"", turn->statement->text));
    if (mismatch)
        turn_fail(turn, mismatch);
    else
        json_object_set(step->arguments, "values", (json_t *)turn->read);
    return true;
}

static void decide_screenshot(Turn *turn)
{
    const char *name = fill(turn, turn->statement->text);
    turn_set_internal(turn, name ? arena_printf(turn->step->arena, "Screenshot: %s", name)
                                 : "Screenshot");
}

static const char *find_unset(const Turn *turn)
{
    const GPtrArray *names = turn->statement->names;
    for (guint i = 0; i < names->len; i++) {
        if (!json_object_get(turn->values.plain, names->pdata[i]))
            return names->pdata[i];
    }
    return NULL;
}

bool turn_decide(Turn *turn, GError **error)
{
    Arena *arena = turn->step->arena;
    const Statement *statement = turn->statement;
    if (find_unset(turn)) {
        turn_fail(turn, arena_printf(arena, "{{%s}} has no value, since its `read` was not reached",
                                     find_unset(turn)));
        return true;
    }
    switch (statement->kind) {
    case STATEMENT_TOOL:
        return turn_decide_tool(turn, error);
    case STATEMENT_SCROLL_TO:
        return turn_decide_scroll_to(turn, error);
    case STATEMENT_CHECK:
        return turn_decide_check(turn, error);
    case STATEMENT_READ:
        return decide_read(turn, error);
    case STATEMENT_IF:
        return turn_decide_if(turn, error);
    case STATEMENT_REPEAT:
        return turn_decide_repeat(turn, error);
    case STATEMENT_SCREENSHOT:
        decide_screenshot(turn);
        break;
    case STATEMENT_RUN:
        turn_set_internal(turn, arena_printf(arena, "Run %s", statement->text));
        break;
    case STATEMENT_DO:
        if (!turn_find_interruption(turn, run_screen(turn->run)))
            turn_set_internal(turn, fill(turn, statement->text));
        break;
    }
    return true;
}
