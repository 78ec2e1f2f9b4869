/* Embeds the skills that have no vector by the skill store's model. Private to this folder. */
#pragma once

#include "skill_store/skill_store.h"

/* A thread that does so until it is stopped. The skill store must have an embedder. */
typedef struct Backlog Backlog;

Backlog *backlog_start(const SkillStore *skill_store);
void backlog_stop(Backlog *backlog);

/* Tries briefly to do it for one skill, if there is an embedder. Any fault is left to the thread.
 */
void backlog_embed_now(const SkillStore *skill_store, const char *skill_id, Deadline deadline);

/* The same for as many skills as that time allows. The skill store must have an embedder. */
void backlog_catch_up(const SkillStore *skill_store, Deadline deadline);
