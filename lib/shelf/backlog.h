/* Embeds the skills that have no vector by the shelf's model. Private to this folder. */
#pragma once

#include "shelf/shelf.h"

/* A thread that does so until it is stopped. The shelf must have an embedder. */
typedef struct Backlog Backlog;

Backlog *backlog_start(const Shelf *shelf);
void backlog_stop(Backlog *backlog);

/* Tries briefly to do it for one skill, if there is an embedder. Any fault is left to the thread.
 */
void backlog_embed_now(const Shelf *shelf, const char *skill_id, Deadline deadline);

/* The same for as many skills as that time allows. The shelf must have an embedder. */
void backlog_catch_up(const Shelf *shelf, Deadline deadline);
