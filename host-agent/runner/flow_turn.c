#include "runner/flow_turn.h"

#include "flow/check.h"
#include "flow/target.h"
#include "flow/target_authored.h"
#include "language/reading.h"
#include "language/tool_arguments.h"
#include "skill/wording.h"
#include "task/step_screenshot.h"
#include "task/wait.h"

/* Names the step after its statement. Nothing reaches the device. */
static void set_internal(Turn *turn, const char *purpose)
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
    set_internal(turn, NULL);
    turn->failure = reason;
}

static const char *fill(const Turn *turn, const char *template)
{
    return wording_fill(turn->step->arena, template, turn->values.plain);
}

static bool find_interruption(Turn *turn, const Screen *screen)
{
    turn->interruption = NULL;
    if (run_is_in_scope(turn->run))
        turn->interruption = interpreter_find_interruption(turn->interpreter, screen);
    return turn->interruption != NULL;
}

static bool is_interrupted(void *context, const Screen *screen)
{
    return find_interruption(context, screen);
}

static Wait wait_for(Turn *turn, gint64 timeout_seconds)
{
    return (Wait){turn->run, turn->step, timeout_seconds, is_interrupted, turn};
}

/* Call after a wait. Whether the statement must give way to an interruption. */
static bool gives_way(Turn *turn, const char *mismatch)
{
    turn->interruption = NULL;
    return mismatch && find_interruption(turn, run_screen(turn->run));
}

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

/* A step that reaches no device reads no screen, and the app may have moved on while the model
 * thought about that step. */
static bool refresh_screen(const Turn *turn, GError **error)
{
    const WorldEvent *last = world_last_event(turn->run->world);
    const bool follows_model = last && last->source == PB__SOURCE__SOURCE_MODEL;
    return device_refresh(turn->run->device, turn->step->arena, follows_model, error);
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
    if (!refresh_screen(turn, error))
        return false;
    const Wait wait = wait_for(turn, timeout_seconds);
    if (!wait_for_checks(mismatch, &wait, checks, error))
        return false;
    turn->holds = !*mismatch;
    /* A text also seems to be gone while a dialog covers it. */
    if (!gives_way(turn, *mismatch) && count_absences(checks) > 0)
        find_interruption(turn, run_screen(turn->run));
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
    set_internal(turn, arena_printf(arena, "Check: %s", wanted));
    turn->step->decision->expected_outcome = wanted;
    if (mismatch)
        turn_fail(turn, arena_printf(arena, "a check failed: %s", mismatch));
    return true;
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
        set_internal(turn, arena_printf(arena, "%s %s", word, describe_checks(arena, checks)));
        turn_fail(turn,
                  arena_printf(arena, "cannot tell whether the condition holds: %s", mismatch));
        return true;
    }
    set_internal(turn, arena_printf(arena, "%s %s: %s", word, describe_checks(arena, checks),
                                    turn->holds ? "yes" : "no"));
    json_object_set_new(turn->step->arguments, "holds", json_boolean(turn->holds));
    return true;
}

static bool decide_if(Turn *turn, GError **error)
{
    if (turn->statement->checks)
        return decide_condition(turn, "If", error);
    const ScreenKind kind = run_screen(turn->run)->kind;
    turn->holds = turn->statement->wanted_platforms & 1 << kind;
    set_internal(turn, arena_printf(turn->step->arena, "If it is for %s: %s",
                                    flow_platform_name(kind), turn->holds ? "yes" : "no"));
    json_object_set_new(turn->step->arguments, "holds", json_boolean(turn->holds));
    return true;
}

