/* A replay is right, or it leaves the step to the model. */
#include "fake_recording.h"
#include "flow/rejoin_after_model.h"
#include "flow/skill_file.h"
#include "flow/value_use.h"
#include "goal_languages.h"
#include "learn/repair.h"
#include "skill/wording.h"

#define MAIL "Mail\nrow:Ana | Lunch\nrow:Bob | Invoice"

static Replay *start_replay(Arena *arena, const Skill *skill, const char *goal)
{
    assert_non_null(skill);
    /* Through its file, so that the file is known to hold all that keeps it safe. */
    skill = skill_file_parse(arena, skill_file_write(arena, skill), NULL);
    assert_non_null(skill);
    Replay *replay = ARENA_NEW(arena, Replay, 1);
    *replay = (Replay){skill, .values = wording_match(arena, skill->wording, goal)};
    assert_non_null(replay->values);
    return replay;
}

static const Skill *skill_of(Arena *arena, const char *goal, const char *steps)
{
    return skill_file_parse(arena, arena_printf(arena, "{goal: %s, steps: %s}", goal, steps), NULL);
}

/* The call that the replay would make, or "ask", or "stop". A read is done, and gives "read". */
static const char *next(Arena *arena, Replay *replay, const char *screen)
{
    const Move move = replay_next(replay, arena, fake_screen(arena, screen));
    if (move.kind == MOVE_ASK)
        return "ask";
    if (move.kind == MOVE_MISMATCH)
        return "stop";
    if (move.kind == MOVE_READ) {
        replay->values = move.values;
        replay_pass(replay);
        return "read";
    }
    char *call = arena_printf(arena, "%s %s", move.tool, json_doc_dump(arena, move.arguments));
    return g_strdelimit(call, "\"", '\'');
}

#define assert_next(screen, expected) assert_text(next(arena, replay, screen), expected)

static Recording *one_tap(Arena *arena, const char *screen, int element)
{
    Recording *recording = start(arena, screen);
    tap(recording, element, "Next");
    return recording;
}

#define PAGES(first, second)                                                                \
    "Pages\nlink:Annual report;text:" first ";button:Delete\nlink:Spring sale;text:" second \
    ";button:Delete"

TEST(a_step_follows_the_name_in_the_goal_and_not_the_status_in_any_language)
{
    const char *const goals[] = {"Delete the page \"%s\"", "Lösche die Seite „%s“",
                                 "Elimina la página «%s»", "删除页面「%s」", "Delete the page %s"};
    for (size_t i = 0; i < G_N_ELEMENTS(goals); i++) {
        g_auto(GStrv) sides = g_strsplit(goals[i], "%s", 2);
        const char *taught = arena_printf(arena, "%sSpring sale%s", sides[0], sides[1]);
        Recording *recording = one_tap(arena, PAGES("live", "draft"), 6);
        const Skill *skill = LEARN(.goal = taught);
        Replay *replay = start_replay(arena, skill, taught);
        assert_next(PAGES("draft", "live"), "tap {'element':6}");
        assert_next("Pages\nlink:Annual report;text:draft;button:Delete", "stop");
        assert_next("Pages\nlink:Annual report;button:Delete\nlink:Spring sale;text:locked",
                    "stop");
        assert_next("Pages\nlink:Spring sale 2;text:draft;button:Delete", "stop");
        replay = start_replay(arena, skill,
                              arena_printf(arena, "%sAnnual report%s", sides[0], sides[1]));
        assert_next(PAGES("draft", "live"), "tap {'element':3}");
    }
}

TEST(a_button_that_holds_a_record_is_known_by_its_name_and_not_by_its_details)
{
    const char *trips =
        "Trips\nbutton:Oslo | 2028-03-01 | Economy\nbutton:Rome | 2028-04-02 | First";
    Recording *recording = one_tap(arena, trips, 1);
    Replay *replay = start_replay(arena, LEARN(.goal = translated("Open \"Oslo\"")),
                                  translated("Open \"Rome\""));
    assert_next(trips, "tap {'element':2}");
    assert_next("Trips\nbutton:Rome North | 2028-04-02 | First", "stop");

    recording = one_tap(arena, "Bill\nbutton:Pay | €40", 1);
    replay =
        start_replay(arena, LEARN(.goal = translated("Pay the bill")), translated("Pay the bill"));
    assert_next("Bill\nbutton:Pay | €400", "stop");

    const Skill *released =
        skill_of(arena, translated("Go"), "{tool: tap, target: Rome 2028-04-02 First}");
    replay = start_replay(arena, released, translated("Go"));
    assert_next(trips, "tap {'element':2}");
}

