/* The statements that act on the device: each tool, and `scroll_to`. */
#include "flow/target.h"
#include "flow/target_authored.h"
#include "language/tool_arguments.h"
#include "runner/flow_turn_parts.h"
#include "task/step_screenshot.h"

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
    if (turn_gives_way(turn, mismatch))
        return;
    Arena *arena = turn->step->arena;
    turn_set_internal(turn, describe_step(turn));
    if (device_is_blocked(turn->run->device))
        mismatch =
            arena_printf(arena, "%s; a dialog is open, so use answer_dialog first", mismatch);
    if (!turn->statement->is_optional || find_matches(turn, index)->len > 1) {
        turn_fail(turn, mismatch);
        return;
    }
    turn_set_internal(turn, arena_printf(arena, "%s; it is optional, and was left out: %s",
                                         describe_step(turn), mismatch));
    json_object_set_new(turn->step->arguments, "skipped", json_true());
}

bool turn_decide_scroll_to(Turn *turn, GError **error)
{
    const Wait wait = turn_wait(turn, turn->statement->timeout_seconds);
    const char *mismatch = NULL;
    if (!wait_scroll_to(&mismatch, &wait, turn->statement->targets[0], turn->values.plain, error))
        return false;
    turn->interruption = NULL;
    if (mismatch)
        miss_target(turn, 0, mismatch);
    else
        turn_set_internal(turn, describe_step(turn));
    return true;
}

/* Adds the targets' elements to `arguments`, and sets `are_found`. The first target is waited for
 * last, so that both are of the same screen. */
static bool find_elements(bool *are_found, json_t *arguments, Turn *turn, GError **error)
{
    const Statement *statement = turn->statement;
    const Wait wait = turn_wait(turn, statement->timeout_seconds);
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
            turn_find_interruption(turn, run_screen(turn->run));
        return true;
    }
    const gint64 timeout_ms = wait_timeout_ms(turn->run, statement->timeout_seconds);
    const char *mismatch = NULL;
    return run_wait_within(&mismatch, turn->run, turn->step->arena,
                           (WaitLimits){timeout_ms, timeout_ms}, find_dialog, turn, error);
}

bool turn_decide_tool(Turn *turn, GError **error)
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
