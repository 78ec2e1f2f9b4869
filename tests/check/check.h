/* cmocka, and the assertions and fixtures that every test program shares. */
#pragma once

#include "base/arena.h"
#include "base/fault.h"
#include "base/json_doc.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

/* A failed assertion jumps out of the test, which the analyzer cannot see for itself. */
#ifdef __clang_analyzer__
#undef assert_true
#undef assert_non_null
#define assert_true(condition) ((condition) ? (void)0 : __builtin_trap())
#define assert_non_null(pointer) assert_true(pointer)
#endif

/* Defines a test that has an `arena` and an `error`. The test fails if it leaves the error set. */
#define TEST(name)                                         \
    static void name##_body(Arena *arena, GError **error); \
    static void name(void **state G_GNUC_UNUSED)           \
    {                                                      \
        check_run(name##_body);                            \
    }                                                      \
    static void name##_body(Arena *arena G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)

/* Asserts that a call, which was given the test's `error`, succeeded. */
#define assert_ok(call) (check_ok((call) != 0, error, __FILE__, __LINE__) ? (void)0 : abort())

/* Asserts that it failed with `code` and a message that holds `words`, and clears the error. */
#define assert_fault(call, code, words) check_fault(!(call), error, code, words, __FILE__, __LINE__)

/* Either text may be NULL. */
#define assert_text(actual, expected) check_text(actual, expected, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains(text, part, false, __FILE__, __LINE__)

/* `expected` is JSON as check_json takes it. The order of keys does not matter. */
#define assert_json(actual, expected) check_json_equal(actual, expected, __FILE__, __LINE__)

/* Parses JSON that is written with ' in place of ". */
json_t *check_json(Arena *arena, const char *source);

/* A new folder, removed with its content when the arena is freed. */
const char *check_folder(Arena *arena);

/* Writes a file in a new folder, and returns its path. */
const char *check_file(Arena *arena, const char *name, const char *content);

/* The path of a folder of third-party test data. If it is absent, the test is skipped, and CTest
 * shows the program as skipped unless another of its tests fails. */
const char *check_test_data(Arena *arena, const char *folder);

/* CTest's SKIP_RETURN_CODE. */
enum { CHECK_EXIT_SKIPPED = 77 };

/* cmocka's own gives the number of failures, which tells CTest nothing of a skip. */
#undef cmocka_run_group_tests
#define cmocka_run_group_tests(tests, setup, teardown) \
    check_exit_status(cmocka_run_group_tests_name(#tests, tests, setup, teardown))

int check_exit_status(int failures);

void check_run(void (*body)(Arena *arena, GError **error));
bool check_ok(bool succeeded, GError **error, const char *file, int line);
void check_fault(bool failed, GError **error, Fault code, const char *words, const char *file,
                 int line);
void check_text(const char *actual, const char *expected, const char *file, int line);
void check_contains(const char *text, const char *part, bool wanted, const char *file, int line);
void check_json_equal(const json_t *actual, const char *expected, const char *file, int line);