TEST(a_confirmation_must_repeat_the_name)
{
    Recording *recording = start(arena, PAGES("live", "draft"));
    tap(recording, 6, "Sure?\nheading:Spring sale will be gone\nbutton:Proceed");
    tap(recording, 2, "Pages");
    const Replay *replay = start_replay(arena, LEARN(.goal = translated("Delete \"Spring sale\"")),
                                        translated("Delete \"Fair\""));
    assert_null(
        replay_check(replay, arena, fake_screen(arena, "Sure?\nheading:Fair will be gone"), true));
    assert_non_null(
        replay_check(replay, arena, fake_screen(arena, "Sure?\nheading:Choir will be gone"), true));
}

TEST(a_quoted_value_that_no_step_uses_means_no_skill)
{
    Recording *recording = one_tap(arena, MAIL, 1);
    assert_fault(LEARN(.goal = translated("Open the mail about \"food\"")),
                 FAULT_FAILED_PRECONDITION, "none of its steps uses or checks \"food\"");
    const Skill *released = skill_of(arena, translated("Delete \"Spring sale\""),
                                     "{tool: tap, target: {label: Delete, beside: draft}}");
    assert_text(flow_find_unused_quote(arena, released), "Spring sale");
}

TEST(a_pick_that_the_goal_does_not_name_is_in_doubt_once_the_items_change_in_any_language)
{
    const char *const goals[] = {"Open the one on top", "Öffne die neueste Nachricht",
                                 "Abre el mensaje más reciente", "打开最新的消息"};
    for (size_t i = 0; i < G_N_ELEMENTS(goals); i++) {
        Recording *recording = one_tap(arena, MAIL, 1);
        Replay *replay = start_replay(arena, LEARN(.goal = goals[i]), goals[i]);
        assert_next(MAIL, "tap {'element':1}");
        assert_next("Mail\nrow:Cy | Hello\nrow:Ana | Lunch\nrow:Bob | Invoice", "ask");
        assert_next("Mail\nrow:Bob | Invoice\nrow:Ana | Lunch", "ask");

        recording = one_tap(arena, "Mail\nbutton:Nachricht von Ana", 1);
        replay = start_replay(arena, LEARN(.goal = goals[i]), goals[i]);
        assert_next("Mail\nbutton:Nachricht von Cy\nbutton:Nachricht von Ana", "ask");
    }
}

TEST(naming_the_button_or_the_list_does_not_name_the_row)
{
    const char *goal = translated("Delete the one in Shop that costs least");
    Recording *recording = one_tap(
        arena, "P\nheading:Shop\ntext:milk;text:$2;button:Delete\ntext:tea;text:$3;button:Delete",
        4);
    Replay *replay = start_replay(arena, LEARN(.goal = goal), goal);
    const char *swapped =
        "P\nheading:Shop\ntext:milk;text:$4;button:Delete\ntext:tea;text:$2;button:Delete";
    assert_lacks(next(arena, replay, swapped), "tap");
}

TEST(what_the_model_judged_is_asked_again_and_the_steps_after_it_are_for_any_item)
{
    Recording *recording = start(arena, MAIL);
    RecordedStep *pick = tap(recording, 1, "From Ana\nbutton:Archive");
    pick->is_judged = true;
    pick->purpose = "Open the mail from Ana";
    tap(recording, 1, "Mail");
    Replay *replay = start_replay(arena, LEARN(.goal = translated("Archive the newest")),
                                  translated("Archive the newest"));
    assert_next(MAIL, "ask");
    assert_text(replay->skill->steps[0]->purpose, "Open the mail from …");

    ModelAction action = {"scroll", check_json(arena, "{'direction': 'up'}"),
                          fake_screen(arena, MAIL), fake_screen(arena, "From Bob\nbutton:Archive"),
                          false};
    assert_int_equal(hand_back_judge(replay, OBSTACLE_JUDGED, &action), HAND_BACK_NOT_YET);
    action.tool = "long_press";
    action.arguments = check_json(arena, "{'element': 2}");
    assert_int_equal(hand_back_judge(replay, OBSTACLE_JUDGED, &action), HAND_BACK_NEVER);
    action.tool = "tap";
    assert_int_equal(hand_back_judge(replay, OBSTACLE_JUDGED, &action), HAND_BACK_NEXT_STEP);
    replay_pass(replay);
    assert_next("From Bob\nbutton:Archive", "tap {'element':1}");
    assert_next("From Bob\ntext:Erase all?\nbutton:Archive;button:Cancel", "stop");
}

