/* What a search needs of every skill, in memory. It is checked against the database at each use,
 * by the stamps, so it is never behind a commit. Private to this folder. */
#pragma once

#include "skill_store/vector.h"
#include "sql/pool.h"

/* A skill's current version. */
typedef struct {
    const char *skill_id; /* its key, as database.h has it */
    const char *project;
    gint64 stamp;
    guint32 version;
    bool is_active;
    int platform;
    const char *app;
    const char *wording;
    const char *goal_terms;
    const char *text_terms;
    Vector vector;
} Entry;

/* Any number of threads may use one at once. */
typedef struct Catalog Catalog;

/* Lives as long as the arena, and borrows the rest. It holds the vectors of `model`. */
Catalog *catalog_new(Arena *arena, SqlPool *pool, const char *model);

/* Calls `use` with every Entry, which it must not keep. Other users wait meanwhile. */
bool catalog_use(Catalog *catalog, void (*use)(const GPtrArray *entries, void *context),
                 void *context, GError **error);
