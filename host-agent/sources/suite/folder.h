/* A suite's files on this machine. */
#pragma once

#include "language/recordings.h"
#include "suite/suite_file.h"

/* suite_read for a path. */
Suite *folder_read_suite(Arena *arena, const char *path, const json_t *overrides, GError **error);

/* Writes a recording of a suite that was read so, and returns its path. */
const char *folder_write_recording(Arena *arena, const Suite *suite, const NewRecording *recording,
                                   GError **error);