TEST(a_step_that_cannot_be_replayed_is_judged_and_never_dropped)
{
    Recording *recording = start(arena, "Draw\ncanvas\nbutton:Submit");
    record_step(recording, "tap_point", "{'x': 1, 'y': 1}", NULL);
    tap(recording, 2, "Done");
    Replay *replay = start_replay(arena, LEARN(.goal = translated("Hit the dot and Submit")),
                                  translated("Hit the dot and Submit"));
    assert_int_equal(replay->skill->n_steps, 2);
    assert_next("Draw\ncanvas\nbutton:Submit", "ask");

    const char *const screens[] = {"Quiz\nbutton:4;button:5;button:6", "Pad\nbutton:Go;button:Go",
                                   "Form\nfield:Name+guessed\nfield:City+guessed"};
    for (size_t i = 0; i < G_N_ELEMENTS(screens); i++) {
        recording = one_tap(arena, screens[i], 2);
        replay = start_replay(arena, LEARN(.goal = translated("Press the number of sides")),
                              translated("Press the number of sides"));
        assert_next(screens[i], "ask");
    }

    recording = start(arena, "Quiz\ntext:3 + 4;field:Sum");
    record_step(recording, "type_text", "{'element': 2, 'text': '7'}", "Quiz\nfield:Sum=7");
    replay = start_replay(arena, LEARN(.goal = translated("Solve it")), translated("Solve it"));
    assert_next("Quiz\ntext:3 + 5;field:Sum", "ask");
}

TEST(a_target_does_not_rest_on_a_generated_number_or_a_date)
{
    Recording *recording = one_tap(arena,
                                   "Invoices\nrow:INV-1000 | Acme | Draft;checkbox:Select "
                                   "Acme\nrow:INV-1001 | Hooli | Draft;checkbox:Select Hooli",
                                   2);
    Replay *replay =
        start_replay(arena, LEARN(.goal = translated("Tick Acme")), translated("Tick Hooli"));
    assert_next("Invoices\nrow:INV-2000 | Acme | Paid;checkbox:Select Acme\nrow:INV-2001 | Hooli | "
                "Paid;checkbox:Select Hooli",
                "tap {'element':4}");

    recording = one_tap(arena, "Trip\nbutton:Mar 10, 2027#day", 1);
    replay = start_replay(arena, LEARN(.goal = translated("Open the picker")),
                          translated("Open the picker"));
    assert_next("Trip\nbutton:Apr 1, 2027#day", "tap {'element':1}");
    recording = one_tap(arena, "Mail\nbutton:Drafts (3)", 1);
    replay = start_replay(arena, LEARN(.goal = translated("Go")), translated("Go"));
    assert_next("Mail\nbutton:Drafts (12)", "tap {'element':1}");
}

TEST(a_value_that_was_read_is_read_again)
{
    Recording *recording = start(arena, "Trip\ntext:Booking code BK17\nbutton:Check in");
    record_step(recording, "remember", "{}", NULL)->note = "It is BK17";
    tap(recording, 2, "Desk\nfield:Code");
    record_step(recording, "type_text", "{'element': 1, 'text': 'BK17'}", "Desk\nfield:Code=BK17");
    Replay *replay =
        start_replay(arena, LEARN(.goal = translated("Check in")), translated("Check in"));
    assert_lacks(skill_file_write(arena, replay->skill), "BK17");
    assert_next("Trip\ntext:Booking code A1\ntext:Booking code B2", "stop");
    assert_next("Trip\ntext:Booking code {{secret:PIN}}", "stop");
    assert_next("Trip\ntext:Booking code XY99\nbutton:Check in", "read");
    replay_pass(replay);
    assert_next("Desk\nfield:Code", "type_text {'element':1,'text':'XY99'}");
    assert_contains(replay_check(replay, arena, fake_screen(arena, "Desk\nfield:Code=BK17"), true),
                    "XY99");
}

