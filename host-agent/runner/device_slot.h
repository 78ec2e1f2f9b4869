/* One of a host's devices, and what runs tasks on it. */
#pragma once

#include "runner/device_list.h"
#include "runner/runner.h"

/* Borrows its parts. No other slot shares the context's journal or its connections. */
typedef struct {
    const DeviceConfig *device;
    DeviceContext context;
} DeviceSlot;
