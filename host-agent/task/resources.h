/* What a task runs with. Unlike its TaskSpec, none of this is journalled. */
#pragma once

#include "device/device.h"
#include "task/approver.h"
#include "task/lease.h"
#include "task/recorder.h"

/* Borrows all its parts. */
typedef struct {
    DeviceSettings device_settings;
    Device
        *open_device; /* one that stays open after the task; NULL to open one at the spec's app */
    Recorder recorder;
    bool keeps_screenshots;
    const struct Asker *asker; /* for `ask` checks; NULL if there is no model */
    Lease *lease;              /* NULL if there is no cloud */
    Approver *approver;        /* NULL if nobody can be asked */

    Deadline stop; /* once it is cancelled, the task ends at once */
    /* Once this is cancelled, the task ends after its current step. NULL for never. */
    const Deadline *stop_after_step;
} TaskResources;
