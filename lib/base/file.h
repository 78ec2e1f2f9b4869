/* Files that users name. */
#pragma once

#include "base/json_doc.h"

#include <stdbool.h>

/* The whole of a file, a pipe or a device. Fails with INVALID_ARGUMENT, naming the path, if it
 * cannot be read or holds more than `limit_mib` MiB. */
GString *file_read(Arena *arena, const char *path, int limit_mib, GError **error);

/* The same as text, without a byte order mark. The file may be UTF-8, or UTF-16 with its mark.
 * Any other encoding would be a guess, so it is an error that names the line. */
char *file_read_text(Arena *arena, const char *path, int limit_mib, GError **error);

/* The same as strict JSON, in which no key may repeat. The error names the line, and quotes nothing
 * of the file, which may hold a key. */
json_t *file_read_json(Arena *arena, const char *path, GError **error);

/* Replaces a file, all at once, and makes its folder if need be. `size` is -1 for a text. Fails
 * with INVALID_ARGUMENT, naming the path. */
bool file_write(const char *path, const char *bytes, gssize size, GError **error);
