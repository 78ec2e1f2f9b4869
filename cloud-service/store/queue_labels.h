/* A task that has options is stored with one more label, and a device whose host applies options
 * claims with it. So a host that would ignore a task's checks never gets that task, even from a
 * replica of an earlier version. Private to this folder. */
#pragma once

#include "sql/value.h"

/* No label of a user's starts with "+". It is always the last. */
#define QUEUE_OPTIONS_LABEL "+options"

/* An expression for a task's own labels. */
#define QUEUE_OWN_LABELS                                                                        \
    "replace(replace(task.labels, ',\"" QUEUE_OPTIONS_LABEL "\"', ''), '\"" QUEUE_OPTIONS_LABEL \
    "\"', '')"

/* A task's or a device's labels, as the column and a claim have them. */
SqlValue queue_labels(Arena *arena, const char *const *labels, size_t count, bool with_options);
