/* Why a queued task has not started. */
#pragma once

#include "store/viewer.h"
#include "whytap/v1/task.pb-c.h"

/* Sets waiting_reason on those of the tasks that are queued. It reads nothing if none is. */
bool store_explain_waiting(Store *store, Viewer viewer, Arena *arena, Pb__Task *const *tasks,
                           size_t count, GError **error);
