/* A step's screenshot, taken on a thread of its own while the model thinks. */
#pragma once

#include "device/device.h"
#include "whytap/v1/step.pb-c.h"

typedef struct {
    /* Set by snapshot_finish. They stay 0 if there was a fault. */
    Pb__Image *for_record;
    Pb__Image *for_model; /* only if it was asked for */
    int width, height;
    GError *fault;

    Arena *arena;
    Device *device;
    bool is_for_model;
    GThread *thread;
} Snapshot;

/* The device belongs to the snapshot until snapshot_finish. It lives as long as `step`. */
Snapshot *snapshot_start(Arena *step, Device *device, bool is_for_model);

/* Waits for it. May be called more than once, and with NULL. */
void snapshot_finish(Snapshot *snapshot);
