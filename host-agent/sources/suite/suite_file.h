/* A list of goals and skills with checks, as YAML. docs/suites.md describes it. */
#pragma once

#include "flow/check_list.h"

typedef struct {
    const char *name;
    int line;
    const char *goal;
    const json_t *variables; /* those that the goal was made from */
    const char *app;         /* where it starts; may be NULL */
    GPtrArray *tags, *labels;
    const CheckList *checks;

    /* A case that names a skill file. */
    const char *skill_path;
    const Skill *skill;
    const json_t *values;

    /* One that has a goal instead: the start of the paths of the skills that it has learned. */
    const char *stem;
} SuiteCase;

/* A file that a case may upload. Whether it exists has not been checked. */
typedef struct {
    const char *name;
    const char *path;
    int line;
} SuiteUpload;

typedef struct {
    const char *name;
    GPtrArray *cases;   /* of SuiteCase; never empty */
    GPtrArray *uploads; /* of SuiteUpload */
} Suite;

/* Reads the file and the skill files that it names. `overrides` are texts for its variables. Fails
 * with INVALID_ARGUMENT, naming the file and the line. */
Suite *suite_read(Arena *arena, const char *path, const json_t *overrides, GError **error);

/* The same for the text of the file at `path`. The message does not name it. */
Suite *suite_parse(Arena *arena, const char *path, const char *text, const json_t *overrides,
                   GError **error);