TEST(taps_that_count_up_must_end_at_the_goals_number)
{
    Recording *recording = start(arena, "P\nfield:Guests=2\nbutton:More");
    tap(recording, 2, "P\nfield:Guests=3\nbutton:More");
    tap(recording, 2, "P\nfield:Guests=4\nbutton:More");
    Replay *replay =
        start_replay(arena, LEARN(.goal = translated("Make it 4")), translated("Make it 4"));
    replay_pass(replay);
    assert_contains(replay_check(replay, arena, fake_screen(arena, "P\nfield:Guests=3"), true),
                    "not \"4\"");
}

TEST(a_replay_searches_the_list_that_held_the_target_along_its_axis)
{
    Recording *recording = start(arena, "P\nlist\n text:Intro\nlist\n button:Jan");
    record_step(recording, "scroll", "{'direction': 'right', 'element': 3}",
                "P\nlist\n text:Intro\nlist\n button:Jul");
    tap(recording, 4, "Next");
    Replay *replay =
        start_replay(arena, LEARN(.goal = translated("Pick \"Jul\"")), translated("Pick \"Sep\""));
    assert_next("P\nlist\n text:Intro\nlist\n button:Jan",
                "scroll {'direction':'right','element':3}");
}

TEST(parameters_are_named_after_variables_or_fields_whatever_their_values_hold)
{
    Recording *recording = start(arena, "P\nfield:Name\nfield:E-mail address:");
    record_step(recording, "type_text", "{'element': 1, 'text': 'The \\u0022Big\\u0022 Co'}", NULL);
    record_step(recording, "type_text", "{'element': 2, 'text': 'a@b.c'}", NULL);
    const json_t *variables = check_json(arena, "{'customer': 'The \\u0022Big\\u0022 Co'}");
    const Skill *skill = LEARN(.goal = "Add \"The \"Big\" Co\" at a@b.c", .variables = variables);
    assert_ok(skill);
    assert_text(skill->wording, "Add \"{{customer}}\" at {{e_mail_address}}");
}

static HandBack hand_back_after(Arena *arena, const char *signs, const char *before,
                                const char *after)
{
    const char *text = arena_printf(arena,
                                    "{goal: Go, steps: [{tool: tap, target: {role: button, label: "
                                    "Old}, signs: %s}, {tool: tap, target: Save}]}",
                                    signs);
    const Replay replay = {.skill = skill_file_parse(arena, text, NULL)};
    const ModelAction action = {"tap", check_json(arena, "{'element': 1}"),
                                fake_screen(arena, before), fake_screen(arena, after), false};
    return hand_back_judge(&replay, OBSTACLE_NO_TARGET, &action);
}

TEST(a_skill_goes_on_after_the_model_only_if_the_screen_shows_that_the_step_was_done)
{
    const char *banner = "P\nbutton:Got cookies\nbutton:Save";
    assert_int_equal(hand_back_after(arena, "{shows: Added}", banner, "P\ntext:Added"),
                     HAND_BACK_NEXT_STEP);
    assert_int_equal(hand_back_after(arena, "{changed: true}", "P\nbutton:New", "P\nbutton:Save"),
                     HAND_BACK_NEXT_STEP);
    assert_int_equal(hand_back_after(arena, "{shows: Added}", banner, "P\nbutton:Save"),
                     HAND_BACK_UNPROVEN);
    assert_int_equal(hand_back_after(arena, "{changed: true}", banner, "P\nbutton:Save"),
                     HAND_BACK_UNPROVEN);
    assert_int_equal(
        hand_back_after(arena, "{changed: true}", "P\nbutton:More", "P\nbutton:Old\nbutton:Save"),
        HAND_BACK_NEVER);
}

