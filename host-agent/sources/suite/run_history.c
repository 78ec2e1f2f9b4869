#include "suite/run_history.h"

#include "base/fault.h"
#include "base/text.h"
#include "message/message.h"
#include "message/timestamp.h"
#include "suite/failure.h"
#include "whytap/v1/suite_service.pb-c.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_DEVICE = 128 };

static const Pb__CaseOutcome outcomes[CASE_VERDICTS] = {
    [CASE_PASSED] = PB__CASE_OUTCOME__CASE_OUTCOME_PASSED,
    [CASE_FAILED] = PB__CASE_OUTCOME__CASE_OUTCOME_FAILED,
    [CASE_ERROR] = PB__CASE_OUTCOME__CASE_OUTCOME_ERROR,
    [CASE_SKIPPED] = PB__CASE_OUTCOME__CASE_OUTCOME_SKIPPED,
};

static Pb__CaseResult *describe_case(Arena *arena, const CaseRun *run, guint position)
{
    Pb__CaseResult *result = message_new(arena, &pb__case_result__descriptor);
    result->position = position;
    result->name = run->test->name;
    result->outcome = outcomes[case_verdict(run)];
    result->flaky = case_is_flaky(run);
    result->healed = case_is_healed(run);
    result->duration_ms = run->milliseconds;
    if (run->slot) {
        const char *device = run->slot->device->name;
        result->device = arena_copy(arena, device, MIN(strlen(device), LONGEST_DEVICE));
    }
    if (run->is_pinned)
        result->variant = result->device;
    if (run->last.world)
        result->task_id = run->last.world->task_id;
    GPtrArray *earlier = arena_list(arena);
    for (guint i = 0; i < run->earlier->len; i++)
        g_ptr_array_add(earlier, (char *)((CaseAttempt *)run->earlier->pdata[i])->world->task_id);
    MESSAGE_SET_LIST(result, earlier_task_ids, earlier);

    const WorldEvent *failing = failure_find_step(&run->last);
    const TaskReport *report = &run->last.report;
    result->failed_step = failing ? failing->step_index : 0;
    result->file = report->file ? report->file : run->test->suite->file;
    result->line = (guint32)(report->file ? report->line : run->test->line);
    return result;
}

static bool send_parts(const Submitter *submitter, Pb__SuiteRun *run, const GPtrArray *runs,
                       GError **error)
{
    for (guint first = 0; first < runs->len; first += EVENT_MOST_CASES) {
        g_autoptr(Arena) arena = arena_new();
        const guint end = MIN(first + EVENT_MOST_CASES, runs->len);
        GPtrArray *cases = arena_list(arena);
        for (guint i = first; i < end; i++)
            g_ptr_array_add(cases, describe_case(arena, runs->pdata[i], i + 1));
        Pb__PutSuiteRunRequest *request =
            message_new(arena, &pb__put_suite_run_request__descriptor);
        request->run = message_copy(arena, &run->base);
        if (end == runs->len)
            request->run->finished_at = timestamp_new(arena, g_get_real_time());
        MESSAGE_SET_LIST(request, cases, cases);
        if (!submitter_call(submitter, arena, "SuiteService/PutSuiteRun", &request->base,
                            &pb__put_suite_run_response__descriptor, error))
            return false;
    }
    return true;
}

void run_history_send(const Submitter *submitter, const Suite *suite, const GPtrArray *runs,
                      RunSummary summary)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    Pb__SuiteRun *run = message_new(arena, &pb__suite_run__descriptor);
    run->run_id = event_new_task_id(arena);
    run->suite = text_shorten(arena, suite->name, EVENT_LONGEST_NAME, "…");
    run->fleet = summary.is_on_fleet;
    run->interrupted = summary.was_interrupted;
    run->started_at = timestamp_new(arena, summary.started_at);
    if (send_parts(submitter, run, runs, &error))
        fprintf(stderr, "        stored   as suite run %s\n", run->run_id);
    else if (!fault_is(error, FAULT_UNIMPLEMENTED)) /* a service of version 0.1.0 keeps none */
        g_warning("this run is missing from the suite's history: %s", error->message);
}
