/* The file that `doctor --report` writes, for a user to attach to a bug report. */
#pragma once

#include "device/device.h"

typedef struct {
    const char *appium_url;
    const char *appium_version;           /* NULL if the server did not answer */
    const DeviceSettings *settings;       /* NULL if they could not be read */
    const Screen *screen;                 /* NULL if the device could not be opened */
    const DeviceMeasurement *measurement; /* likewise */
    const json_t *checks;
} DoctorFindings;

/* Writes them as JSON, without secrets, passwords and keys. */
bool doctor_report_write(const char *path, const DoctorFindings *findings, GError **error);
