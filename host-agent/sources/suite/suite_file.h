/* A list of cases, as YAML. docs/suites.md describes it. Pure, given its FileSource. */
#pragma once

#include "device/upload_files.h"
#include "language/file_source.h"
#include "language/flow.h"

#define SUITE_KEYS                                                                    \
    "format, name, app, variables, labels, skills, files, retries, setup, teardown, " \
    "interruptions, cases, steps"
#define SUITE_CASE_KEYS                                                                     \
    "name, steps, goal, skill, parameters, variables, app, tags, labels, checks, retries, " \
    "setup, teardown, interruptions"

typedef struct Suite Suite;

typedef struct {
    const Suite *suite;
    const char *name;
    int line;
    const char *goal; /* for a case with steps, its name */
    const char *app;  /* where it starts; may be NULL, and may use the built-in variables */
    GPtrArray *tags, *labels;
    gint64 retries;
    const char *stem; /* the start of the names of its recordings */

    /* NULL for a plain goal or skill, which has the next two instead. */
    const Flow *flow;
    const json_t *variables; /* those that the goal was made from */
    const CheckList *checks;

    /* A case that names a skill file. */
    const char *skill_file;
    const Skill *skill;
    const json_t *values;
} SuiteCase;

/* A file that a case may upload. Whether it exists has not been checked. */
typedef struct {
    const char *name;
    const char *file;
    int line;
} SuiteUpload;

struct Suite {
    const char *name;
    const FileSource *files;
    const char *file;
    GPtrArray *sources; /* the names of the files that were read: its own, includes and skills */
    GPtrArray *cases;   /* of SuiteCase; never empty */
    GPtrArray *uploads; /* of SuiteUpload */
};

/* Reads `file`, which is in the source's own folder, and the files that it names. `overrides` are
 * texts for its variables. Fails with INVALID_ARGUMENT, naming the file and the line. */
Suite *suite_read(Arena *arena, const FileSource *files, const char *file, const json_t *overrides,
                  GError **error);

/* Puts the suite's path before a message that starts with a line, and returns false. */
bool suite_locate(const Suite *suite, GError **error);

/* Adds the suite's uploads, but for the names that `files` has. Fails as suite_read does. */
bool suite_add_uploads(const UploadFile **files, Arena *arena, const Suite *suite, GError **error);
