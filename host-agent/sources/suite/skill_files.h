/* The skills that a suite's cases have learned, as files beside it: one for each case and platform.
 */
#pragma once

#include "suite/suite_file.h"

/* The case's skills whose wording is still its goal's. Fails with INVALID_ARGUMENT if a file is
 * bad. */
GPtrArray *skill_files_load(Arena *arena, const SuiteCase *test, GError **error);

/* Replaces the case's skill, or the file that it names, and returns the path. */
const char *skill_files_save(Arena *arena, const SuiteCase *test, const Skill *skill,
                             GError **error);
