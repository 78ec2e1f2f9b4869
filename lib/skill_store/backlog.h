/* A thread that embeds the skills that have no vector for the current model. Private to this
 * folder. */
#pragma once

#include "llm/embedder.h"
#include "sql/pool.h"

typedef struct Backlog Backlog;

/* Borrows both. */
Backlog *backlog_start(SqlPool *pool, Embedder *embedder);
void backlog_stop(Backlog *backlog);

/* Embeds one skill on the caller's thread, with a short timeout. If that fails, the backlog's
 * thread does it later. */
void backlog_embed_now(const Backlog *backlog, const char *skill_id, Deadline deadline);

/* The same for as many skills as the timeout allows. */
void backlog_catch_up(const Backlog *backlog, Deadline deadline);
