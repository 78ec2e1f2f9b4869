/* `suite --validate`: what can be found wrong with a suite's files without a device. */
#pragma once

#include "suite/suite_file.h"

typedef struct {
    const GPtrArray *devices;  /* of DeviceConfig; may be NULL */
    const UploadFile *uploads; /* with the suite's */
} ValidationOptions;

/* Checks the case's recordings, its uploads, and that one of the devices has all its steps. Fails
 * with INVALID_ARGUMENT, naming the file and the line. */
bool validation_check(const SuiteCase *test, const ValidationOptions *options, GError **error);

/* Says on standard output that the cases are valid, and which sentences have no recording. */
void validation_print(const Suite *suite, const GPtrArray *cases, bool as_json);
