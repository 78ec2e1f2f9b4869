/* What the shelf's files share. Private to this folder. */
#pragma once

#include "llm/embedder.h"
#include "shelf/backlog.h"
#include "shelf/catalog.h"
#include "shelf/shelf.h"
#include "skill/skill.h"

/* A reply takes no further skill once it has this much, and so stays under the 4 MiB that clients
 * accept. */
enum { SHELF_REPLY_BYTES = 3 << 20 };

struct Shelf {
    Arena *arena; /* written to only while the shelf is made */
    SqlPool *pool;
    Catalog *catalog;
    Embedder *embedder; /* NULL if there is no endpoint */
    Backlog *backlog;   /* likewise */
    bool is_own;        /* a host's, whose process may end before its backlog has begun */
};

/* Runs `body` in a transaction that holds the shelf's one lock for writers. */
bool shelf_write(const Shelf *shelf, bool (*body)(Sql *sql, void *context, GError **error),
                 void *context, GError **error);

/* Within shelf_write: tells every catalog that the skill has changed, or is gone. */
bool shelf_stamp(Sql *sql, const char *skill_id, GError **error);

/* Fails with INVALID_ARGUMENT, naming `field`. */
bool shelf_check_id(const char *field, const char *id, GError **error);

/* With its record. Version 0 is the current one. Fails with NOT_FOUND. */
Skill *shelf_read(Sql *sql, Arena *arena, const char *skill_id, guint32 version, GError **error);
