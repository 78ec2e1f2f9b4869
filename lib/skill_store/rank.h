/* Which skills are nearest to a goal. Pure. Private to this folder. */
#pragma once

#include "skill_store/catalog.h"
#include "whytap/v1/skill_service.pb-c.h"

typedef struct {
    const char *skill_id;
    guint32 version;
    double score;
    bool same_wording;
    size_t literal_size; /* of a wording that is the same, without its parameters */
} Candidate;

typedef struct {
    /* The question. */
    Arena *arena;
    const Pb__SearchSkillsRequest *request;
    const char *project;
    guint limit;
    Vector query_vector; /* may be empty */

    /* The answer. */
    size_t eligible;  /* how many skills the request's filters let through */
    bool has_wording; /* one of those has the query's wording */
    size_t by_vector; /* how many of them could be compared by embedding */
    GArray *best;     /* of Candidate, best first */
} Ranking;

/* These suit catalog_use, with a Ranking as `context`. */

/* A quick pass that sets has_wording. It leaves `eligible` 0 only if no skill is eligible. */
void rank_find_wording(const GPtrArray *entries, void *context);

void rank_entries(const GPtrArray *entries, void *context);
