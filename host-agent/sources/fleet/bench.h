/* A device of the rack, and what runs tasks on it. */
#pragma once

#include "fleet/rack.h"
#include "task/station.h"

/* Borrows its parts. The station's journal and connections are its alone. */
typedef struct {
    const RackDevice *device;
    Station station;
} Bench;
