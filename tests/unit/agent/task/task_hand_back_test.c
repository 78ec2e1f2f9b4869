/* The model does one step of a skill, and the skill goes on. */
#include "flow/skill_file.h"
#include "task_fixture.h"

#define NEWEST "Öffne die neueste Nachricht"

/* A task on an inbox with these two messages, either of which opens with a button Archive. */
static TaskFixture *on_inbox(Arena *arena, const char *first, const char *second,
                             const Skill *skill)
{
    TaskFixture *task = task_fixture_new(arena);
    task->spec.goal = NEWEST;
    task->phone->source = memory_screen(arena, "Inbox", first, second, NULL);
    g_ptr_array_set_size(task->phone->next_sources, 0);
    memory_driver_then(task->phone, memory_screen(arena, "Message", "Archive", NULL));
    memory_driver_then(task->phone, memory_screen(arena, "Archived", NULL));
    if (skill)
        task_fixture_replay(task, skill_file_write(arena, skill));
    return task;
}

static const Skill *run_and_save(TaskFixture *task)
{
    assert_true(task_fixture_run(task, NULL));
    assert_int_equal(task->saved_skills->len, 1);
    return task->saved_skills->pdata[0];
}

TEST(a_judged_step_costs_one_call_even_where_repairs_are_forbidden)
{
    TaskFixture *task = on_inbox(arena, "Ana", "Bob", NULL);
    SCRIPT(task, "tap {'element': 2, 'judged': true}", TAP(2), FINISH);
    const Skill *skill = run_and_save(task);
    assert_null(
        json_object_get(((WorldEvent *)task->world->events->pdata[0])->arguments, "judged"));

    task = on_inbox(arena, "Ana", "Cy", skill);
    task->context.skills.forbids_repair = true;
    SCRIPT(task, TAP(3));
    assert_ok(task_fixture_run(task, error));
    assert_text(memory_driver_actions(task->phone), "tap Cy; tap Archive");
    assert_text(task_fixture_steps(task), "model tap, skill tap, skill finish");
    assert_text(task_fixture_status(task), "succeeded");
    assert_int_equal(task->saved_skills->len, 0);

    task = on_inbox(arena, "Ana", "Bob", skill);
    task->context.model.planner = NULL;
    assert_ok(task_fixture_run(task, error));
    assert_text(memory_driver_actions(task->phone), "");
    assert_text(task_fixture_status(task), "failed");
    assert_contains(task->world->ending->summary, "judged step");
}

TEST(a_pick_in_doubt_becomes_a_judged_step_once_the_model_picks_another_item)
{
    TaskFixture *task = on_inbox(arena, "Ana", "Bob", NULL);
    SCRIPT(task, TAP(2), TAP(2), FINISH);
    const Skill *skill = run_and_save(task);
    assert_false(skill->steps[0]->judged);

    task = on_inbox(arena, "Cy", "Ana", skill);
    SCRIPT(task, TAP(2));
    skill = run_and_save(task);
    assert_text(memory_driver_actions(task->phone), "tap Cy; tap Archive");
    assert_true(skill->steps[0]->judged);
}

TEST(a_renamed_button_costs_one_call_and_only_its_target_changes)
{
    TaskFixture *task = task_fixture_new(arena);
    task_fixture_replay(task, "{goal: Send the order, steps: [{tool: tap, target: Onward},"
                              " {tool: tap, target: Send, signs: {shows: Order sent}}]}");
    SCRIPT(task, TAP(2));
    const Skill *skill = run_and_save(task);
    assert_text(task_fixture_steps(task), "model tap, skill tap, skill finish");
    assert_text(skill->steps[0]->target->label, "Next");
    assert_text(skill->steps[1]->signs[0]->text, "Order sent");
}

TEST(a_repair_with_another_outcome_is_not_saved)
{
    TaskFixture *task = task_fixture_new(arena);
    task_fixture_replay(task, "{goal: Send the order, steps: [{tool: tap, target: Next},"
                              " {tool: tap, target: Submit, signs: {shows: Total 40}}]}");
    SCRIPT(task, TAP(2), FINISH);
    assert_ok(task_fixture_run(task, error));
    assert_text(task_fixture_steps(task), "skill tap, model tap, model finish");
    assert_int_equal(task->saved_skills->len, 0);
}

TEST(an_item_that_was_renamed_is_repaired_once_for_that_item)
{
    TaskFixture *task = task_fixture_new(arena);
    task_fixture_replay(task, "{goal: 'Send the {{item}}', parameters: {item: order}, steps:"
                              " [{tool: tap, target: '{{item}}'}, {tool: tap, target: Send}]}");
    SCRIPT(task, TAP(2));
    const Skill *special = run_and_save(task);
    const Skill *general = task->context.skills.source.file;

    task = task_fixture_new(arena);
    GPtrArray *candidates = arena_list(arena);
    g_ptr_array_add(candidates, (void *)general);
    g_ptr_array_add(candidates, (void *)special);
    task->context.skills.source.candidates = candidates;
    assert_ok(task_fixture_run(task, error));
    assert_text(task_fixture_steps(task), "skill tap, skill tap, skill finish");
}

TEST(a_released_skill_that_ignores_a_quoted_value_hands_over_before_it_acts)
{
    TaskFixture *task = task_fixture_new(arena);
    task->spec.goal = "Send the order \"A7\"";
    GPtrArray *candidates = arena_list(arena);
    g_ptr_array_add(
        candidates,
        skill_file_parse(arena, "{goal: Send the order \"A7\", steps: {tool: tap, target: Next}}",
                         error));
    task->context.skills.source.candidates = candidates;
    task->context.model.planner = NULL;
    assert_ok(task_fixture_run(task, error));
    assert_text(memory_driver_actions(task->phone), "");
    assert_contains(task->world->ending->summary, "none of its steps uses");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_judged_step_costs_one_call_even_where_repairs_are_forbidden),
        cmocka_unit_test(a_pick_in_doubt_becomes_a_judged_step_once_the_model_picks_another_item),
        cmocka_unit_test(a_renamed_button_costs_one_call_and_only_its_target_changes),
        cmocka_unit_test(a_repair_with_another_outcome_is_not_saved),
        cmocka_unit_test(an_item_that_was_renamed_is_repaired_once_for_that_item),
        cmocka_unit_test(a_released_skill_that_ignores_a_quoted_value_hands_over_before_it_acts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
