#include "suite/selection.h"

#include "text_match/nearest.h"
#include "text_match/text_match.h"

static bool has_any(const GPtrArray *tags, const GPtrArray *wanted)
{
    for (guint i = 0; i < wanted->len; i++) {
        if (g_ptr_array_find_with_equal_func((GPtrArray *)tags, wanted->pdata[i], g_str_equal,
                                             NULL))
            return true;
    }
    return false;
}

static bool has_name(const GPtrArray *names, const char *name)
{
    for (guint i = 0; i < names->len; i++) {
        if (text_same(names->pdata[i], name, TEXT_ANY_CASE))
            return true;
    }
    return false;
}

static bool check_names(Arena *arena, const Suite *suite, const GPtrArray *wanted, GError **error)
{
    GPtrArray *names = arena_list(arena);
    for (guint i = 0; i < suite->cases->len; i++)
        g_ptr_array_add(names, (char *)((const SuiteCase *)suite->cases->pdata[i])->name);
    for (guint i = 0; i < wanted->len; i++) {
        const char *name = wanted->pdata[i];
        if (has_name(names, name))
            continue;
        const GPtrArray *nearest =
            text_nearest(arena, name, (const char *const *)names->pdata, names->len, 1);
        if (nearest->len > 0)
            return FAULT(error, FAULT_INVALID_ARGUMENT,
                         "--case: no case has the name \"%s\"; did you mean \"%s\"?", name,
                         (char *)nearest->pdata[0]);
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "--case: no case has the name \"%s\"; --validate --json lists the names",
                     name);
    }
    return true;
}

static bool is_selected(const SuiteCase *test, const Selection *selection)
{
    if (selection->names->len > 0 && !has_name(selection->names, test->name))
        return false;
    if (selection->tags->len > 0 && !has_any(test->tags, selection->tags))
        return false;
    return !has_any(test->tags, selection->skipped_tags);
}

GPtrArray *selection_apply(Arena *arena, const Suite *suite, const Selection *selection,
                           GError **error)
{
    if (!check_names(arena, suite, selection->names, error))
        return NULL;
    GPtrArray *cases = arena_list(arena);
    for (guint i = 0; i < suite->cases->len; i++) {
        if (is_selected(suite->cases->pdata[i], selection))
            g_ptr_array_add(cases, suite->cases->pdata[i]);
    }
    if (cases->len == 0)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                          "--tags and --skip-tags leave no case of %s",
                          file_source_path(suite->files, arena, suite->file));
    return cases;
}
