/* A suite's results as JUnit XML. */
#pragma once

#include "suite/case_run.h"

/* Writes the report, and the failures' screenshots in a folder beside it. The timelines and the
 * screenshots come from the journal. */
bool junit_write(const char *path, const Suite *suite, const GPtrArray *runs, Journal *journal,
                 GError **error);
