/* Actions that --confirm holds, with a scripted person. */
#include "flow/skill_file.h"
#include "message/message.h"
#include "runner/client_task.h"
#include "task_fixture.h"

#define GIVE_UP "finish {'success': false, 'summary': 'Not allowed'}"

typedef struct {
    Approver base;
    TaskFixture *task;
    Pb__Ruling ruling; /* 0 never answers */
    const char *note;
    gint64 delay_ms;
    const char *next_source; /* what the phone shows by the time of the answer; may be NULL */

    guint asked;
    const Pb__ApprovalRequest *request; /* the last */
    const char *actions_then;
    bool was_journalled;
} Person;

static const WorldEvent *step_of(const World *world, guint step)
{
    assert_true(step <= world->events->len);
    return world->events->pdata[step - 1];
}

static World *journalled(const TaskFixture *task, const char *task_id)
{
    return recorder_load_world(task->arena, task->context.resources.recorder.journal, task_id,
                               NULL);
}

static Pb__ApprovalAnswer *ask(Approver *approver, Arena *arena, const Pb__ApprovalRequest *request,
                               Deadline deadline, GError **error)
{
    Person *person = (Person *)approver;
    TaskFixture *task = person->task;
    person->asked++;
    person->request = message_copy(task->arena, &request->base);
    person->actions_then = memory_driver_actions(task->phone);
    person->was_journalled = world_last_event(journalled(task, request->task_id))->approval_request;
    if (person->next_source)
        task->phone->source = person->next_source;
    if (!deadline_sleep(deadline, person->ruling ? person->delay_ms : G_MAXINT, error))
        return NULL;
    Pb__ApprovalAnswer *answer = message_new(arena, &pb__approval_answer__descriptor);
    answer->ruling = person->ruling;
    answer->answered_by = "tester";
    answer->note = person->note;
    return answer;
}

static Person *confirm(TaskFixture *task, const char *list, Pb__Ruling ruling)
{
    Person *person = ARENA_NEW(task->arena, Person, 1);
    *person = (Person){.base.ask = ask, .task = task, .ruling = ruling};
    task->context.resources.approver = &person->base;
    task->spec.confirm = list;
    task->spec.confirm_seconds = 60;
    return person;
}

static TaskFixture *on_screen(Arena *arena, const char *source)
{
    TaskFixture *task = task_fixture_new(arena);
    task->phone->source = source;
    g_ptr_array_set_size(task->phone->next_sources, 0);
    return task;
}

TEST(an_action_waits_between_the_journal_and_the_device)
{
    TaskFixture *task = task_fixture_new(arena);
    const Person *person = confirm(task, "Send*", RULING(APPROVED));
    SCRIPT(task, TAP(2), TAP(2), FINISH);
    assert_ok(task_fixture_run(task, error));
    assert_int_equal(person->asked, 1);
    assert_true(person->was_journalled);
    assert_text(person->actions_then, "tap Next");
    assert_text(memory_driver_actions(task->phone), "tap Next; tap Send");

    const Pb__ApprovalRequest *request = person->request;
    assert_text(request->action, "tap on button \"Send\"");
    assert_text(request->reason, "button \"Send\" matches \"Send*\"");
    assert_text(request->expected_outcome, "The next page shows");
    assert_contains(request->screen, "Review");
    assert_int_equal(request->target->y, 100);
    assert_text(step_of(journalled(task, "task"), 2)->approval_answer->answered_by, "tester");
}

TEST(a_refusal_goes_to_the_model_and_teaches_no_skill)
{
    TaskFixture *task = task_fixture_new(arena);
    confirm(task, "Send", RULING(REFUSED))->note = "Use the other card";
    SCRIPT(task, TAP(2), TAP(2), FINISH);
    assert_ok(task_fixture_run(task, error));
    assert_text(memory_driver_actions(task->phone), "tap Next");
    assert_contains(task->prompts->pdata[2],
                    "a person refused it, with the note: Use the other card");
    assert_int_equal(task->saved_skills->len, 0);
}

