/* The host's own record of its tasks, and the outbox of what the cloud has yet to take.
 * What a function has written is on the disk when it returns. */
#pragma once

#include "event/event.h"
#include "whytap/journal/v1/task_spec.pb-c.h"

/* For one thread at a time. Any number may be open on one folder, in any number of processes. */
typedef struct Journal Journal;

/* Makes the folder and the journal if they are missing, private to the user. `token` is the
 * one under which this agent reports, or NULL. Its outbox is that of the tasks with the same token.
 *
 * A damaged journal is moved to a folder of its own with a warning, and the tasks that can still be
 * read are copied to a new one. That fails with DATA_LOSS while another agent has it open. */
Journal *journal_open(const char *folder, const char *token, GError **error);
void journal_close(Journal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Journal, journal_close)

/* Fails with DATA_LOSS while the folder has a journal that was set aside, and that may hold records
 * which this one lacks. */
bool journal_check_whole(const Journal *journal, GError **error);

/* Keeps every other Journal from running the task, until its end is appended, this one is closed,
 * or the process dies. Fails with ALREADY_EXISTS while another holds it. Appending a task's start
 * holds it too. */
bool journal_hold_task(Journal *journal, const char *task_id, GError **error);

typedef struct {
    const Event *event;
    /* What the cloud is to get: `event`, something else, or NULL for nothing. */
    const Event *report;
    const Pb__TaskSpec *spec; /* with a task's start; may be NULL */
} JournalEntry;

/* Appends all of the entries or none. A task's start fails with ALREADY_EXISTS if its id is taken.
 */
bool journal_append(Journal *journal, const JournalEntry *entries, size_t count, GError **error);

/* Calls `visit` for each of a task's events, in order. `rejection` is the cloud's reason for
 * refusing it, or NULL. Both are borrowed. Fails with NOT_FOUND if there is no such task. */
bool journal_replay(Journal *journal, const char *task_id,
                    void (*visit)(const Event *event, const char *rejection, void *context),
                    void *context, GError **error);

/* Sets `spec` to NULL if the task has none, as when an earlier version started it. */
bool journal_read_spec(Pb__TaskSpec **spec, Journal *journal, Arena *arena, const char *task_id,
                       GError **error);

/* The oldest events that wait for the cloud, a few megabytes at most. A damaged one is kept
 * aside, as if the cloud had refused it. */
typedef struct {
    GPtrArray *events;
    gint64 *ids;
} JournalBatch;

bool journal_next_batch(JournalBatch *batch, Journal *journal, Arena *arena, GError **error);

/* Takes the batch out of the outbox. Those of its events that have a rejection are kept aside, or
 * go on waiting if their task is now another agent's to send. */
bool journal_settle(Journal *journal, const JournalBatch *batch, const char *const *rejections,
                    GError **error);

/* How many events wait in this agent's outbox, or in every agent's; -1 on a fault. */
gint64 journal_count_waiting(Journal *journal, bool of_all, GError **error);

/* The ids of the tasks that have events waiting under another token. */
GPtrArray *journal_list_foreign_tasks(Journal *journal, Arena *arena, bool unfinished_too,
                                      GError **error);

/* Moves one of those to this agent's outbox. */
bool journal_adopt(Journal *journal, const char *task_id, GError **error);

/* Undoes that, with all its events still waiting. Leaves a task that has never moved. */
bool journal_give_back(Journal *journal, const char *task_id, GError **error);

/* Removes the tasks that ended more than `age_ms` ago, and of which the cloud has taken everything.
 */
bool journal_prune(Journal *journal, gint64 age_ms, GError **error);
