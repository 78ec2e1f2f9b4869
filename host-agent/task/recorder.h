/* The one way in which a task changes its world: through the journal. */
#pragma once

#include "uplink/uplink.h"
#include "world/world.h"

/* Borrows all its parts. */
typedef struct {
    World *world;
    Journal *journal;
    Uplink *uplink; /* NULL if there is no cloud */
    bool
        withholds_decisions; /* the cloud learns only that the task started, and its final status */
    /* Called for each event once it is durable and the world has it. May be NULL. */
    void (*observe)(void *observer, const World *world, const Event *event);
    void *observer;
} Recorder;

/* Makes each record an event, shortened if it is too large, and journals all of them or none.
 * NULL records are passed over. */
bool recorder_write(Recorder *recorder, ProtobufCMessage *const *records, size_t count,
                    GError **error);

/* A task's world as the journal has it. Fails with NOT_FOUND. */
World *recorder_recall(Arena *arena, Journal *journal, const char *task_id, GError **error);
