/* A step's screenshot, taken on a thread of its own while the model thinks. */
#pragma once

#include "device/device.h"
#include "whytap/v1/step.pb-c.h"

#define SCREENSHOT_RECORD_TYPE "image/webp"

typedef struct {
    /* Set by screenshot_finish. They stay 0 after an error. */
    Pb__Image *for_record;
    Pb__Image *for_model;               /* with the elements' numbers; only if it was asked for */
    const struct PictureSample *sample; /* set with for_model */
    int width, height;
    GError *error;

    Arena *arena;
    Device *device;
    bool is_for_model;
    GThread *thread;
} Screenshot;

/* The device belongs to the screenshot until screenshot_finish. It lives as long as `step`. */
Screenshot *screenshot_start(Arena *step, Device *device, bool is_for_model);

/* Waits for it. May be called more than once, and with NULL. */
void screenshot_finish(Screenshot *screenshot);

/* For one that was taken for the model: a text that is the same for pictures that look the same. */
const char *screenshot_digest(Arena *arena, const Screenshot *screenshot);

/* Takes another, and says whether it looks different from one that was taken for the model. False
 * if it cannot be taken. */
bool screenshot_is_outdated(const Screenshot *screenshot);
