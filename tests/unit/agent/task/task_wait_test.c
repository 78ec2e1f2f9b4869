/* Checks that scroll or ask the model, and targets that are waited for. */
#include "flow/target_yaml.h"
#include "task/task.h"
#include "task/wait.h"
#include "task_fixture.h"

#define YES "answer_question {'reason': 'It says so', 'answer': 'yes'}"
#define NO "answer_question {'reason': 'The cart is empty', 'answer': 'no'}"

enum { SHOWN_ROWS = 10, ROWS_PER_SCROLL = 6 };

/* A list of "Item 0", "Item 1" and so on. */
typedef struct {
    int row_count, first_shown;
} LongList;

static void draw_list(MemoryDriver *phone)
{
    const LongList *list = phone->context;
    GString *nodes = arena_string(phone->arena);
    g_string_append(nodes, "<android.widget.ListView scrollable='true' enabled='true' "
                           "bounds='[0,0][1000,2000]'>");
    for (int i = 0; i < SHOWN_ROWS; i++)
        g_string_append_printf(nodes, "<node text='Item %d' bounds='[0,%d][1000,%d]'/>",
                               list->first_shown + i, i * 200, i * 200 + 200);
    g_string_append(nodes, "</android.widget.ListView>");
    phone->source = memory_screen_of(phone->arena, nodes->str);
}

static void scroll_list(MemoryDriver *phone, const char *action)
{
    LongList *list = phone->context;
    g_auto(GStrv) words = g_strsplit_set(action, " ,", -1);
    assert_text(words[0], "scroll");
    const bool is_down = g_ascii_strtoll(words[2], NULL, 10) > g_ascii_strtoll(words[5], NULL, 10);
    const int wanted = list->first_shown + (is_down ? ROWS_PER_SCROLL : -ROWS_PER_SCROLL);
    list->first_shown = CLAMP(wanted, 0, list->row_count - SHOWN_ROWS);
    draw_list(phone);
}

static TaskFixture *task_on_list(Arena *arena, LongList *list)
{
    TaskFixture *task = task_fixture_new(arena);
    g_ptr_array_set_size(task->phone->next_sources, 0);
    task->phone->context = list;
    task->phone->on_action = scroll_list;
    draw_list(task->phone);
    return task;
}

static const char *run_with_check(TaskFixture *task, const char *check)
{
    task->spec.checks = task_fixture_checks(task, check);
    assert_true(task_fixture_run(task, NULL));
    return task_fixture_status(task);
}

TEST(absent_finds_a_row_that_hides_misses_below_or_above_the_fold)
{
    const char *const rows[] = {"Item 1", "Item 29"};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        TaskFixture *task = task_on_list(arena, &(LongList){30, 12});
        SCRIPT(task, FINISH);
        assert_text(run_with_check(task, arena_printf(arena, "hides: %s", rows[i])), "succeeded");

        task = task_on_list(arena, &(LongList){30, 12});
        SCRIPT(task, FINISH);
        assert_text(run_with_check(task, arena_printf(arena, "absent: %s", rows[i])), "failed");
        assert_contains(task->world->ending->summary, rows[i]);
        assert_false(task->world->ending->verified);
    }
}

TEST(absent_holds_after_recorded_scrolls_that_end_where_they_began)
{
    LongList list = {28, 6};
    TaskFixture *task = task_on_list(arena, &list);
    SCRIPT(task, FINISH);
    assert_text(run_with_check(task, "absent: Item 28"), "succeeded");
    assert_true(task->world->ending->verified);
    assert_contains(task_fixture_steps(task), "model finish, flow scroll, flow scroll");
    assert_int_equal(list.first_shown, 6);
}

TEST(absent_does_not_hold_if_the_list_cannot_be_scrolled)
{
    TaskFixture *task = task_on_list(arena, &(LongList){30, 0});
    task->phone->action_fault = FAULT_INVALID_ARGUMENT;
    SCRIPT(task, FINISH);
    assert_text(run_with_check(task, "absent: Item 29"), "failed");
    assert_contains(task->world->ending->summary, "not searched");
}

TEST(ask_follows_the_model_and_never_verifies)
{
    TaskFixture *task = task_fixture_new(arena);
    SCRIPT(task, FINISH, YES);
    assert_text(run_with_check(task, "ask: Is there an order?"), "succeeded");
    assert_false(task->world->ending->verified);
    assert_contains(task->prompts->pdata[1], "Is there an order?");

    task = task_fixture_new(arena);
    SCRIPT(task, FINISH, NO);
    assert_text(run_with_check(task, "ask: Is there an order?"), "failed");
    assert_contains(task->world->ending->summary, "The cart is empty");
}

