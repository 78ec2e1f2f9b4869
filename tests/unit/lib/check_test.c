/* How a test program tells CTest that it skipped for want of data. */
#include "check/check.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

TEST(needs_data)
{
    check_test_data(arena, "samples");
}

TEST(fails)
{
    fail();
}

static int run_data_test(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(needs_data)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

static int run_data_test_and_failing_test(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(needs_data), cmocka_unit_test(fails)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Runs `program` silently in a process of its own, with `data` as WHYTAP_TEST_DATA. */
static int exit_status_of(int (*program)(void), const char *data)
{
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        int nowhere = open("/dev/null", O_WRONLY);
        dup2(nowhere, STDOUT_FILENO);
        dup2(nowhere, STDERR_FILENO);
        g_setenv("WHYTAP_TEST_DATA", data, TRUE);
        _exit(program());
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

TEST(a_program_that_lacks_its_data_exits_as_skipped)
{
    g_autoptr(Arena) own = arena_new(); /* The child's first test frees `arena`. */
    const char *data = check_folder(own);
    assert_int_equal(exit_status_of(run_data_test, data), CHECK_EXIT_SKIPPED);

    g_mkdir_with_parents(arena_printf(arena, "%s/samples", data), 0700);
    assert_int_equal(exit_status_of(run_data_test, data), EXIT_SUCCESS);
}

TEST(a_skip_does_not_hide_a_failure)
{
    assert_int_equal(exit_status_of(run_data_test_and_failing_test, "/nonexistent"), EXIT_FAILURE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_program_that_lacks_its_data_exits_as_skipped),
        cmocka_unit_test(a_skip_does_not_hide_a_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
