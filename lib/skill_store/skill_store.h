/* Where skills are kept and found: in the cloud's database, or in a file of a host's own.
 *
 * Each function below is the SkillService's method of that name, with the same messages, rules and
 * faults. Which roles may call it is for the caller to check. */
#pragma once

#include "base/deadline.h"
#include "llm/embedding_settings.h"
#include "sql/pool.h"
#include "whytap/v1/skill_service.pb-c.h"

/* Any number of threads, and of processes, may use one at once. With an embedding endpoint, it has
 * a thread that embeds the skills that need it. */
typedef struct SkillStore SkillStore;

/* The skill store in a SQLite file, which is made, private to the user, and migrated if need be.
 * Sends nothing. Fails with INVALID_ARGUMENT, naming the variable, if the settings are incomplete,
 * and otherwise as sql_connect and sql_migrate do. */
SkillStore *skill_store_open(const char *path, const EmbeddingSettings *settings, GError **error);

/* The skill store in the cloud's database, which has been migrated. Borrows the pool. */
SkillStore *skill_store_new(SqlPool *pool, const EmbeddingSettings *settings, GError **error);

void skill_store_free(SkillStore *skill_store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkillStore, skill_store_free)

typedef struct {
    const char *action; /* as the audit log names it */
    const char *skill_id;
    const char *detail; /* may be NULL */
} SkillChange;

typedef struct SkillStoreCall SkillStoreCall;

struct SkillStoreCall {
    SkillStore *skill_store;
    Arena *arena;        /* for the response */
    Deadline deadline;   /* bounds the wait for the embedding endpoint */
    const char *author;  /* of a version that is put */
    bool is_operator;    /* a person, whose put brings back a skill that was set aside */
    const char *project; /* whose skills these are; NULL for "default", as a host's own are */
    /* Called within the transaction of each change, which fails with it. May be NULL. */
    bool (*on_change)(Sql *sql, const SkillStoreCall *call, SkillChange change, GError **error);
};

/* These two succeed even if the embedding endpoint is down. */
Pb__SearchSkillsResponse *skill_store_search(const SkillStoreCall *call,
                                             const Pb__SearchSkillsRequest *request,
                                             GError **error);
Pb__PutSkillResponse *skill_store_put(const SkillStoreCall *call,
                                      const Pb__PutSkillRequest *request, GError **error);

Pb__ListSkillsResponse *skill_store_list(const SkillStoreCall *call,
                                         const Pb__ListSkillsRequest *request, GError **error);
Pb__GetSkillResponse *skill_store_get(const SkillStoreCall *call,
                                      const Pb__GetSkillRequest *request, GError **error);
Pb__ListSkillTasksResponse *skill_store_list_tasks(const SkillStoreCall *call,
                                                   const Pb__ListSkillTasksRequest *request,
                                                   GError **error);
Pb__DeleteSkillResponse *skill_store_delete(const SkillStoreCall *call,
                                            const Pb__DeleteSkillRequest *request, GError **error);
Pb__SwitchSkillResponse *skill_store_switch(const SkillStoreCall *call,
                                            const Pb__SwitchSkillRequest *request, GError **error);
Pb__RecordReplayResponse *skill_store_record_replay(const SkillStoreCall *call,
                                                    const Pb__RecordReplayRequest *request,
                                                    GError **error);