static bool decide_repeat(Turn *turn, GError **error)
{
    Arena *arena = turn->step->arena;
    const int done = (int)interpreter_rounds_done(turn->interpreter);
    const int rounds = (int)turn->statement->rounds;
    if (!turn->statement->checks) {
        set_internal(turn, arena_printf(arena, "Round %d of %d", done + 1, rounds));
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
    return mismatch && !find_interruption(turn, screen) ? mismatch : NULL;
}

static bool decide_read(Turn *turn, GError **error)
{
    Step *step = turn->step;
    const gint64 timeout_ms = wait_timeout_ms(turn->run, turn->statement->timeout_seconds);
    const char *mismatch = NULL;
    if (!refresh_screen(turn, error))
        return false;
    if (!run_wait_within(&mismatch, turn->run, step->arena, (WaitLimits){timeout_ms, timeout_ms},
                         try_reading, turn, error))
        return false;
    if (turn->interruption)
        return true;
    set_internal(turn, arena_printf(step->arena, "Read \"%s\"", turn->statement->text));
    if (mismatch)
        turn_fail(turn, mismatch);
    else
        json_object_set(step->arguments, "values", (json_t *)turn->read);
    return true;
}

static const char *describe_step(const Turn *turn)
{
    Arena *arena = turn->step->arena;
    const Statement *statement = turn->statement;
    GString *text = g_string_append(arena_string(arena), statement->keyword);
    g_strdelimit(text->str, "_", ' ');
    text->str[0] = g_ascii_toupper(text->str[0]);
    for (int i = 0; i < TOOL_MAX_ELEMENTS && statement->targets[i]; i++)
        g_string_append_printf(text, "%s %s", i > 0 ? " to" : ":",
                               target_describe(arena, statement->targets[i], turn->values.plain));
    return text->str;
}

static GPtrArray *find_matches(const Turn *turn, int index)
{
    return target_authored_find(turn->step->arena, run_screen(turn->run),
                                turn->statement->targets[index], turn->values.plain);
}

/* An optional step is left out if its target is not there. Several matches are still a failure. */
static void miss_target(Turn *turn, int index, const char *mismatch)
{
    if (gives_way(turn, mismatch))
        return;
    Arena *arena = turn->step->arena;
    set_internal(turn, describe_step(turn));
    if (device_is_blocked(turn->run->device))
        mismatch =
            arena_printf(arena, "%s; a dialog is open, so use answer_dialog first", mismatch);
    if (!turn->statement->is_optional || find_matches(turn, index)->len > 1) {
        turn_fail(turn, mismatch);
        return;
    }
    set_internal(turn, arena_printf(arena, "%s; it is optional, and was left out: %s",
                                    describe_step(turn), mismatch));
    json_object_set_new(turn->step->arguments, "skipped", json_true());
}

static bool decide_scroll_to(Turn *turn, GError **error)
{
    const Wait wait = wait_for(turn, turn->statement->timeout_seconds);
    const char *mismatch = NULL;
    if (!wait_scroll_to(&mismatch, &wait, turn->statement->targets[0], turn->values.plain, error))
        return false;
    turn->interruption = NULL;
    if (mismatch)
        miss_target(turn, 0, mismatch);
    else
        set_internal(turn, describe_step(turn));
    return true;
}

/* Adds the targets' elements to `arguments`, and sets `are_found`. The first target is waited for
 * last, so that both are of the same screen. */
static bool find_elements(bool *are_found, json_t *arguments, Turn *turn, GError **error)
{
    const Statement *statement = turn->statement;
    const Wait wait = wait_for(turn, statement->timeout_seconds);
    const Tool *tool = tool_find(statement->keyword);
    const ScreenElement *element = NULL;
    for (int i = TOOL_MAX_ELEMENTS - 1; i >= 0; i--) {
        const char *mismatch = NULL;
        if (statement->targets[i] &&
            !wait_for_target(&element, &mismatch, &wait, statement->targets[i], turn->values.plain,
                             error))
            return false;
        if (mismatch) {
            miss_target(turn, i, mismatch);
            return true;
        }
    }
    turn->interruption = NULL;
    if (element)
        json_object_set_new(arguments, tool_parameter_of_type(tool, PARAMETER_ELEMENT, 0)->name,
                            json_integer(element->id));
    if (statement->targets[1]) {
        const GPtrArray *found = find_matches(turn, 1);
        if (found->len != 1) {
            miss_target(turn, 1, "the screen does not show both targets at once");
            return true;
        }
        json_object_set_new(arguments, tool_parameter_of_type(tool, PARAMETER_ELEMENT, 1)->name,
                            json_integer(((const ScreenElement *)found->pdata[0])->id));
    }
    *are_found = true;
    return true;
}

/* A ScreenTest that passes once a dialog is open. */
static const char *find_dialog(void *context, Arena *arena G_GNUC_UNUSED, const Screen *screen)
{
    const Turn *turn = context;
    for (int i = 0; i < screen->count; i++) {
        if (screen->elements[i].role == ROLE_DIALOG)
            return NULL;
    }
    return device_is_blocked(turn->run->device) ? NULL : "no dialog is open";
}

/* A tool without a target has nothing to wait for, but for the one that answers a dialog. Whether
 * that is there is still the device's to say. */
static bool prepare_without_target(Turn *turn, GError **error)
{
    const Statement *statement = turn->statement;
    if (!tool_has(statement->keyword, TOOL_ANSWERS_DIALOG)) {
        if (!tool_has(statement->keyword, TOOL_WORKS_ANYWHERE))
            find_interruption(turn, run_screen(turn->run));
        return true;
    }
    const gint64 timeout_ms = wait_timeout_ms(turn->run, statement->timeout_seconds);
    const char *mismatch = NULL;
    return run_wait_within(&mismatch, turn->run, turn->step->arena,
                           (WaitLimits){timeout_ms, timeout_ms}, find_dialog, turn, error);
}

static bool decide_tool(Turn *turn, GError **error)
{
    Step *step = turn->step;
    const Statement *statement = turn->statement;
    const char *secrets = tool_arguments_secrets(step->arena, statement, &turn->values);
    if (!secrets) {
        turn_fail(turn, "a text that was read from a screen looks like a secret's placeholder; "
                        "type it in a step that has no secret");
        return true;
    }
    json_t *arguments = json_doc_adopt(step->arena, json_object());
    bool are_found = false;
    if (!find_elements(&are_found, arguments, turn, error))
        return false;
    if (are_found && !statement->targets[0] && !prepare_without_target(turn, error))
        return false;
    if (!are_found || turn->interruption)
        return true;

    json_object_update(arguments, tool_arguments_fill(step->arena, statement, &turn->values));
    step->arguments = arguments;
    step->decision->tool_name = statement->keyword;
    step->decision->purpose = describe_step(turn);
    step->secret_texts = secrets;
    step->is_from_flow = true;
    if (tool_has(statement->keyword, TOOL_NEEDS_PICTURE)) {
        step_screenshot_start(turn->run, step, true);
        if (step->picture_width > 0) /* a flow's points are in the screen's own units */
            step->picture_width = run_screen(turn->run)->width;
    }
    return true;
}

static void decide_screenshot(Turn *turn)
{
    const char *name = fill(turn, turn->statement->text);
    set_internal(turn,
                 name ? arena_printf(turn->step->arena, "Screenshot: %s", name) : "Screenshot");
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
        return decide_tool(turn, error);
    case STATEMENT_SCROLL_TO:
        return decide_scroll_to(turn, error);
    case STATEMENT_CHECK:
        return turn_decide_checks(turn, filled_checks(turn), error);
    case STATEMENT_READ:
        return decide_read(turn, error);
    case STATEMENT_IF:
        return decide_if(turn, error);
    case STATEMENT_REPEAT:
        return decide_repeat(turn, error);
    case STATEMENT_SCREENSHOT:
        decide_screenshot(turn);
        break;
    case STATEMENT_RUN:
        set_internal(turn, arena_printf(arena, "Run %s", statement->text));
        break;
    case STATEMENT_DO:
        if (!find_interruption(turn, run_screen(turn->run)))
            set_internal(turn, fill(turn, statement->text));
        break;
    }
    return true;
}
