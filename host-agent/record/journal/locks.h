/* How the agents on one state folder keep out of each other's way: locks on the bytes of one file,
 * which the kernel frees when their process dies. Private to this folder. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Two of these conflict even within one process. */
typedef struct Locks Locks;

/* Makes the folder if it is missing, and waits until no other agent is opening the journal. None
 * can begin to until locks_end_opening. */
Locks *locks_open(const char *folder, GError **error);
void locks_end_opening(Locks *locks);
void locks_close(Locks *locks);

/* Whether another has the journal open. */
bool locks_are_shared(const Locks *locks);

/* A note for whoever opens the journal next, that it may be damaged. */
void locks_set_suspect(Locks *locks, bool is_suspect);
bool locks_is_suspect(const Locks *locks);

/* Fails with ALREADY_EXISTS if another holds it. */
bool locks_hold_task(Locks *locks, const char *task_id, GError **error);
void locks_release_task(Locks *locks, const char *task_id);
