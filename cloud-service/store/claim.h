/* Finds a queued task for an idle device. queue.h shows where this fits in. */
#pragma once

#include "store/viewer.h"
#include "whytap/v1/task.pb-c.h"

/* Reserves the oldest task of the viewer's project that suits the device, for `milliseconds`. NULL
 * with no error if there is none, or the project's budget is spent. */
Pb__Task *store_claim_task(Store *store, Viewer viewer, Arena *arena, const Pb__Device *device,
                           const char *claim_id, gint64 milliseconds, GError **error);
