#include "suite/results.h"

#include "base/text.h"

#include <stdio.h>

void results_print_json(const Suite *suite, const GPtrArray *runs, gint64 undelivered)
{
    g_autoptr(Arena) arena = arena_new();
    json_t *cases = json_array();
    for (guint i = 0; i < runs->len; i++) {
        const CaseRun *run = runs->pdata[i];
        json_array_append_new(
            cases, json_pack("{ss ss ss? ss sI so sO?}", "name", run->test->name, "result",
                             case_verdict_name(case_verdict(run)), "device",
                             run->slot ? run->slot->device->name : NULL, "summary",
                             case_summary(run), "milliseconds", (json_int_t)run->milliseconds,
                             "saved", json_doc_string(run->saved), "task",
                             run->world ? world_to_json(arena, run->world) : NULL));
    }
    guint counts[CASE_VERDICTS];
    case_count(counts, runs);
    json_t *report = json_doc_adopt(arena, json_pack("{ss}", "suite", suite->name));
    for (CaseVerdict verdict = 0; verdict < CASE_VERDICTS; verdict++)
        json_object_set_new(report, case_verdict_name(verdict), json_integer(counts[verdict]));
    json_object_set_new(report, "undelivered", json_integer(undelivered));
    json_object_set_new(report, "cases", cases);
    puts(json_doc_dump(arena, report));
}

void results_print(const GPtrArray *runs)
{
    g_autoptr(Arena) arena = arena_new();
    for (guint i = 0; i < runs->len; i++) {
        const CaseRun *run = runs->pdata[i];
        if (run->world && case_verdict(run) != CASE_PASSED)
            printf("%s: %s, on %s\n  %s\n  host-agent show %s\n",
                   case_verdict_name(case_verdict(run)), text_printable(arena, run->test->name),
                   run->slot->device->name, text_printable(arena, case_summary(run)),
                   run->world->task_id);
    }
    guint counts[CASE_VERDICTS];
    case_count(counts, runs);
    printf("Passed: %u, failed: %u, errors: %u, skipped: %u\n", counts[CASE_PASSED],
           counts[CASE_FAILED], counts[CASE_ERROR], counts[CASE_SKIPPED]);
}
