/* What the skill store's files share. Private to this folder. */
#pragma once

#include "llm/embedder.h"
#include "skill/skill.h"
#include "skill_store/backlog.h"
#include "skill_store/catalog.h"
#include "skill_store/skill_store.h"

/* A reply takes no further skill once it has this much, and so stays under the 4 MiB that clients
 * accept. */
enum { SKILL_STORE_REPLY_BYTES = 3 << 20 };

struct SkillStore {
    Arena *arena; /* written to only while the skill_store is made */
    SqlPool *pool;
    Catalog *catalog;
    Embedder *embedder; /* NULL if there is no endpoint */
    Backlog *backlog;   /* likewise */
    bool is_own;        /* a host's, whose process may end before its backlog has begun */
};

/* Runs `body` in a transaction that holds the skill store's one lock for writers. */
bool skill_store_write(const SkillStore *skill_store,
                       bool (*body)(Sql *sql, void *context, GError **error), void *context,
                       GError **error);

/* Within skill_store_write: tells every catalog that the skill has changed, or is gone. */
bool skill_store_stamp(Sql *sql, const char *skill_id, GError **error);

/* Fails with INVALID_ARGUMENT, naming `field`. */
bool skill_store_check_id(const char *field, const char *id, GError **error);

/* With its record. Version 0 is the current one. Fails with NOT_FOUND. */
Skill *skill_store_read(Sql *sql, Arena *arena, const char *skill_id, guint32 version,
                        GError **error);
