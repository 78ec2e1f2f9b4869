/* A lesson, and then a goal on another day's screen. */
#include "fake_recording.h"
#include "flow/replay.h"
#include "learn/describe_target.h"
#include "skill/wording.h"

#define TODOS "Todos\nfield:New"
#define MAIL "Mail\nrow:Ana | Lunch today\nrow:Bob | Invoice"
#define DARK(state) "Display\nswitch:Dark theme+" state

static Replay *start_replay(Arena *arena, const Skill *skill, const char *goal)
{
    assert_non_null(skill);
    Replay *replay = ARENA_NEW(arena, Replay, 1);
    *replay = (Replay){skill, .values = wording_match(arena, skill->wording, goal)};
    assert_non_null(replay->values);
    return replay;
}

/* The element that the step which is due acts on; 0 if there is none. */
static json_int_t targeted_element(Arena *arena, const Replay *replay, const char *screen)
{
    Move move = replay_next(replay, arena, fake_screen(arena, screen));
    return move.kind == MOVE_STEP ? json_integer_value(json_object_get(move.arguments, "element"))
                                  : 0;
}

static Recording *one_tap(Arena *arena, const char *screen, int element)
{
    Recording *recording = start(arena, screen);
    tap(recording, element, "Next");
    return recording;
}

TEST(an_item_is_a_parameter_in_whatever_case_the_goal_has_it)
{
    Recording *recording = start(arena, MAIL);
    tap(recording, 1, "Ana\nbutton:Erase");
    tap(recording, 1, "Ana\ntext:Erase Ana?\nbutton:OK");
    tap(recording, 2, "Mail");
    Replay *replay = start_replay(arena, LEARN(.goal = "forget ana"), "forget bob");
    assert_int_equal(targeted_element(arena, replay, MAIL), 2);
    replay->next = 2;
    assert_int_equal(targeted_element(arena, replay, "Bob\ntext:Erase Bob?\nbutton:OK"), 2);
    assert_int_equal(targeted_element(arena, replay, "Bob\ntext:Erase Ana?\nbutton:OK"), 0);

    recording = one_tap(arena, "Note\nbutton:Archive;button:Share", 1);
    assert_json(part(arena, LEARN(.goal = "Please archive it"), 0, "goal"), "'Please archive it'");
}

TEST(a_result_follows_the_search_that_found_it)
{
    Recording *recording = start(arena, "Shop\nfield:Find");
    record_step(recording, "type_text", "{'element': 1, 'text': 'milk'}",
                "Shop\nfield:Find=milk\nrow:Milk");
    tap(recording, 2, "Next");
    Replay *replay = start_replay(arena, LEARN(.goal = "Buy milk"), "Buy tea");
    replay_pass(replay);
    assert_int_equal(targeted_element(arena, replay, "Shop\nfield:Find=tea\nrow:Milk\nrow:Tea"), 3);
}

TEST(a_button_belongs_to_the_item_and_not_to_its_price)
{
    Recording *recording =
        one_tap(arena, "Shop\ntext:milk;text:$2;button:Buy\ntext:tea;text:$3;button:Buy", 3);
    const char *dearer = "Shop\ntext:milk;text:$3;button:Buy\ntext:tea;text:$2;button:Buy";
    assert_int_equal(
        targeted_element(arena, start_replay(arena, LEARN(.goal = "Buy milk"), "Buy milk"), dearer),
        3);
    assert_int_equal(
        targeted_element(arena, start_replay(arena, LEARN(.goal = "Buy milk"), "Buy tea"), dearer),
        6);

    recording =
        one_tap(arena, "Shop\ntext:milk\ntext:$2\nbutton:Buy\ntext:tea\ntext:$3\nbutton:Buy", 3);
    assert_json(part(arena, LEARN(.goal = "Buy milk"), 1, "judged"), "true");
}

