#include "check/check.h"

#include <glib/gstdio.h>

#define FAIL_AT(file, line, ...) (print_error(__VA_ARGS__), print_error("\n"), _fail(file, line))

/* A failed or skipped test jumps past its clean-up, so the next test does it. */
static Arena *current_arena;

static bool lacks_test_data;

void check_run(void (*body)(Arena *arena, GError **error))
{
    arena_free(current_arena);
    current_arena = arena_new();
    GError *error = NULL;
    body(current_arena, &error);
    check_ok(true, &error, __FILE__, __LINE__);
    g_clear_pointer(&current_arena, arena_free);
}

bool check_ok(bool succeeded, GError **error, const char *file, int line)
{
    if (!succeeded || *error)
        FAIL_AT(file, line, "unexpected failure: %s", *error ? (*error)->message : "no error set");
    return succeeded;
}

void check_fault(bool failed, GError **error, Fault code, const char *words, const char *file,
                 int line)
{
    if (!failed || !*error)
        FAIL_AT(file, line, "expected a fault with \"%s\", but there was none", words);
    else if (!fault_is(*error, code) || !strstr((*error)->message, words))
        FAIL_AT(file, line, "expected fault %d with \"%s\", but got %d: %s", code, words,
                (*error)->code, (*error)->message);
    g_clear_error(error);
}

void check_text(const char *actual, const char *expected, const char *file, int line)
{
    if (g_strcmp0(actual, expected) != 0)
        FAIL_AT(file, line, "expected: %s\n  actual: %s", expected ? expected : "(NULL)",
                actual ? actual : "(NULL)");
}

void check_contains(const char *text, const char *part, bool wanted, const char *file, int line)
{
    if (!text || (strstr(text, part) != NULL) != wanted)
        FAIL_AT(file, line, "expected %s\"%s\" in: %s", wanted ? "" : "no ", part,
                text ? text : "(NULL)");
}

json_t *check_json(Arena *arena, const char *source)
{
    GError *problem = NULL;
    GError **error = &problem;
    const char *quoted = g_strdelimit(arena_strdup(arena, source), "'", '"');
    json_t *value = json_doc_parse(arena, quoted, strlen(quoted), error);
    assert_ok(value);
    return value;
}

void check_json_equal(const json_t *actual, const char *expected, const char *file, int line)
{
    g_autoptr(Arena) arena = arena_new();
    if (!json_equal(actual, check_json(arena, expected)))
        FAIL_AT(file, line, "expected: %s\n  actual: %s", expected,
                actual ? json_doc_dump(arena, actual) : "(NULL)");
}

static void remove_tree(void *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        remove_tree(g_build_filename(path, name, NULL));
    g_remove(path);
    g_free(path);
}

const char *check_folder(Arena *arena)
{
    char *path = g_dir_make_tmp("whytap-test-XXXXXX", NULL);
    assert_non_null(path);
    return arena_adopt(arena, path, remove_tree);
}

const char *check_file(Arena *arena, const char *name, const char *content)
{
    const char *path = arena_printf(arena, "%s/%s", check_folder(arena), name);
    assert_true(g_file_set_contents(path, content, -1, NULL));
    return path;
}

const char *check_test_data(Arena *arena, const char *folder)
{
    const char *root = g_getenv("WHYTAP_TEST_DATA");
    const char *path = root ? arena_printf(arena, "%s/%s", root, folder) : "";
    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        print_message("skipped: WHYTAP_TEST_DATA has no folder \"%s\"\n", folder);
        lacks_test_data = true;
        skip();
    }
    return path;
}

int check_exit_status(int failures)
{
    if (failures != 0)
        return EXIT_FAILURE;
    return lacks_test_data ? CHECK_EXIT_SKIPPED : EXIT_SUCCESS;
}
