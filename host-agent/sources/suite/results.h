/* A suite's results on the terminal. */
#pragma once

#include "suite/case_run.h"

/* On standard error: how the `number`th of `total` runs ended, and the recordings that it saved. */
void results_print_progress(const CaseRun *run, guint number, guint total);

/* Each case that did not pass or was flaky, and the counts. */
void results_print(const GPtrArray *runs);

void results_print_json(const Suite *suite, const GPtrArray *runs, gint64 undelivered);