TEST(silence_is_a_refusal_and_so_is_having_nobody_to_ask)
{
    TaskFixture *task = task_fixture_new(arena);
    confirm(task, "Next", 0);
    task->spec.confirm_seconds = 1;
    SCRIPT(task, TAP(2), GIVE_UP);
    assert_ok(task_fixture_run(task, error));
    assert_text(memory_driver_actions(task->phone), "");
    assert_int_equal(step_of(task->world, 1)->approval_answer->ruling, RULING(TIMED_OUT));

    task = task_fixture_new(arena);
    task->spec.confirm = "Next";
    SCRIPT(task, TAP(2), GIVE_UP);
    assert_ok(task_fixture_run(task, error));
    assert_text(memory_driver_actions(task->phone), "");
    assert_int_equal(step_of(task->world, 1)->approval_answer->ruling, RULING(WITHDRAWN));
}

TEST(an_approval_is_for_one_action)
{
    TaskFixture *task = on_screen(arena, memory_screen(arena, "Cart", "Pay", NULL));
    const Person *person = confirm(task, "Pay", RULING(APPROVED));
    SCRIPT(task, TAP(2), TAP(2), FINISH);
    assert_ok(task_fixture_run(task, error));
    assert_int_equal(person->asked, 2);
}

/* What reaches the phone if its title changes during the wait. */
static const char *after_change(Arena *arena, const char *before, const char *after)
{
    TaskFixture *task = on_screen(arena, memory_screen(arena, before, "Pay", NULL));
    Person *person = confirm(task, "Pay", RULING(APPROVED));
    person->next_source = memory_screen(arena, after, "Pay", NULL);
    SCRIPT(task, TAP(2), GIVE_UP);
    assert_true(task_fixture_run(task, NULL));
    assert_int_equal(person->asked, 1);
    return memory_driver_actions(task->phone);
}

TEST(an_approval_is_for_the_screen_that_the_person_saw)
{
    assert_text(after_change(arena, "Total: 12 €", "Total: 120 €"), "");
    assert_text(after_change(arena, "To Ana", "To Bob"), "");
    assert_text(after_change(arena, "3 tickets", "2 tickets"), "");
    assert_text(after_change(arena, "Pickup at 14:30", "Pickup at 16:30"), "");
    assert_text(after_change(arena, "Offer ends in 30 s", "Offer ends in 29 s"), "tap Pay");
}

#define NODE(kind, text, top, more)                                 \
    "<android.widget." kind " package='" MEMORY_APP "' text='" text \
    "' enabled='true' bounds='[0," #top "00][1000," #top "90]' " more "/>"
#define BUTTON(text, top) NODE("Button", text, top, "clickable='true'")
#define FIELD(text) NODE("EditText", text, 1, "clickable='true' focused='true' hint='Amount'")

/* The picture is 100 pixels wide, and the screen 1,000. */
static bool is_held(Arena *arena, const char *list, const char *tool, const char *arguments)
{
    TaskFixture *task =
        on_screen(arena, memory_screen_of(arena, FIELD("5") BUTTON("Pay", 5) BUTTON("Help", 9)));
    const Person *person = confirm(task, list, RULING(REFUSED));
    task->context.defaults = task->spec;
    ClientTask *client = client_task_start(&task->context, "Try it", NULL);
    assert_non_null(
        client_task_step(client, (ClientCall){tool, check_json(arena, arguments), 100}, NULL));
    client_task_close(client, "It was tried");
    assert_int_equal(task->phone->actions->len == 0, person->asked == 1);
    return person->asked == 1;
}

