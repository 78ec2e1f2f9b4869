/* The recordings of a suite's `do` steps: a skill file for each step and platform. Pure, given the
 * FileSource. */
#pragma once

#include "language/file_source.h"
#include "language/flow.h"

/* A recording that has been learned or repaired, and is still to be written. */
typedef struct {
    const char *name; /* as a FileSource takes it */
    const char *text;
    const char *replaced; /* the text that it takes the place of, or NULL */
} NewRecording;

typedef struct {
    const FileSource *files;
    GPtrArray *unsaved; /* of NewRecording; these hide the files of the same names */
} Recordings;

/* A part of a file's name that any system takes, in the text's own letters. It has no "--", "_" or
 * ".". */
const char *recordings_slug(Arena *arena, const char *text);

/* Sets `skill` to that of the file, or to NULL if there is no such file. Fails with
 * INVALID_ARGUMENT, naming the file and the line. */
bool recordings_read(Skill **skill, const Recordings *recordings, Arena *arena, const char *name,
                     GError **error);

typedef struct {
    Skill *skill;     /* NULL if the sentence is still to be learned */
    const char *name; /* where it is, or is to go */
} FoundRecording;

/* For the `do` whose sentence, filled in with `values`, is `sentence`. Fails as recordings_read. */
bool recordings_find(FoundRecording *found, const Recordings *recordings, Arena *arena,
                     const Statement *statement, ScreenKind kind, const char *sentence,
                     const json_t *values, GError **error);

/* The names that the step's recordings for the platform may have. */
GPtrArray *recordings_list_names(Arena *arena, const Statement *statement, ScreenKind kind);

/* Adds the checks that a person has put under a recording's `finally`. `skill` may be NULL. */
void recordings_add_written_checks(CheckList *checks, Arena *arena, const Skill *skill,
                                   const json_t *values);

/* Adds a skill to the unsaved ones. `replaced` may be NULL. The checks that a person has added to
 * that stay. If it has comments, the new one is NAME.repaired. */
void recordings_add(Recordings *recordings, Arena *arena, const char *name, const Skill *skill,
                    const Skill *replaced);

/* The same for the repair of a skill file that a case names. All its `finally` stays, and the
 * repair is NAME.repaired unless the agent wrote that file. Fails with FAILED_PRECONDITION if the
 * repair has another wording. */
bool recordings_add_repair(Recordings *recordings, Arena *arena, const char *name,
                           const Skill *repair, const Skill *original, GError **error);

/* The lines that the repair removed, after "- ", and those that it added, after "+ ". */
GPtrArray *recordings_list_changes(Arena *arena, const NewRecording *recording);
