#include "fake_screen.h"
#include "flow/replay.h"
#include "flow/skill_file.h"

static Replay *begin(Arena *arena, const char *rest, const char *item)
{
    g_autoptr(GError) cause = NULL;
    GError **error = &cause;
    const char *text =
        arena_printf(arena, "{goal: 'Do {{item}}', parameters: {item: tea}, %s}", rest);
    Replay *replay = ARENA_NEW(arena, Replay, 1);
    assert_ok(replay->skill = skill_file_parse(arena, text, error));
    replay->values = json_doc_adopt(arena, json_pack("{ss}", "item", item));
    return replay;
}

/* The call, or the mismatch, or what else the replay would do. */
static const char *next(Arena *arena, const Replay *replay, const char *screen)
{
    Move move = replay_next(replay, arena, fake_screen(arena, screen));
    return move.kind == MOVE_MISMATCH   ? move.mismatch
           : move.kind == MOVE_NEEDLESS ? "needless"
           : move.kind == MOVE_FINISH
               ? arena_printf(arena, "finish %s", move.answer ? move.answer : "-")
               : g_strdelimit(
                     arena_printf(arena, "%s %s", move.tool, json_doc_dump(arena, move.arguments)),
                     "\"", '\'');
}

#define assert_next(screen, expected) assert_text(next(arena, replay, screen), expected)

TEST(the_target_must_be_the_only_match)
{
    Replay *replay =
        begin(arena, "steps: {tool: tap, target: {label: Delete, beside: '{{item}}'}}", "Jam");
    assert_next("P\nrow:tea;button:Delete\nrow:jam | 2;button:Delete", "tap {'element':4}");
    assert_next("P\nrow:tea;button:Delete", "the screen has no element \"Delete\" beside \"Jam\"");
    assert_next("P\nrow:jam;button:Delete all",
                "the screen has no element \"Delete\" beside \"Jam\"");
    assert_next("P\nrow:jam;button:Delete\nrow:jam;button:Delete",
                "2 elements could be element \"Delete\" beside \"Jam\"");
    assert_next("P\nrow:jam;button:Delete+disabled",
                "element \"Delete\" beside \"Jam\" is disabled");
    assert_text(replay_next(replay, arena, fake_screen(arena, "P")).missing_value, "Jam");
}

TEST(a_value_is_no_pattern)
{
    Replay *replay = begin(arena, "steps: {tool: tap, target: '{{item}}'}", "*");
    assert_next("P\nbutton:7", "the screen has no element \"*\"");
    assert_next("P\nbutton:7;button:*", "tap {'element':2}");
    replay = begin(arena, "steps: {tool: tap, target: '{{item}}'}", "Don't");
    assert_next("P\nbutton:Don’t", "tap {'element':1}");
}

TEST(a_step_is_done_only_on_its_own_page_and_under_its_own_question)
{
    Replay *replay = begin(arena, "steps: {tool: tap, page: Inbox (3), target: OK}", "tea");
    assert_next("Inbox (12)\nlink:OK", "tap {'element':1}");
    assert_next("Trash (3)\nlink:OK", "the page is \"Trash (3)\" and not \"Inbox (3)\"");
    assert_next("Inbox (3)\ntext:Erase?\nbutton:OK",
                "the page is \"Inbox (3) [dialog: Erase?]\" and not \"Inbox (3)\"");
    replay = begin(arena, "steps: {tool: tap, page: 'P [dialog: Pay 5?]', target: OK}", "tea");
    assert_next("P\ntext:Pay 5?\nbutton:OK", "tap {'element':2}");
    assert_contains(next(arena, replay, "P\ntext:Pay 500?\nbutton:OK"), "the page is");
}

TEST(a_switch_in_the_wanted_state_is_left_alone_even_through_its_row)
{
    Replay *replay = begin(
        arena, "steps: {tool: tap, target: {role: row, label: Wi-Fi}, signs: {state: on}}", "tea");
    assert_next("P\nrow:Wi-Fi | Home;switch+on", "needless");
    assert_next("P\nrow:Wi-Fi | Off;switch+off", "tap {'element':1}");
    assert_text(replay_check(replay, arena, fake_screen(arena, "P\nrow:Wi-Fi;switch+off"), true),
                "row \"Wi-Fi\" is off");
    replay = begin(arena, "steps: {tool: tap, target: {label: Wi-Fi, state: off}}", "tea");
    assert_next("P\nswitch:Wi-Fi+on", "element \"Wi-Fi\" is not off");
}

TEST(a_search_goes_down_to_the_end_and_then_up_to_the_start)
{
    Replay *replay = begin(arena, "steps: {tool: tap, target: Far}", "tea");
    const json_t *down = check_json(arena, "{'direction': 'down'}"),
                 *up = check_json(arena, "{'direction': 'up'}");
    replay_scrolled(replay, down, true);
    assert_next("P\nlist", "scroll {'direction':'down','element':1}");
    replay_scrolled(replay, down, false);
    assert_next("P\nlist", "scroll {'direction':'up','element':1}");
    replay_scrolled(replay, up, false);
    assert_next("P\nlist", "the screen has no element \"Far\"");

    replay = begin(arena, "steps: {tool: tap, target: Far}", "tea");
    int scrolls = 0;
    for (Move move;
         (move = replay_next(replay, arena, fake_screen(arena, "P\nlist"))).kind == MOVE_SCROLL;
         scrolls++)
        replay_scrolled(replay, move.arguments, true);
    assert_int_equal(scrolls, 36);
}

TEST(signs_are_checked_with_this_runs_values)
{
    Replay *replay =
        begin(arena,
              "steps: {tool: type_text, target: {role: field}, arguments: {text: '{{item}}!'},"
              " signs: [{shows: '{{item}}'}, {hides: Error}, {changed: true}]}",
              "jam");
    assert_next("P\nfield", "type_text {'element':1,'text':'jam!'}");
    assert_null(replay_check(replay, arena, fake_screen(arena, "P\nrow:JAM | new"), true));
    assert_text(replay_check(replay, arena, fake_screen(arena, "P\nfield=jam\ntext:jams"), true),
                "the screen does not show \"jam\"");
    assert_text(replay_check(replay, arena, fake_screen(arena, "P\ntext:Error, jam"), true),
                "the screen shows \"Error\"");
    assert_text(replay_check(replay, arena, fake_screen(arena, "P\ntext:jam"), false),
                "the screen did not change");
}

TEST(an_answer_is_read_afresh)
{
    Replay *replay = begin(arena, "answer: '{{item}} | {{answer}}'", "jam");
    assert_next("P\nrow:tea | 1\nrow:jam | 7", "finish 7");
    assert_next("P\nrow:jam=8", "finish 8");
    assert_contains(next(arena, replay, "P\nrow:jam | 7\nrow:jam | 9"), "does not show one answer");
    assert_contains(next(arena, replay, "P\nrow:tea | 1"), "does not show one answer");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_target_must_be_the_only_match),
        cmocka_unit_test(a_value_is_no_pattern),
        cmocka_unit_test(a_step_is_done_only_on_its_own_page_and_under_its_own_question),
        cmocka_unit_test(a_switch_in_the_wanted_state_is_left_alone_even_through_its_row),
        cmocka_unit_test(a_search_goes_down_to_the_end_and_then_up_to_the_start),
        cmocka_unit_test(signs_are_checked_with_this_runs_values),
        cmocka_unit_test(an_answer_is_read_afresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
