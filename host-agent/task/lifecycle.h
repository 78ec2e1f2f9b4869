/* The records with which a task begins and ends. Private to this folder. */
#pragma once

#include "task/resources.h"
#include "task/spec.h"

#define TASK_STATUS(name) PB__TASK_STATUS__TASK_STATUS_##name

bool lifecycle_journal_start(const TaskResources *resources, World *world, const TaskSpec *spec,
                             GError **error);

/* For a task that was cut off: gives its last step a result, if that has none. */
bool lifecycle_journal_interruption(const Recorder *recorder, World *world, GError **error);

bool lifecycle_journal_end(const Recorder *recorder, World *world, Pb__TaskFinished *ending,
                           GError **error);

void lifecycle_set_ending(Pb__TaskFinished *ending, Pb__TaskStatus status, const char *summary);

/* Sets the ending if the world's last step is one that ends a task. */
void lifecycle_set_ending_from_last_step(Pb__TaskFinished *ending, const World *world);

/* Sets the ending to cancelled or error. `lease` may be NULL, and may put its own reason in
 * `*cause`. */
void lifecycle_set_ending_from_error(Pb__TaskFinished *ending, Lease *lease, GError **cause);
