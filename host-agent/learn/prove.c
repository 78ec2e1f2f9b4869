#include "learn/prove.h"

#include "base/fault.h"
#include "flow/replay.h"
#include "learn/prune.h"
#include "screen_diff/screen_diff.h"
#include "text_match/text_match.h"

/* A value is typed as the goal spells it, which may differ in case from what the model typed. */
static bool has_same_arguments(const Move *move, const RecordedStep *recorded)
{
    const char *name;
    json_t *value;
    json_object_foreach((json_t *)recorded->arguments, name, value)
    {
        const json_t *replayed = json_object_get(move->arguments, name);
        if (json_equal(value, replayed))
            continue;
        if (!json_is_string(value) ||
            !text_same(json_string_value(value), json_string_value(replayed), TEXT_ANY_CASE))
            return false;
    }
    return true;
}

/* NULL if the replay does what was recorded; otherwise what it does instead. */
static const char *try_step(Replay *replay, Arena *arena, const RecordedStep *recorded)
{
    const Move move = replay_next(replay, arena, recorded->before);
    if (move.kind == MOVE_MISMATCH)
        return move.mismatch;
    if (move.kind == MOVE_SCROLL)
        return "it would not find its target";
    if (move.kind == MOVE_READ) {
        replay->values = move.values;
        return NULL;
    }
    if (move.kind == MOVE_ASK && move.obstacle != OBSTACLE_JUDGED)
        return move.mismatch;
    if (move.kind != MOVE_ASK && !has_same_arguments(&move, recorded))
        return "it would act on something else";
    const bool has_changed = screen_diff_has_change(recorded->before, recorded->after);
    return replay_check(replay, arena, recorded->after, has_changed);
}

bool prove_skill(const Skill *skill, const GPtrArray *route, const Screen *last, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Replay replay = {.skill = skill, .values = skill_examples(arena, skill)};
    for (guint i = 0; i < route->len; i++) {
        const char *mismatch = try_step(&replay, arena, route->pdata[i]);
        if (mismatch)
            return FAULT(error, FAULT_FAILED_PRECONDITION,
                         "step %u would fail on the screen that taught it: %s", i + 1, mismatch);
        replay_pass(&replay);
    }
    const Move end = replay_next(&replay, arena, last);
    if (end.kind != MOVE_FINISH)
        return FAULT(error, FAULT_FAILED_PRECONDITION,
                     "it would fail at the end on the screen that taught it: %s", end.mismatch);
    return true;
}