TEST(the_only_button_is_still_that_of_the_item_above_it)
{
    Recording *recording = one_tap(arena, "Cart\ntext:milk\nbutton:Delete", 2);
    const Replay *replay = start_replay(arena, LEARN(.goal = "Delete milk"), "Delete milk");
    assert_int_equal(targeted_element(arena, replay, "Cart\ntext:tea\nbutton:Delete"), 0);
    assert_int_equal(targeted_element(arena, replay, "Cart\ntext:milk\nbutton:Delete"), 2);
}

TEST(a_count_in_a_title_may_come_and_go_but_the_goals_own_number_may_not)
{
    Recording *recording = one_tap(arena, "Inbox\nbutton:Write", 1);
    const Replay *replay = start_replay(arena, LEARN(.goal = "Go"), "Go");
    assert_int_equal(targeted_element(arena, replay, "Inbox (3)\nbutton:Write"), 1);
    assert_int_equal(targeted_element(arena, replay, "(99+) Inbox\nbutton:Write"), 1);

    recording = one_tap(arena, "Invoice 7\nbutton:Pay", 1);
    replay = start_replay(arena, LEARN(.goal = "Settle invoice 7"), "Settle invoice 7");
    assert_int_equal(targeted_element(arena, replay, "Invoice 7\nbutton:Pay"), 1);
    assert_int_equal(targeted_element(arena, replay, "Invoice 8\nbutton:Pay"), 0);
}

TEST(an_item_from_before_is_no_sign_that_it_was_added)
{
    Recording *recording = start(arena, TODOS);
    record_step(recording, "type_text", "{'element': 1, 'text': 'milk', 'submit': true}",
                TODOS "\nrow:milk");
    Replay *replay = start_replay(arena, LEARN(.goal = "Add milk"), "Add tea");
    const Screen *refused = fake_screen(arena, TODOS "=tea\nrow:green tea");
    assert_contains(replay_check(replay, arena, refused, true), "holds \"tea\"");
    assert_null(replay_check(replay, arena, fake_screen(arena, TODOS "\nrow:tea"), true));

    recording = start(arena, TODOS ";button:Add");
    record_step(recording, "type_text", "{'element': 1, 'text': 'milk'}", TODOS "=milk;button:Add");
    tap(recording, 2, TODOS ";button:Add\nrow:milk");
    replay = start_replay(arena, LEARN(.goal = "Add milk"), "Add tea");
    replay_pass(replay);
    assert_contains(replay_check(replay, arena, refused, true), "holds \"tea\"");
    assert_null(replay_check(replay, arena, fake_screen(arena, TODOS "\nrow:tea"), true));
}

TEST(a_goal_that_toggles_does_so_from_either_state)
{
    Recording *recording = start(arena, DARK("off"));
    tap(recording, 1, DARK("on"));
    const Replay *replay =
        start_replay(arena, LEARN(.goal = "Toggle dark mode"), "Toggle dark mode");
    assert_int_equal(targeted_element(arena, replay, DARK("on")), 1);
    assert_int_equal(replay->skill->n_final_signs, 0);
    replay = start_replay(arena, LEARN(.goal = "Toggle dark mode on"), "Toggle dark mode on");
    assert_int_equal(targeted_element(arena, replay, DARK("on")), 0);
}

TEST(english_words_of_judgement_add_a_refusal)
{
    Recording *recording = one_tap(arena, MAIL, 1);
    const char *const goals[] = {"Open the newest mail", "Delete the first one", "Read every mail",
                                 "Open it if Ana wrote"};
    for (size_t i = 0; i < G_N_ELEMENTS(goals); i++)
        assert_fault(LEARN(.goal = goals[i]), FAULT_FAILED_PRECONDITION, "had to judge");
    assert_ok(LEARN(.goal = "Move Ana to the top"));
    recording = one_tap(arena, "Mail\nbutton:Mark all as read", 1);
    assert_ok(LEARN(.goal = "Mark all mail as read"));

    recording = start(arena, "Quiz\ntext:3 + 4 =;field:Sum");
    record_step(recording, "type_text", "{'element': 2, 'text': '7'}", "Quiz\nfield:Sum=7");
    assert_json(part(arena, LEARN(.goal = "Solve it"), 1, "judged"), "true");
    assert_null(part(arena, LEARN(.goal = "Wake me at 07:30"), 1, "judged"));
}

