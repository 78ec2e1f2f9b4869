#include "suite/results.h"

#include "base/text.h"
#include "suite/failure.h"

#include <stdio.h>

static void print_saved(Arena *arena, const SavedRecording *saved)
{
    fprintf(stderr, "        saved    %s\n", text_printable(arena, saved->path));
    for (guint i = 0; i < saved->changes->len; i++)
        fprintf(stderr, "                 %s\n", text_printable(arena, saved->changes->pdata[i]));
}

void results_print_progress(const CaseRun *run, guint number, guint total)
{
    g_autoptr(Arena) arena = arena_new();
    const World *world = run->last.world;
    const bool is_unverified = case_verdict(run) == CASE_PASSED && !case_is_verified(run);
    fprintf(stderr, "%7s %-8s %s (%.1f s, steps: %u, model calls: %u)%s%s%s\n",
            arena_printf(arena, "%u/%u", number, total), case_verdict_name(case_verdict(run)),
            text_printable(arena, run->test->name), run->milliseconds / 1000.0,
            world ? world->events->len : 0, world ? world->model_calls : 0,
            case_is_flaky(run) ? ", flaky" : "", case_is_healed(run) ? ", healed" : "",
            is_unverified ? ", not verified by a check" : "");
    for (guint i = 0; i < run->saved->len; i++)
        print_saved(arena, run->saved->pdata[i]);
}

static json_t *failure_to_json(Arena *arena, const SuiteCase *test, const CaseAttempt *attempt)
{
    const WorldEvent *step = failure_find_step(attempt);
    if (!step)
        return json_null();
    const TaskReport *report = &attempt->report;
    const char *file = file_source_path(test->suite->files, arena,
                                        report->file ? report->file : test->suite->file);
    return json_pack("{si so si so so}", "step", step->step_index, "file", json_doc_string(file),
                     "line", report->file ? report->line : test->line, "screen",
                     json_doc_string(report->screen), "screenshot",
                     json_doc_string(attempt->screenshot));
}

static json_t *earlier_to_json(const CaseRun *run)
{
    json_t *list = json_array();
    for (guint i = 0; i < run->earlier->len; i++) {
        const CaseAttempt *attempt = run->earlier->pdata[i];
        json_array_append_new(list,
                              json_pack("{ss ss ss}", "task_id", attempt->world->task_id, "result",
                                        case_verdict_name(case_attempt_verdict(attempt)), "summary",
                                        case_attempt_summary(attempt)));
    }
    return list;
}

static json_t *saved_to_json(const CaseRun *run)
{
    json_t *list = json_array();
    for (guint i = 0; i < run->saved->len; i++) {
        const SavedRecording *saved = run->saved->pdata[i];
        json_t *changes = json_array();
        for (guint j = 0; j < saved->changes->len; j++)
            json_array_append_new(changes, json_string(saved->changes->pdata[j]));
        json_array_append_new(
            list, json_pack("{so so}", "path", json_doc_string(saved->path), "changes", changes));
    }
    return list;
}

static json_t *case_to_json(Arena *arena, const CaseRun *run)
{
    const char *saved =
        run->saved->len > 0 ? ((const SavedRecording *)run->saved->pdata[0])->path : NULL;
    return json_pack("{ss ss sb sb sb ss? so sI so so so so sO?}", "name", run->test->name,
                     "result", case_verdict_name(case_verdict(run)), "verified",
                     case_is_verified(run), "flaky", case_is_flaky(run), "healed",
                     case_is_healed(run), "device", run->slot ? run->slot->device->name : NULL,
                     "summary", json_doc_string(case_summary(run)), "milliseconds",
                     (json_int_t)run->milliseconds, "saved", json_doc_string(saved), "recordings",
                     saved_to_json(run), "failure", failure_to_json(arena, run->test, &run->last),
                     "earlier_attempts", earlier_to_json(run), "task",
                     run->last.world ? world_to_json(arena, run->last.world) : NULL);
}

void results_print_json(const Suite *suite, const GPtrArray *runs, gint64 undelivered)
{
    g_autoptr(Arena) arena = arena_new();
    json_t *cases = json_array();
    for (guint i = 0; i < runs->len; i++)
        json_array_append_new(cases, case_to_json(arena, runs->pdata[i]));
    guint counts[CASE_VERDICTS];
    case_count(counts, runs);
    json_t *report = json_doc_adopt(arena, json_pack("{ss}", "suite", suite->name));
    for (CaseVerdict verdict = 0; verdict < CASE_VERDICTS; verdict++)
        json_object_set_new(report, case_verdict_name(verdict), json_integer(counts[verdict]));
    json_object_set_new(report, "undelivered", json_integer(undelivered));
    json_object_set_new(report, "cases", cases);
    puts(json_doc_dump(arena, report));
}

static void print_problem(Arena *arena, const CaseRun *run)
{
    const CaseVerdict verdict = case_verdict(run);
    printf("%s: %s", verdict == CASE_PASSED ? "flaky" : case_verdict_name(verdict),
           text_printable(arena, run->test->name));
    if (run->slot)
        printf(", on %s", run->slot->device->name);
    printf("\n  %s\n", text_printable(arena, case_summary(run)));
    const CaseAttempt *attempt =
        case_is_flaky(run) ? run->earlier->pdata[run->earlier->len - 1] : &run->last;
    if (attempt->screenshot)
        printf("  screenshot: %s\n", text_printable(arena, attempt->screenshot));
    if (attempt->world)
        printf("  host-agent show %s\n", attempt->world->task_id);
}

void results_print(const GPtrArray *runs)
{
    g_autoptr(Arena) arena = arena_new();
    guint flaky = 0, healed = 0;
    for (guint i = 0; i < runs->len; i++) {
        const CaseRun *run = runs->pdata[i];
        const CaseVerdict verdict = case_verdict(run);
        flaky += case_is_flaky(run);
        healed += case_is_healed(run);
        if (verdict == CASE_FAILED || verdict == CASE_ERROR || case_is_flaky(run))
            print_problem(arena, run);
    }
    guint counts[CASE_VERDICTS];
    case_count(counts, runs);
    printf("Passed: %u, failed: %u, errors: %u, skipped: %u\n", counts[CASE_PASSED],
           counts[CASE_FAILED], counts[CASE_ERROR], counts[CASE_SKIPPED]);
    if (flaky > 0 || healed > 0)
        printf("Flaky: %u, healed: %u\n", flaky, healed);
}
