/* The files that a task may upload. The model knows them only by name, and never sees a path. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

enum { UPLOAD_FILE_MAX_MIB = 25 };

typedef struct {
    const char *name;
    const char *path;
} UploadFile;

/* A list ends with a row of zeros, and NULL is an empty one. */

/* Sets `*files` to a longer copy that has this file. Fails with
 * INVALID_ARGUMENT if the name is not valid, or the file is missing, unreadable or too large. */
bool upload_files_add(Arena *arena, const UploadFile **files, const char *name, const char *path,
                      GError **error);

/* Fails with INVALID_ARGUMENT, listing the names that there are. */
const UploadFile *upload_files_find(const UploadFile *files, const char *name, GError **error);

/* The names, ending with NULL; NULL if there are none. */
const char *const *upload_files_names(Arena *arena, const UploadFile *files);