TEST(a_lesson_that_found_its_work_done_is_no_skill)
{
    Recording *recording = one_tap(arena, "Mail\nbutton:Trash", 1);
    assert_fault(LEARN(.goal = "Empty the trash", .summary = "It was already empty."),
                 FAULT_FAILED_PRECONDITION, "reached already");
    recording = start(arena, "Settings\nbutton:Display");
    tap(recording, 1, DARK("on"));
    assert_ok(LEARN(.goal = "Turn on dark mode", .summary = "It was already on."));
}

TEST(an_answer_is_not_found_by_the_data_around_it)
{
    Recording *recording = start(arena, "Home\nbutton:Post");
    tap(recording, 1, MAIL);
    assert_json(part(arena, LEARN(.goal = "Who wrote to me?", .answer = "Ana"), 0, "answer"),
                "'model'");
    assert_json(part(arena, LEARN(.goal = "What did Bob send?", .answer = "Invoice"), 0, "answer"),
                "'Bob | {{answer}}'");
    record_step(recording, "wait", "{}", "Mail\ntext:3 mails sent\ntext:3 mails unread");
    assert_json(part(arena, LEARN(.goal = "How many mails are new?", .answer = "3"), 0, "answer"),
                "'model'");
}

static const char *tools_of(Arena *arena, const Skill *skill)
{
    assert_non_null(skill);
    GString *tools = arena_string(arena);
    for (size_t i = 0; i < skill->n_steps; i++)
        g_string_append_printf(tools, "%s%s", i ? " " : "", skill->steps[i]->tool_name);
    return tools->str;
}

TEST(a_step_that_works_late_or_unseen_is_kept_without_a_verdict)
{
    Recording *recording = start(arena, "Files\nbutton:Sync");
    tap(recording, 1, NULL);
    record_step(recording, "wait", "{}", NULL);
    record_step(recording, "wait", "{}", "Files\ntext:Synced\nbutton:Copy");
    tap(recording, 2, NULL);
    assert_text(tools_of(arena, LEARN(.goal = "Go")), "tap wait tap");
}

TEST(a_mistake_that_the_model_took_back_is_not_repeated)
{
    Recording *recording = start(arena, TODOS);
    record_step(recording, "type_text", "{'element': 1, 'text': 'mlik', 'submit': true}",
                TODOS "\nrow:mlik;button:Delete")
        ->is_unmet = true;
    tap(recording, 3, TODOS);
    record_step(recording, "type_text", "{'element': 1, 'text': 'mil'}", TODOS "=mil");
    record_step(recording, "type_text", "{'element': 1, 'text': 'milk'}", TODOS "=milk");
    record_step(recording, "press_key", "{'key': 'enter'}", TODOS "\nrow:milk");
    assert_text(tools_of(arena, LEARN(.goal = "Add milk")), "type_text press_key");
}

TEST(an_item_that_is_missing_is_told_from_a_button_that_is)
{
    Recording *recording = one_tap(arena, "P\nrow:milk;button:Delete", 2);
    const Skill *skill = LEARN(.goal = "Delete milk");
    const Screen *screen = fake_screen(arena, "P\nrow:tea;button:Remove");
    assert_text(replay_next(start_replay(arena, skill, "Delete milk"), arena, screen).missing_value,
                "milk");
    assert_null(replay_next(start_replay(arena, skill, "Delete tea"), arena, screen).missing_value);

    recording = start(arena, TODOS);
    record_step(recording, "type_text", "{'element': 1, 'text': 'tea'}",
                TODOS "\ncheckbox:tea+off");
    tap(recording, 2, TODOS "\ncheckbox:tea+on");
    assert_json(part(arena, LEARN(.goal = "Tick tea", .fixed_value = "tea"), 0, "goal"),
                "'Tick tea'");
}

