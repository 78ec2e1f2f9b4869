/* Where a suite's files come from: a folder, or a bundle in memory. A file's name is its path from
 * the suite's folder. An implementation has this struct as its first member, and may be used by
 * several threads at once. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

typedef struct FileSource FileSource;

/* Errors are INVALID_ARGUMENT, and name the file. */
struct FileSource {
    const char *folder; /* what messages put before a name; "." for nothing */
    bool (*has)(const FileSource *source, const char *name);
    const char *(*read_text)(const FileSource *source, Arena *arena, const char *name,
                             GError **error);
    /* A path on this machine at which the file can be read for as long as `arena` lives. */
    const char *(*local_path)(const FileSource *source, Arena *arena, const char *name,
                              GError **error);
};

/* The file as a message names it. */
const char *file_source_path(const FileSource *source, Arena *arena, const char *name);

/* The name of the file that the file `from` calls `path`. It has no "." part, and ".." only at its
 * start. */
const char *file_source_resolve(Arena *arena, const char *from, const char *path);
