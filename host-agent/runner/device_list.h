/* The file of --devices: the devices that one host serves. */
#pragma once

#include "base/json_doc.h"

typedef struct {
    const char *name;
    const char *appium;
    const json_t *capabilities;
    const char *app;   /* where its tasks start unless they say; may be NULL */
    GPtrArray *labels; /* of texts */
} DeviceConfig;

/* Reads a JSON file of DeviceConfigs. What a device leaves out comes from `defaults`, and a path
 * counts from the file's folder. Fails with INVALID_ARGUMENT, naming the file, and the line or the
 * device. */
GPtrArray *device_list_read(Arena *arena, const char *path, const DeviceConfig *defaults,
                            GError **error);
