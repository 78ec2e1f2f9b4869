/* A suite's results on standard output. */
#pragma once

#include "suite/case_run.h"

/* Each case that did not pass, and the counts. */
void results_print(const GPtrArray *runs);

void results_print_json(const Suite *suite, const GPtrArray *runs, gint64 undelivered);