TEST(a_repair_may_change_the_route_but_not_the_outcome)
{
    const Skill *skill =
        skill_of(arena, translated("Go"), "{tool: tap, target: Save, signs: {shows: Total 40}}");
    Recording *recording = start(arena, "P\nbutton:Store");
    tap(recording, 1, "P\ntext:Total 0");
    assert_fault(repair_check_outcome(skill, NULL, 0, recording, error), FAULT_FAILED_PRECONDITION,
                 "does not show \"Total 40\"");
    recording = start(arena, "P\nbutton:Store");
    tap(recording, 1, "P\ntext:Total 40");
    assert_ok(repair_check_outcome(skill, NULL, 0, recording, error));
}

TEST(a_skill_that_would_fail_on_the_screens_that_taught_it_is_not_kept)
{
    Recording *recording = start(arena, "P\nbutton:Go+disabled");
    tap(recording, 1, "Next");
    assert_fault(LEARN(.goal = translated("Leave")), FAULT_FAILED_PRECONDITION,
                 "the screen that taught it");

    const char *twins = "P\ntext:Work\ntext:Reminder\ntext:Other\ntext:Family\ntext:Reminder";
    recording = one_tap(arena, twins, 2);
    const char *goal = translated("Swipe \"Reminder\" under Work");
    Replay *replay = start_replay(arena, LEARN(.goal = goal), goal);
    assert_next(twins, "tap {'element':2}");
}

TEST(a_tap_that_only_sorts_the_list_is_not_the_judged_step)
{
    const char *list = "Mail\nlink:Datum\nlink:Ana";
    Recording *recording = start(arena, list);
    tap(recording, 2, "Message")->is_judged = true;
    const Replay *replay =
        start_replay(arena, LEARN(.goal = translated("The newest")), translated("The newest"));
    ModelAction action = {"tap", check_json(arena, "{'element': 1}"), fake_screen(arena, list),
                          fake_screen(arena, "Mail\nlink:Datum\nlink:Bob"), false};
    assert_int_equal(hand_back_judge(replay, OBSTACLE_JUDGED, &action), HAND_BACK_UNPROVEN);
    action.after = fake_screen(arena, "Message");
    assert_int_equal(hand_back_judge(replay, OBSTACLE_JUDGED, &action), HAND_BACK_NEXT_STEP);
}

TEST(another_switch_does_not_stand_in_for_the_one_that_the_goal_names)
{
    const Replay replay = {.skill = skill_of(arena, translated("Turn on Bluetooth"),
                                             "{tool: tap, target: Bluetooth, signs: {state: on}}")};
    const ModelAction action = {"tap", check_json(arena, "{'element': 1}"),
                                fake_screen(arena, "P\nswitch:Radios+off"),
                                fake_screen(arena, "P\nswitch:Radios+on"), false};
    assert_int_equal(hand_back_judge(&replay, OBSTACLE_NO_TARGET, &action), HAND_BACK_NEVER);
}

TEST(every_name_that_the_goal_gives_a_record_counts)
{
    const char *goal = translated("Refund invoice 42 of \"Acme\"");
    Recording *recording =
        one_tap(arena, "P\nrow:Acme | 42;button:Refund\nrow:Bolt | 43;button:Refund", 2);
    Replay *replay = start_replay(arena, LEARN(.goal = goal), goal);
    assert_next("P\nrow:Acme | 77;button:Refund", "stop");

    const Skill *skill =
        skill_of(arena, translated("Delete INV1042"), "{tool: tap, page: INV1042, target: Delete}");
    replay = start_replay(arena, skill, translated("Delete INV1042"));
    assert_next("INV1077\nbutton:Delete", "stop");

    skill = skill_of(arena, translated("Go"), "{tool: tap, target: {label: Delete, within: Carl}}");
    replay = start_replay(arena, skill, translated("Go"));
    assert_next("P\nheading:Bob;text:Carl;button:Delete\nheading:Al;text:Jo;button:Delete", "stop");
}

