/* The inside of a SkillStore. Private to this folder. */
#pragma once

#include "skill_store/backlog.h"
#include "skill_store/catalog.h"

/* A reply takes no further skill once it has this much, and so stays under the 4 MiB that clients
 * accept. */
enum { SKILL_STORE_REPLY_BYTES = 3 << 20 };

struct SkillStore {
    Arena *arena; /* written to only while the store is being opened */
    SqlPool *pool;
    Catalog *catalog;
    Embedder *embedder; /* NULL if there is no endpoint */
    Backlog *backlog;   /* likewise */
    bool is_local;      /* a host's, whose process may exit before the backlog's thread has run */
};
