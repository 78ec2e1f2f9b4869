/* The skills that this host can use: the cloud's, or its own. Each function is the SkillService's
 * method of that name. */
#pragma once

#include "cloud/cloud.h"
#include "shelf/shelf.h"

/* Borrows its parts, of which one is set. For one thread at a time. */
typedef struct {
    Cloud *cloud;
    Shelf *shelf;
} Library;

typedef struct {
    const Library *library;
    Arena *arena; /* for the response */
    Deadline deadline;
    bool is_by_hand; /* a person asks, and not a task */
} LibraryCall;

#define LIBRARY_METHODS(X)                 \
    X(search, SearchSkills, search_skills) \
    X(list, ListSkills, list_skills)       \
    X(get, GetSkill, get_skill)            \
    X(put, PutSkill, put_skill)            \
    X(delete, DeleteSkill, delete_skill)   \
    X(switch, SwitchSkill, switch_skill)   \
    X(record_replay, RecordReplay, record_replay)

#define LIBRARY_SIGNATURE(name, Method)                             \
    Pb__##Method##Response *library_##name(const LibraryCall *call, \
                                           const Pb__##Method##Request *request, GError **error)
#define LIBRARY_DECLARE(name, Method, method) LIBRARY_SIGNATURE(name, Method);
LIBRARY_METHODS(LIBRARY_DECLARE)
