/* The records with which a task begins and ends. Private to this folder. */
#pragma once

#include "task/task.h"

#define STATUS(name) PB__TASK_STATUS__TASK_STATUS_##name

bool life_record_start(const Task *task, Recorder *recorder, GError **error);

/* For a task that was cut off: a result for the action that has none. */
bool life_record_cut(Recorder *recorder, GError **error);

void life_end_as(Pb__TaskFinished *ending, Pb__TaskStatus status, const char *summary);

/* Ends as the world's last step says; false if that is no finish. */
bool life_end_by_finish(Pb__TaskFinished *ending, const World *world);

/* Ends as cancelled or as an error. A lease may put its own reason in `*cause`. */
void life_end_by_fault(Pb__TaskFinished *ending, const Task *task, GError **cause);

bool life_record_end(Pb__TaskFinished *ending, Recorder *recorder, GError **error);