TEST(ask_without_a_model_is_an_error_before_any_action)
{
    TaskFixture *task = task_fixture_new(arena);
    task->context.resources.asker = NULL;
    task->spec.checks = task_fixture_checks(task, "ask: Is there an order?");
    SCRIPT(task, TAP(2), FINISH);
    assert_fault(task_fixture_run(task, error), FAULT_INVALID_ARGUMENT, "needs a model");
    assert_text(memory_driver_actions(task->phone), "");
}

/* Waits for one target, and then ends the task with an error. */
typedef struct {
    Decider base;
    Arena *arena;
    const char *target;
    gint64 timeout_seconds;
    bool scrolls;
    const char *outcome; /* the element's label, or the mismatch */
} TargetWaiter;

static bool wait_once(Decider *decider, const Run *run, Step *step, GError **error)
{
    TargetWaiter *waiter = (TargetWaiter *)decider;
    const Pb__Target *target = target_yaml_read_authored(
        step->arena, yaml_parse(step->arena, waiter->target, NULL), NULL, NULL);
    step->decision->source = PB__SOURCE__SOURCE_FLOW;
    const Wait wait = {.run = run, .step = step, .timeout_seconds = waiter->timeout_seconds};
    const ScreenElement *element = NULL;
    const char *mismatch = NULL;
    if (waiter->scrolls)
        assert_true(wait_scroll_to(&mismatch, &wait, target, NULL, NULL));
    if (!mismatch)
        assert_true(wait_for_target(&element, &mismatch, &wait, target, NULL, NULL));
    waiter->outcome = arena_strdup(waiter->arena, element ? element->label : mismatch);
    return FAULT(error, FAULT_UNAVAILABLE, "the test has seen enough");
}

static const char *outcome_of(TaskFixture *task, TargetWaiter waiter)
{
    waiter.base.decide = wait_once;
    waiter.arena = task->arena;
    const Task parts = {&task->spec, &task->context.resources, &waiter.base, NULL};
    assert_false(task_run(&parts, task->world, NULL));
    return waiter.outcome;
}

static void enable_late(MemoryDriver *phone)
{
    if (phone->read_count >= 8)
        phone->source = memory_screen(phone->arena, "Cart", "Pay", NULL);
}

TEST(a_target_waits_until_its_element_is_enabled)
{
    for (int is_patient = 0; is_patient < 2; is_patient++) {
        TaskFixture *task = task_fixture_new(arena);
        task->phone->source =
            memory_screen_of(arena, "<android.widget.Button text='Pay' clickable='true' "
                                    "enabled='false' bounds='[0,0][1000,100]'/>");
        task->phone->on_read = enable_late;
        const TargetWaiter waiter = {.target = "Pay", .timeout_seconds = is_patient ? 60 : 0};
        assert_text(outcome_of(task, waiter), is_patient ? "Pay" : "element \"Pay\" is disabled");
    }
}

TEST(several_matches_and_none_are_errors_that_help)
{
    TaskFixture *task = task_fixture_new(arena);
    task->phone->source = memory_screen(arena, "Cart", "Pay now", "Pay later", NULL);
    const char *outcome = outcome_of(task, (TargetWaiter){.target = "Pay *"});
    assert_contains(outcome, "2 elements match");
    assert_contains(outcome, "which is Pay later");

    outcome = outcome_of(task_fixture_new(arena), (TargetWaiter){.target = "Nextt"});
    assert_contains(outcome, "nearest: \"Next\"");
}

TEST(scroll_to_searches_both_ways_and_says_when_it_found_nothing)
{
    TargetWaiter waiter = {.target = "Item 2", .scrolls = true};
    assert_text(outcome_of(task_on_list(arena, &(LongList){30, 12}), waiter), "Item 2");
    waiter.target = "Item 30";
    assert_contains(outcome_of(task_on_list(arena, &(LongList){30, 12}), waiter),
                    "after scrolling through the page");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(absent_finds_a_row_that_hides_misses_below_or_above_the_fold),
        cmocka_unit_test(absent_holds_after_recorded_scrolls_that_end_where_they_began),
        cmocka_unit_test(absent_does_not_hold_if_the_list_cannot_be_scrolled),
        cmocka_unit_test(ask_follows_the_model_and_never_verifies),
        cmocka_unit_test(ask_without_a_model_is_an_error_before_any_action),
        cmocka_unit_test(a_target_waits_until_its_element_is_enabled),
        cmocka_unit_test(several_matches_and_none_are_errors_that_help),
        cmocka_unit_test(scroll_to_searches_both_ways_and_says_when_it_found_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