#define USER_LINE "\ntext:User;field:User+guessed"
#define CODE_LINE "\ntext:Code;field:Code+guessed"

TEST(a_field_with_no_name_of_its_own_is_found_by_its_caption)
{
    Recording *recording = start(arena, "Form" USER_LINE CODE_LINE);
    record_step(recording, "type_text", "{'element': 2, 'text': 'ana'}",
                "Form\ntext:User;field:User=ana+guessed" CODE_LINE);
    const Replay *replay = start_replay(arena, LEARN(.goal = "Enter ana"), "Enter bob");
    assert_int_equal(targeted_element(arena, replay, "Form" CODE_LINE USER_LINE), 4);
    assert_int_equal(targeted_element(arena, replay, "Form\nfield:User+guessed" CODE_LINE), 0);
}

TEST(a_backdrop_that_is_named_by_a_guess_is_no_part_of_a_target)
{
    Screen *dialog = (Screen *)fake_screen(arena, "Note\nbutton:sc alert+guessed\nbutton:Save");
    ((ScreenElement *)dialog->elements)[0].rect = (Rect){0, 0, 1000, 1000};
    const LearnContext context = {arena, "Keep the note", json_doc_adopt(arena, json_object()),
                                  arena_list(arena)};
    const Pb__Target *target = describe_target(&context, dialog, &dialog->elements[1]).target;
    assert_string_equal(target->label, "Save");
    assert_null(target->beside);
}

#define HAT_LINE "\ncheckbox:Hat+on;button:handle+guessed"
#define MAP_LINE "\ncheckbox:Map+off;button:handle+guessed"

TEST(the_state_of_a_drop_target_is_not_checked)
{
    Recording *recording = start(arena, "Bag" MAP_LINE HAT_LINE);
    record_step(recording, "drag", "{'element': 4, 'to_element': 2}", "Bag" HAT_LINE MAP_LINE);
    const Skill *skill = LEARN(.goal = "Move \"Hat\" above the map");
    assert_non_null(skill->steps[0]->to_target);
    assert_int_equal(skill->n_final_signs, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_item_is_a_parameter_in_whatever_case_the_goal_has_it),
        cmocka_unit_test(a_result_follows_the_search_that_found_it),
        cmocka_unit_test(a_button_belongs_to_the_item_and_not_to_its_price),
        cmocka_unit_test(the_only_button_is_still_that_of_the_item_above_it),
        cmocka_unit_test(a_count_in_a_title_may_come_and_go_but_the_goals_own_number_may_not),
        cmocka_unit_test(an_item_from_before_is_no_sign_that_it_was_added),
        cmocka_unit_test(a_goal_that_toggles_does_so_from_either_state),
        cmocka_unit_test(english_words_of_judgement_add_a_refusal),
        cmocka_unit_test(a_lesson_that_found_its_work_done_is_no_skill),
        cmocka_unit_test(an_answer_is_not_found_by_the_data_around_it),
        cmocka_unit_test(a_step_that_works_late_or_unseen_is_kept_without_a_verdict),
        cmocka_unit_test(a_mistake_that_the_model_took_back_is_not_repeated),
        cmocka_unit_test(an_item_that_is_missing_is_told_from_a_button_that_is),
        cmocka_unit_test(a_field_with_no_name_of_its_own_is_found_by_its_caption),
        cmocka_unit_test(a_backdrop_that_is_named_by_a_guess_is_no_part_of_a_target),
        cmocka_unit_test(the_state_of_a_drop_target_is_not_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
