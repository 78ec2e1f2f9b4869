/* Reads and writes whole tasks, for export and import. */
#pragma once

#include "event/event.h"
#include "store/viewer.h"
#include "whytap/archive/v1/archive.pb-c.h"

/* Takes a task's head, and then each of its records as an Event. */
typedef struct {
    bool (*take)(const ProtobufCMessage *message, void *context, GError **error);
    void *context;
} TaskSink;

/* Gives the task as it was at one moment, and nothing if it is not there. */
bool store_dump_task(Store *store, Viewer viewer, const char *task_id, TaskSink sink,
                     GError **error);

/* The same for each task, oldest first, that was created, heard of or ended at or after `since`,
 * and belongs to `host`. Either may be NULL. */
bool store_dump_tasks(Store *store, Viewer viewer, const Pb__Timestamp *since, const char *host,
                      TaskSink sink, GError **error);

/* Sets `*head` to NULL if there never was such a task. A deleted one's status is UNSPECIFIED. */
bool store_get_head(Pb__TaskHead **head, Store *store, Viewer viewer, Arena *arena,
                    const char *task_id, GError **error);

/* Makes the task's own row what `head` says, but for its totals. A new task that is queued is held,
 * so that no host can claim it. Fails with ABORTED if the row is another task's, or has ended
 * otherwise. */
bool store_put_head(Store *store, Viewer viewer, const Pb__TaskHead *head, GError **error);

/* Lets hosts claim a task that is held, and changes no other. */
bool store_release_task(Store *store, Viewer viewer, const char *task_id, GError **error);

/* Fails with ALREADY_EXISTS if a different record is stored under the event's key. */
bool store_has_event(bool *is_stored, Store *store, Viewer viewer, const Event *event,
                     GError **error);
