/* Which of a suite's cases are to run. Pure. */
#pragma once

#include "suite/suite_file.h"

/* Lists of texts. An empty one leaves out no case. */
typedef struct {
    const GPtrArray *names, *tags, *skipped_tags;
} Selection;

/* Of SuiteCase. Fails with INVALID_ARGUMENT if no case has one of the names, or none is left. */
GPtrArray *selection_apply(Arena *arena, const Suite *suite, const Selection *selection,
                           GError **error);
