/* The one way in which a task changes its world: through the journal. */
#pragma once

#include "uplink/uplink.h"
#include "world/world.h"

/* Borrows all its parts. */
typedef struct {
    Journal *journal;
    Uplink *uplink; /* NULL if there is no cloud */
    /* The cloud learns only that the task started, and its final status. */
    bool withholds_decisions;
    /* Called for each event once it is durable and the world has it. May be NULL. */
    void (*on_event)(void *context, const World *world, const Event *event);
    /* Gives one more record, which is journalled with the task's ending, before it. May be NULL. */
    ProtobufCMessage *(*make_last_record)(void *context, Arena *arena, const World *world);
    void *context;
} Recorder;

/* Makes each record an event, shortened if it is too large, and journals all of them or none.
 * NULL records are skipped. */
bool recorder_write(const Recorder *recorder, World *world, ProtobufCMessage *const *records,
                    size_t count, GError **error);

/* The same for a task's first record, together with its spec. */
bool recorder_write_start(const Recorder *recorder, World *world, Pb__TaskStarted *start,
                          const Pb__TaskSpec *spec, GError **error);

/* A task's world as the journal has it. Fails with NOT_FOUND. */
World *recorder_load_world(Arena *arena, Journal *journal, const char *task_id, GError **error);