TEST(a_text_made_from_a_parameter_is_judged_and_a_secret_from_a_page_is_refused)
{
    Recording *recording = start(arena, "P\nfield:Title\nfield:Slug");
    record_step(recording, "type_text", "{'element': 1, 'text': 'Spring sale'}", NULL);
    record_step(recording, "type_text", "{'element': 2, 'text': 'spring-sale'}", NULL);
    assert_json(part(arena, LEARN(.goal = translated("Create \"Spring sale\"")), 2, "judged"),
                "true");

    recording = start(arena, "P\nfield:Code");
    record_step(recording, "type_text", "{'element': 1, 'text': '{{secret:BANK}}'}", NULL);
    assert_fault(LEARN(.goal = translated("Copy the code")), FAULT_FAILED_PRECONDITION, "secret");
}

TEST(a_button_whose_reply_was_closed_is_no_detour)
{
    const char *home = "P\nbutton:Send reminder\nlink:Log";
    Recording *recording = start(arena, home);
    tap(recording, 1, "P\ndialog:Sent\nbutton:Close");
    tap(recording, 2, home);
    tap(recording, 2, "Log");
    const Skill *skill = LEARN(.goal = translated("Remind Anna, then open the log"));
    assert_ok(skill);
    assert_int_equal(skill->n_steps, 3);
}

TEST(a_filtered_result_is_no_forms_button)
{
    Recording *recording = start(arena, "P\nfield:Filter\nbutton:Rechnung Mai\nbutton:Brief");
    record_step(recording, "type_text", "{'element': 1, 'text': 'Rech'}",
                "P\nfield:Filter=Rech\nbutton:Rechnung Mai");
    tap(recording, 2, "Next");
    Replay *replay =
        start_replay(arena, LEARN(.goal = translated("Search for Rech, and open the one on top")),
                     translated("Search for Rech, and open the one on top"));
    replay_pass(replay);
    assert_next("P\nfield:Filter=Rech\nbutton:Rechnung Juni\nbutton:Rechnung Mai", "ask");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_follows_the_name_in_the_goal_and_not_the_status_in_any_language),
        cmocka_unit_test(a_button_that_holds_a_record_is_known_by_its_name_and_not_by_its_details),
        cmocka_unit_test(a_confirmation_must_repeat_the_name),
        cmocka_unit_test(a_quoted_value_that_no_step_uses_means_no_skill),
        cmocka_unit_test(
            a_pick_that_the_goal_does_not_name_is_in_doubt_once_the_items_change_in_any_language),
        cmocka_unit_test(naming_the_button_or_the_list_does_not_name_the_row),
        cmocka_unit_test(
            what_the_model_judged_is_asked_again_and_the_steps_after_it_are_for_any_item),
        cmocka_unit_test(a_step_that_cannot_be_replayed_is_judged_and_never_dropped),
        cmocka_unit_test(a_target_does_not_rest_on_a_generated_number_or_a_date),
        cmocka_unit_test(a_value_that_was_read_is_read_again),
        cmocka_unit_test(taps_that_count_up_must_end_at_the_goals_number),
        cmocka_unit_test(a_replay_searches_the_list_that_held_the_target_along_its_axis),
        cmocka_unit_test(parameters_are_named_after_variables_or_fields_whatever_their_values_hold),
        cmocka_unit_test(
            a_skill_goes_on_after_the_model_only_if_the_screen_shows_that_the_step_was_done),
        cmocka_unit_test(a_repair_may_change_the_route_but_not_the_outcome),
        cmocka_unit_test(a_skill_that_would_fail_on_the_screens_that_taught_it_is_not_kept),
        cmocka_unit_test(a_tap_that_only_sorts_the_list_is_not_the_judged_step),
        cmocka_unit_test(another_switch_does_not_stand_in_for_the_one_that_the_goal_names),
        cmocka_unit_test(every_name_that_the_goal_gives_a_record_counts),
        cmocka_unit_test(
            a_text_made_from_a_parameter_is_judged_and_a_secret_from_a_page_is_refused),
        cmocka_unit_test(a_button_whose_reply_was_closed_is_no_detour),
        cmocka_unit_test(a_filtered_result_is_no_forms_button),
    };
    int failures = 0;
    for (Language language = ENGLISH; language < LANGUAGE_COUNT; language++)
        failures += cmocka_run_group_tests_name(choose_language(language), tests, NULL, NULL);
    return failures;
}
