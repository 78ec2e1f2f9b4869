#include "suite/validation.h"

#include "base/text.h"
#include "runner/flow_run.h"
#include "suite/case_run.h"
#include "suite/skill_files.h"

#include <stdio.h>

static bool check_devices(const SuiteCase *test, const GPtrArray *devices, GError **error)
{
    g_autoptr(GError) cause = NULL;
    for (guint i = 0; i < devices->len; i++) {
        const DeviceConfig *device = devices->pdata[i];
        if (!case_suits(test, device))
            continue;
        g_clear_error(&cause);
        if (!test->flow ||
            flow_check_platform(test->flow, device_guess_kind(device->capabilities), &cause))
            return true;
    }
    return cause ? fault_pass(error, &cause) : case_refuse_devices(test, error);
}

bool validation_check(const SuiteCase *test, const ValidationOptions *options, GError **error)
{
    if (!skill_files_check(test, error))
        return false;
    if (test->flow && !flow_run_check_uploads(test->flow, options->uploads, error))
        return suite_locate(test->suite, error);
    if (options->devices && !check_devices(test, options->devices, error))
        return suite_locate(test->suite, error);
    return true;
}

static bool is_recorded(Arena *arena, const SuiteCase *test, const Statement *statement)
{
    Recordings recordings = {.files = test->suite->files};
    const FlowTask task = {.flow = test->flow, .recordings = &recordings};
    for (ScreenKind kind = SCREEN_ANDROID; kind <= SCREEN_WEB; kind++) {
        if (statement ? flow_run_has_recording(&task, statement, kind)
                      : skill_files_find(arena, test, &recordings, kind) != NULL)
            return true;
    }
    return false;
}

/* Adds "FILE, line N" as a key for each sentence that has no recording for any platform. */
static void add_unrecorded(json_t *places, const SuiteCase *test)
{
    g_autoptr(Arena) arena = arena_new();
    const Suite *suite = test->suite;
    if (!test->flow && !test->skill && !is_recorded(arena, test, NULL))
        json_object_set_new(places, arena_printf(arena, "%s, line %d", suite->file, test->line),
                            json_true());
    for (guint i = 0; test->flow && i < test->flow->statements->len; i++) {
        const Statement *statement = test->flow->statements->pdata[i];
        if (statement->kind == STATEMENT_DO && !is_recorded(arena, test, statement))
            json_object_set_new(
                places, arena_printf(arena, "%s, line %d", statement->file, statement->line),
                json_true());
    }
}

void validation_print(const Suite *suite, const GPtrArray *cases, bool as_json)
{
    g_autoptr(Arena) arena = arena_new();
    json_t *places = json_doc_adopt(arena, json_object());
    json_t *names = json_array(), *unrecorded = json_array();
    json_t *report = json_doc_adopt(arena, json_pack("{ss so so}", "suite", suite->name, "cases",
                                                     names, "unrecorded", unrecorded));
    for (guint i = 0; i < cases->len; i++) {
        const SuiteCase *test = cases->pdata[i];
        json_array_append_new(names, json_string(test->name));
        add_unrecorded(places, test);
    }
    for (void *at = json_object_iter(places); at; at = json_object_iter_next(places, at)) {
        json_array_append_new(unrecorded, json_string(json_object_iter_key(at)));
        if (!as_json)
            printf("%s: this has no recording yet, so it needs a model\n",
                   text_printable(arena, json_object_iter_key(at)));
    }
    if (as_json)
        puts(json_doc_dump(arena, report));
    else
        printf("%s is valid (cases: %u)\n", text_printable(arena, suite->name), cases->len);
}
