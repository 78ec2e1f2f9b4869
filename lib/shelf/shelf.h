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
typedef struct Shelf Shelf;

/* The shelf in a SQLite file, which is made, private to the user, and migrated if need be. Sends
 * nothing. Fails with INVALID_ARGUMENT, naming the variable, if the settings are incomplete, and
 * otherwise as sql_connect and sql_migrate do. */
Shelf *shelf_open(const char *path, const EmbeddingSettings *settings, GError **error);

/* The shelf in the cloud's database, which has been migrated. Borrows the pool. */
Shelf *shelf_new(SqlPool *pool, const EmbeddingSettings *settings, GError **error);

void shelf_free(Shelf *shelf);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shelf, shelf_free)

typedef struct {
    Shelf *shelf;
    Arena *arena;       /* for the response */
    Deadline deadline;  /* bounds the wait for the embedding endpoint */
    const char *author; /* of a version that is put */
    bool is_operator;   /* a person, whose put brings back a skill that was set aside */
} ShelfCall;

/* Neither of these fails for the embedding endpoint's sake. */
Pb__SearchSkillsResponse *shelf_search(const ShelfCall *call,
                                       const Pb__SearchSkillsRequest *request, GError **error);
Pb__PutSkillResponse *shelf_put(const ShelfCall *call, const Pb__PutSkillRequest *request,
                                GError **error);

Pb__ListSkillsResponse *shelf_list(const ShelfCall *call, const Pb__ListSkillsRequest *request,
                                   GError **error);
Pb__GetSkillResponse *shelf_get(const ShelfCall *call, const Pb__GetSkillRequest *request,
                                GError **error);
Pb__DeleteSkillResponse *shelf_delete(const ShelfCall *call, const Pb__DeleteSkillRequest *request,
                                      GError **error);
Pb__SwitchSkillResponse *shelf_switch(const ShelfCall *call, const Pb__SwitchSkillRequest *request,
                                      GError **error);
Pb__RecordReplayResponse *
shelf_record_replay(const ShelfCall *call, const Pb__RecordReplayRequest *request, GError **error);
