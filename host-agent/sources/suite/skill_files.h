/* The recordings of a suite's case: one for each goal or `do` step, and platform. Pure, given the
 * FileSource. */
#pragma once

#include "language/recordings.h"
#include "suite/suite_file.h"

/* The name of a plain goal's recording. */
const char *skill_files_name(Arena *arena, const SuiteCase *test, ScreenKind kind);

/* The names of those that the case has, for any platform. */
GPtrArray *skill_files_list(Arena *arena, const SuiteCase *test);

/* Fails with INVALID_ARGUMENT, naming the file and the line, if one of those is bad. */
bool skill_files_check(const SuiteCase *test, GError **error);

/* A plain goal's recording, unless the goal has been edited since. One that names no platform
 * serves them all. NULL if there is none. */
Skill *skill_files_find(Arena *arena, const SuiteCase *test, const Recordings *recordings,
                        ScreenKind kind);

/* Whether running the case could make a recording of this name. */
bool skill_files_may_make(const SuiteCase *test, const char *name);
