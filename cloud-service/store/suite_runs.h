/* The runs of suites, and how each of their cases ended. Every call keeps to the viewer's project.
 */
#pragma once

#include "store/viewer.h"
#include "whytap/v1/suite_service.pb-c.h"

/* `request` has been checked. Fails with ALREADY_EXISTS if its id is another token's or another
 * suite's. A run that has finished stays as it is. */
Pb__SuiteRun *store_put_suite_run(Store *store, Viewer viewer, Arena *arena,
                                  const Pb__PutSuiteRunRequest *request, GError **error);

/* Fails with NOT_FOUND. */
Pb__SuiteRun *store_get_suite_run(Store *store, Viewer viewer, Arena *arena, const char *run_id,
                                  GError **error);

Pb__ListSuiteRunsResponse *store_list_suite_runs(Store *store, Viewer viewer, Arena *arena,
                                                 const Pb__ListSuiteRunsRequest *request,
                                                 GError **error);

Pb__ListCaseResultsResponse *store_list_case_results(Store *store, Viewer viewer, Arena *arena,
                                                     const Pb__ListCaseResultsRequest *request,
                                                     GError **error);

/* Fails with NOT_FOUND. */
bool store_delete_suite_run(Store *store, Viewer viewer, const char *run_id, GError **error);

/* Deletes up to `limit` runs of any project that are older than `age_ms`. Returns how many, or -1.
 */
int store_delete_old_suite_runs(Store *store, gint64 age_ms, int limit, GError **error);
