/* The devices that one host serves. */
#pragma once

#include "base/json_doc.h"

typedef struct {
    const char *name;
    const char *appium;
    const json_t *capabilities;
    const char *app;   /* where its tasks start unless they say; may be NULL */
    GPtrArray *labels; /* of texts */
} RackDevice;

/* Reads a JSON file of RackDevices. What a device leaves out comes from `defaults`, and a path
 * counts from the file's folder. Fails with INVALID_ARGUMENT, naming the file, and the line or the
 * device. */
GPtrArray *rack_read(Arena *arena, const char *path, const RackDevice *defaults, GError **error);
