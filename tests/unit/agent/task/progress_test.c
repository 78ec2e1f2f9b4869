#include "check/check.h"
#include "deciders/progress.h"

/* Each step is a view and an action, one character each. Gives the state before each step: a dot
 * for fine, d for slow and s for stuck. */
static const char *states(Arena *arena, const char *views, const char *actions)
{
    Progress *progress = progress_new(arena);
    GString *seen = arena_string(arena);
    for (size_t i = 0; views[i]; i++) {
        g_string_append_c(seen, ".ds"[progress_see(progress, (char[]){views[i], 0})]);
        progress_act(progress, (char[]){actions[i], 0});
    }
    return seen->str;
}

TEST(a_repeat_or_a_short_cycle_is_first_warned_of_and_then_stopped)
{
    assert_text(states(arena, "aaaaaa", "tttttt"), "..ddds");
    assert_text(states(arena, "aaaaaaa", "tytytyt"), "...ddds");
    assert_text(states(arena, "abcabcab", "tttttttt"), "....ddds");
    assert_text(states(arena, "aaaaaaaaaaaaa", "0123456789abc"), "........dddds");
}

TEST(the_same_action_is_progress_while_it_shows_something_new)
{
    assert_text(states(arena, "abcdefghijklmnop", "ssssssssssssssss"), "................");
    assert_text(states(arena, "mambmcmd", "1b2b3b4b"), "........");
    assert_text(states(arena, "aaab", "tttt"), "..d.");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_repeat_or_a_short_cycle_is_first_warned_of_and_then_stopped),
        cmocka_unit_test(the_same_action_is_progress_while_it_shows_something_new),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
