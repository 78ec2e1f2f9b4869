/* The statements that look at the screen: `check`, `if` and `repeat`. */
#include "flow/check.h"
#include "runner/flow_turn_parts.h"
#include "skill/wording.h"

static const char *describe_checks(Arena *arena, const CheckList *checks)
{
    GString *text = arena_string(arena);
    for (guint i = 0; i < checks->len; i++)
        g_string_append_printf(text, "%s%s", i > 0 ? ", and " : "",
                               check_describe(arena, checks->pdata[i]));
    return text->str;
}

static bool checks_absence(const Check *check)
{
    g_autoptr(Arena) arena = arena_new();
    const Pb__Sign *sign = check->sign;
    if (sign->kind == CHECK_KIND(COUNT))
        return g_ascii_strtoll(wording_fill(arena, sign->text, check->values), NULL, 10) == 0;
    return sign->kind == CHECK_KIND(HIDES) || sign->kind == CHECK_KIND(ABSENT);
}

static guint count_absences(const CheckList *checks)
{
    guint count = 0;
    for (guint i = 0; i < checks->len; i++)
        count += checks_absence(checks->pdata[i]);
    return count;
}

bool turn_checks_only_absence(const CheckList *checks)
{
    return count_absences(checks) == checks->len;
}

static const CheckList *filled_checks(const Turn *turn)
{
    return check_list_with_values(turn->step->arena, turn->statement->checks, turn->values.plain);
}

/* Sets `holds`, unless it sets an interruption or a failure. */
static bool apply_checks(const char **mismatch, Turn *turn, const CheckList *checks,
                         gint64 timeout_seconds, GError **error)
{
    if (check_list_needs_model(checks) && !turn->has_model) {
        turn_fail(turn, "`ask` needs a model; set AI_PLANNER_MODEL and its key");
        turn->is_error = true;
        return true;
    }
    if (turn->incident && turn_checks_only_absence(checks)) {
        turn_fail(turn, arena_printf(turn->step->arena,
                                     "%s, so this screen does not show what the app lacks",
                                     turn->incident));
        return true;
    }
    if (!turn_refresh_screen(turn, error))
        return false;
    const Wait wait = turn_wait(turn, timeout_seconds);
    if (!wait_for_checks(mismatch, &wait, checks, error))
        return false;
    turn->holds = !*mismatch;
    /* A text also seems to be gone while a dialog covers it. */
    if (!turn_gives_way(turn, *mismatch) && count_absences(checks) > 0)
        turn_find_interruption(turn, run_screen(turn->run));
    return true;
}

bool turn_decide_checks(Turn *turn, const CheckList *checks, GError **error)
{
    Arena *arena = turn->step->arena;
    const char *wanted = describe_checks(arena, checks), *mismatch = NULL;
    if (!apply_checks(&mismatch, turn, checks, CHECK_DEFAULT_TIMEOUT, error))
        return false;
    if (turn->interruption)
        return true;
    turn_set_internal(turn, arena_printf(arena, "Check: %s", wanted));
    turn->step->decision->expected_outcome = wanted;
    if (mismatch)
        turn_fail(turn, arena_printf(arena, "a check failed: %s", mismatch));
    return true;
}

bool turn_decide_check(Turn *turn, GError **error)
{
    return turn_decide_checks(turn, filled_checks(turn), error);
}

/* For checks that did not hold. Whether the screen shows that one is false: a check also fails
 * where it could not see enough, as on a page that is still loading. */
static bool is_refuted(const Turn *turn, const CheckList *checks)
{
    if (!run_is_in_scope(turn->run))
        return false;
    Arena *arena = turn->step->arena;
    const Screen *screen = run_screen(turn->run);
    for (guint i = 0; i < checks->len; i++) {
        const Check *check = checks->pdata[i];
        const Pb__Sign *sign = check->sign;
        const CheckContext context = {.screen = screen, .values = check->values, .is_strict = true};
        if (sign->kind == CHECK_KIND(HIDES) || sign->kind == CHECK_KIND(ABSENT)) {
            if (check_is_shown(screen, wording_fill(arena, sign->text, check->values)))
                return true;
        } else if (sign->kind == CHECK_KIND(COUNT) && screen->busy) {
            continue;
        } else if (sign->kind == CHECK_KIND(ASK) ||
                   checks_find_mismatch(arena, (Pb__Sign *const *)&check->sign, 1, &context)) {
            return true;
        }
    }
    return false;
}

static bool decide_condition(Turn *turn, const char *word, GError **error)
{
    Arena *arena = turn->step->arena;
    const CheckList *checks = filled_checks(turn);
    const char *mismatch = NULL;
    if (!apply_checks(&mismatch, turn, checks, 0, error))
        return false;
    if (turn->interruption)
        return true;
    if (mismatch && !is_refuted(turn, checks)) {
        turn_set_internal(turn, arena_printf(arena, "%s %s", word, describe_checks(arena, checks)));
        turn_fail(turn,
                  arena_printf(arena, "cannot tell whether the condition holds: %s", mismatch));
        return true;
    }
    turn_set_internal(turn, arena_printf(arena, "%s %s: %s", word, describe_checks(arena, checks),
                                         turn->holds ? "yes" : "no"));
    json_object_set_new(turn->step->arguments, "holds", json_boolean(turn->holds));
    return true;
}

bool turn_decide_if(Turn *turn, GError **error)
{
    if (turn->statement->checks)
        return decide_condition(turn, "If", error);
    const ScreenKind kind = run_screen(turn->run)->kind;
    turn->holds = turn->statement->wanted_platforms & 1 << kind;
    turn_set_internal(turn, arena_printf(turn->step->arena, "If it is for %s: %s",
                                         flow_platform_name(kind), turn->holds ? "yes" : "no"));
    json_object_set_new(turn->step->arguments, "holds", json_boolean(turn->holds));
    return true;
}

bool turn_decide_repeat(Turn *turn, GError **error)
{
    Arena *arena = turn->step->arena;
    const int done = (int)interpreter_rounds_done(turn->interpreter);
    const int rounds = (int)turn->statement->rounds;
    if (!turn->statement->checks) {
        turn_set_internal(turn, arena_printf(arena, "Round %d of %d", done + 1, rounds));
        return true;
    }
    if (!decide_condition(turn, "While", error))
        return false;
    if (!turn->interruption && turn->holds && done == rounds)
        turn_fail(turn, arena_printf(arena,
                                     "the condition still holds after %d rounds; raise `max` if "
                                     "it takes more",
                                     rounds));
    return true;
}