TEST(another_way_to_do_the_same_is_held_too)
{
    const struct {
        bool is_held;
        const char *list, *tool, *arguments;
    } cases[] = {
        {true, "Pay", "double_tap", "{'element': 2}"},
        {true, "Pay", "long_press", "{'element': 2}"},
        {true, "Pay", "tap_point", "{'x': 50, 'y': 55}"},
        {true, "Pay", "tap_point", "{'x': 50, 'y': 61}"},
        {true, "Pay", "drag", "{'element': 3, 'to_element': 2}"},
        {true, "Pay", "drag_point", "{'x': 5, 'y': 55, 'to_x': 95, 'to_y': 150}"},
        {true, "Pay", "drag_point", "{'x': 5, 'y': 150, 'to_x': 95, 'to_y': 55}"},
        {true, "Pay", "swipe", "{'direction': 'right', 'element': 2}"},
        {true, "Pay", "swipe", "{'direction': 'right'}"},
        {true, "Pay", "scroll", "{'direction': 'left', 'element': 2}"},
        {true, "Pay", "press_key", "{'key': 'enter'}"},
        {true, "Pay", "type_text", "{'element': 1, 'text': '5', 'submit': true}"},
        {true, "Pay", "type_text", "{'element': 1, 'text': '5\\n'}"},
        {true, "Pay", "type_text", "{'element': 1, 'text': '5\\ue0075'}"},
        {true, "Pay", "answer_dialog", "{'accept': true}"},
        {true, "Pay", "answer_dialog", "{'accept': false}"},
        {true, "Pay", "tap", "{'element': 2, 'irreversible': false}"},
        {true, "Close account", "set_value", "{'element': 1, 'value': 'Close account'}"},
        {true, "open_url", "open_url", "{'url': 'https://example.com'}"},
        {true, "tap", "tap_point", "{'x': 50, 'y': 150}"},
        {true, "press_key", "type_text", "{'element': 1, 'text': '5', 'submit': true}"},
        {true, "irreversible", "tap", "{'element': 3, 'irreversible': true}"},

        {false, "Pay", "tap", "{'element': 3}"},
        {false, "Pay", "tap", "{'element': 3, 'irreversible': true}"},
        {false, "Pay", "tap_point", "{'x': 50, 'y': 95}"},
        {false, "Pay", "scroll", "{'direction': 'down'}"},
        {false, "Pay", "press_key", "{'key': 'back'}"},
        {false, "Pay", "type_text", "{'element': 1, 'text': '5'}"},
        {false, "Send", "press_key", "{'key': 'enter'}"},
        {false, "irreversible", "tap", "{'element': 2}"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        if (is_held(arena, cases[i].list, cases[i].tool, cases[i].arguments) != cases[i].is_held)
            fail_msg("%s %s under %s", cases[i].tool, cases[i].arguments, cases[i].list);
    }
}

TEST(enter_is_not_pressed_if_the_typing_brings_up_a_listed_button)
{
    TaskFixture *task = on_screen(arena, memory_screen_of(arena, FIELD("") BUTTON("Record", 5)));
    memory_driver_then(task->phone, memory_screen_of(arena, FIELD("Hi") BUTTON("Send", 5)));
    confirm(task, "Send", RULING(APPROVED));
    SCRIPT(task, "type_text {'element': 1, 'text': 'Hi', 'submit': true}", GIVE_UP);
    assert_ok(task_fixture_run(task, error));
    assert_lacks(memory_driver_actions(task->phone), "enter");
    assert_contains(step_of(task->world, 1)->result->error, "Enter now needs a person's approval");
}

static void show_pay_once_decided(MemoryDriver *phone)
{
    const TaskFixture *task = phone->context;
    if (task->world->events->len > 0)
        phone->source = memory_screen(task->arena, "Cart", "Pay", NULL);
}

TEST(a_listed_button_that_appears_after_the_decision_is_not_set_off)
{
    TaskFixture *task = task_fixture_new(arena);
    task->phone->context = task;
    task->phone->on_read = show_pay_once_decided;
    confirm(task, "Pay", RULING(APPROVED));
    SCRIPT(task, "press_key {'key': 'enter'}", GIVE_UP);
    assert_ok(task_fixture_run(task, error));
    assert_text(memory_driver_actions(task->phone), "");
}

TEST(the_model_cannot_take_back_that_an_action_is_irreversible)
{
    TaskFixture *task = task_fixture_new(arena);
    const Person *person = confirm(task, "irreversible", RULING(REFUSED));
    SCRIPT(task, "tap {'element': 2, 'irreversible': true}", "tap {'element': 2}",
           "press_key {'key': 'enter'}", "open_app {'app': 'a.b', 'irreversible': true}",
           "open_app {'app': 'a.b'}", GIVE_UP);
    assert_ok(task_fixture_run(task, error));
    assert_int_equal(person->asked, 5);
    assert_text(memory_driver_actions(task->phone), "");
    assert_null(json_object_get(step_of(task->world, 1)->arguments, "irreversible"));
}

TEST(a_skill_remembers_which_step_is_irreversible)
{
    TaskFixture *task = task_fixture_new(arena);
    SCRIPT(task, TAP(2), "tap {'element': 2, 'irreversible': true}", FINISH);
    assert_ok(task_fixture_run(task, error));
    const char *yaml = skill_file_write(arena, task->saved_skills->pdata[0]);
    assert_contains(yaml, "format: 2");

    task = task_fixture_new(arena);
    task_fixture_replay(task, yaml);
    task->context.model.planner = NULL;
    confirm(task, "irreversible", RULING(REFUSED));
    assert_ok(task_fixture_run(task, error));
    assert_text(memory_driver_actions(task->phone), "tap Next");
    assert_text(task_fixture_status(task), "failed");

    /* The button has a new name, so the model does that step, and does not mark it. */
    task = task_fixture_new(arena);
    task->phone->next_sources->pdata[0] = (char *)memory_screen(arena, "Review", "Order", NULL);
    task_fixture_replay(task, yaml);
    const Person *person = confirm(task, "irreversible", RULING(REFUSED));
    SCRIPT(task, TAP(2), GIVE_UP);
    assert_ok(task_fixture_run(task, error));
    assert_int_equal(person->asked, 1);
    assert_text(memory_driver_actions(task->phone), "tap Next");
}

TEST(the_tasks_clock_stands_still_while_it_waits)
{
    TaskFixture *task = task_fixture_new(arena);
    task->spec.limits.seconds = 3;
    confirm(task, "Next", RULING(APPROVED))->delay_ms = 3100;
    SCRIPT(task, TAP(2), FINISH);
    assert_ok(task_fixture_run(task, error));
    assert_text(task_fixture_status(task), "succeeded");
    assert_true(step_of(task->world, 1)->result->duration_ms < 3100);
}

static bool has_been_asked(void *person)
{
    return ((const Person *)person)->asked > 0;
}

TEST(a_host_that_shuts_down_does_not_wait_and_does_not_act)
{
    TaskFixture *task = task_fixture_new(arena);
    const Deadline shutdown = {G_MAXINT64, has_been_asked, confirm(task, "Next", 0)};
    task->context.resources.stop_after_step = &shutdown;
    SCRIPT(task, TAP(2));
    assert_ok(task_fixture_run(task, error));
    assert_text(memory_driver_actions(task->phone), "");
    assert_text(task_fixture_status(task), "cancelled");
    assert_contains(step_of(task->world, 1)->result->error, "not done");
}

TEST(a_screen_that_is_out_of_scope_is_not_put_in_the_request)
{
    TaskFixture *task = task_fixture_new(arena);
    task->spec.scope = "com.example.other";
    const Person *person = confirm(task, "Next", RULING(REFUSED));
    SCRIPT(task, "press_key {'key': 'enter'}", GIVE_UP);
    assert_ok(task_fixture_run(task, error));
    assert_null(person->request->screen);
    assert_null(person->request->target_label);
    assert_lacks(person->request->reason, "Next");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_action_waits_between_the_journal_and_the_device),
        cmocka_unit_test(a_refusal_goes_to_the_model_and_teaches_no_skill),
        cmocka_unit_test(silence_is_a_refusal_and_so_is_having_nobody_to_ask),
        cmocka_unit_test(an_approval_is_for_one_action),
        cmocka_unit_test(an_approval_is_for_the_screen_that_the_person_saw),
        cmocka_unit_test(another_way_to_do_the_same_is_held_too),
        cmocka_unit_test(enter_is_not_pressed_if_the_typing_brings_up_a_listed_button),
        cmocka_unit_test(a_listed_button_that_appears_after_the_decision_is_not_set_off),
        cmocka_unit_test(the_model_cannot_take_back_that_an_action_is_irreversible),
        cmocka_unit_test(a_skill_remembers_which_step_is_irreversible),
        cmocka_unit_test(the_tasks_clock_stands_still_while_it_waits),
        cmocka_unit_test(a_host_that_shuts_down_does_not_wait_and_does_not_act),
        cmocka_unit_test(a_screen_that_is_out_of_scope_is_not_put_in_the_request),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
