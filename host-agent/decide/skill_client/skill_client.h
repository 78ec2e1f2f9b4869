/* The skills that this host can use: the cloud's, or its own. Each function is the SkillService's
 * method of that name. */
#pragma once

#include "cloud/cloud.h"
#include "skill_store/skill_store.h"

/* Borrows its parts, of which one is set. For one thread at a time. */
typedef struct {
    Cloud *cloud;
    SkillStore *skill_store;
} SkillClient;

typedef struct {
    const SkillClient *skill_client;
    Arena *arena; /* for the response */
    Deadline deadline;
    bool is_by_hand; /* a person asks, and not a task */
} SkillClientCall;

#define SKILL_CLIENT_METHODS(X)            \
    X(search, SearchSkills, search_skills) \
    X(list, ListSkills, list_skills)       \
    X(get, GetSkill, get_skill)            \
    X(put, PutSkill, put_skill)            \
    X(delete, DeleteSkill, delete_skill)   \
    X(switch, SwitchSkill, switch_skill)   \
    X(record_replay, RecordReplay, record_replay)

#define SKILL_CLIENT_SIGNATURE(name, Method)     \
    Pb__##Method##Response *skill_client_##name( \
        const SkillClientCall *call, const Pb__##Method##Request *request, GError **error)
#define SKILL_CLIENT_DECLARE(name, Method, method) SKILL_CLIENT_SIGNATURE(name, Method);
SKILL_CLIENT_METHODS(SKILL_CLIENT_DECLARE)
