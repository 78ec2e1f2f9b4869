/* Asks the project's operators. The uplink delivers the request, and this waits for the answer. */
#pragma once

#include "cloud/cloud.h"
#include "task/approver.h"

/* Lives as long as `arena`. Borrows `cloud`, which nothing else may use. */
Approver *cloud_approver_new(Arena *arena, Cloud *cloud);
