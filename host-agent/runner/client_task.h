/* A task whose steps an MCP client decides, one call at a time. It has no limits and no skills. */
#pragma once

#include "deciders/client_decider.h"
#include "runner/runner.h"

typedef struct ClientTask ClientTask;

/* Borrows the context, whose resources must have an open device. Fails as task_run does. */
ClientTask *client_task_start(const DeviceContext *context, const char *goal, GError **error);

/* Journals the call and performs it. Returns what the action did to the screen; its result is the
 * world's last. NULL means that the task has ended with an error. */
const char *client_task_step(ClientTask *task, ClientCall call, GError **error);

/* It has an ending after the client has finished, or after an error. */
const World *client_task_world(const ClientTask *task);

/* Ends the task as cancelled, for `reason`, unless it has ended, and frees it. */
void client_task_close(ClientTask *task, const char *reason);
