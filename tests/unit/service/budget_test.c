#include "api/budget.h"
#include "check/check.h"

static Budget *new_budget(Arena *arena, size_t capacity, Budget *parent)
{
    return arena_adopt(arena, budget_new(capacity, parent), (GDestroyNotify)budget_free);
}

TEST(one_child_cannot_take_all_of_its_parent_and_two_cannot_exceed_it)
{
    Budget *all = new_budget(arena, 10, NULL);
    Budget *first = new_budget(arena, 6, all), *second = new_budget(arena, 6, all);
    assert_true(budget_try_reserve(first, 6));
    assert_false(budget_try_reserve(first, 1));
    assert_false(budget_try_reserve(second, 5));
    assert_true(budget_try_reserve(second, 4));
    budget_release(first, 6);
    budget_release(second, 4);
}

TEST(more_than_the_capacity_is_granted_only_when_nothing_else_is_reserved)
{
    Budget *budget = new_budget(arena, 10, NULL);
    budget_overdraw(budget, 1);
    assert_false(budget_try_reserve(budget, 20));
    budget_release(budget, 1);
    assert_ok(budget_reserve(budget, 20, DEADLINE_NEVER, error));
    budget_release(budget, 20);
}

TEST(a_wait_that_times_out_leaves_nothing_reserved)
{
    Budget *all = new_budget(arena, 10, NULL);
    Budget *child = new_budget(arena, 10, all);
    budget_overdraw(all, 10);
    assert_fault(budget_reserve(child, 5, (Deadline){0}, error), FAULT_DEADLINE_EXCEEDED, "");
    budget_release(all, 10);
    assert_true(budget_try_reserve(child, 10));
    budget_release(child, 10);
}

static void *reserve_eight(void *budget)
{
    return GINT_TO_POINTER(budget_reserve(budget, 8, DEADLINE_NEVER, NULL));
}

TEST(small_reservations_do_not_overtake_a_large_one_that_waits)
{
    Budget *budget = new_budget(arena, 10, NULL);
    budget_overdraw(budget, 5);
    GThread *waiter = g_thread_new("waiter", reserve_eight, budget);
    while (budget_try_reserve(budget, 1))
        budget_release(budget, 1);
    budget_release(budget, 5);
    assert_non_null(g_thread_join(waiter));
    budget_release(budget, 8);
}

TEST(a_long_queue_that_is_slow_overloads_a_budget_but_not_its_children)
{
    Budget *all = new_budget(arena, 10, NULL);
    Budget *child = new_budget(arena, 10, all);
    budget_overdraw(all, 5);
    assert_false(budget_is_overloaded(all, 11));
    const gint64 start = g_get_monotonic_time();
    GThread *waiter = g_thread_new("waiter", reserve_eight, all);
    while (!budget_is_overloaded(all, 11))
        g_usleep(1000);
    assert_true(deadline_elapsed_ms(start) >= 1000);
    assert_false(budget_is_overloaded(all, 10));
    assert_false(budget_is_overloaded(child, 11));

    budget_release(all, 5);
    assert_non_null(g_thread_join(waiter));
    assert_false(budget_is_overloaded(all, 11));
    budget_release(all, 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_child_cannot_take_all_of_its_parent_and_two_cannot_exceed_it),
        cmocka_unit_test(more_than_the_capacity_is_granted_only_when_nothing_else_is_reserved),
        cmocka_unit_test(a_wait_that_times_out_leaves_nothing_reserved),
        cmocka_unit_test(small_reservations_do_not_overtake_a_large_one_that_waits),
        cmocka_unit_test(a_long_queue_that_is_slow_overloads_a_budget_but_not_its_children),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
