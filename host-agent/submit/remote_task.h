/* A task on the cloud's devices, as whoever submits it sees it. */
#pragma once

#include "cloud/cloud.h"
#include "whytap/v1/task_service.pb-c.h"
#include "world/world.h"

/* Borrows its parts, and is for one thread at a time. */
typedef struct {
    Cloud *cloud;
    gint64 patience_ms; /* how long to keep trying a cloud that is unavailable */
    Deadline stop;
} Submitter;

/* A unary call that is safe to repeat. It is repeated while the cloud is unavailable. */
void *submitter_call(const Submitter *submitter, Arena *arena, const char *method,
                     const ProtobufCMessage *request,
                     const ProtobufCMessageDescriptor *response_type, GError **error);

/* Fails with FAILED_PRECONDITION if the service would ignore a task's options and its flow. Call it
 * once before submitting any flow. */
bool submitter_check_service(const Submitter *submitter, Arena *arena, GError **error);

/* `request` has a task_id, so that sending it again queues nothing new. Fails with
 * FAILED_PRECONDITION, and queues nothing, if the service would ignore its options. */
const Pb__Task *remote_task_submit(const Submitter *submitter, Arena *arena,
                                   const Pb__SubmitTaskRequest *request, GError **error);

typedef struct {
    /* The task as it stands: at first, and whenever it changes. */
    void (*on_task)(void *context, const Pb__Task *task);
    /* Each record of a step once, when the world has it. */
    void (*on_event)(void *context, const World *world, const Event *event);
    void *context;
} RemoteTaskListener;

/* Builds `world` from the task's steps as they come, until it has an ending, whose status may be
 * LOST. After an error the task goes on. */
bool remote_task_follow(const Submitter *submitter, World *world, RemoteTaskListener listener,
                        GError **error);

/* The submitter's `stop` does not cancel this. */
bool remote_task_cancel(const Submitter *submitter, const char *task_id, GError **error);
