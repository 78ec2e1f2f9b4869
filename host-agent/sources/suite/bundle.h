/* All the files that one case needs, in memory, so that another machine can run it. */
#pragma once

#include "suite/suite_file.h"

typedef struct {
    const char *name; /* as a FileSource takes it; it is never used as a path */
    const char *bytes;
    size_t size;
} BundleFile;

/* Of BundleFile: the suite's file, which is first, the files that it names, the case's recordings
 * for all platforms, and the suite's uploads. Fails with INVALID_ARGUMENT if one cannot be read. */
GPtrArray *bundle_pack(Arena *arena, const SuiteCase *test, GError **error);

/* A source that has those files and no others, whatever the suite names. Borrows them. An upload is
 * written to a private temporary folder, for as long as the arena that asked for it lives. */
const FileSource *bundle_open(Arena *arena, const GPtrArray *files);
