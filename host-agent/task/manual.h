/* A task whose steps a client decides, one call at a time. They are recorded as any others. */
#pragma once

#include "task/station.h"

typedef struct Manual Manual;

/* Borrows the station, whose task has a device on loan. Fails as task_run does. */
Manual *manual_start(const Station *station, const char *goal, GError **error);

/* Journals the call and performs it. `arguments` are as the model would give them, and
 * `picture_width` is that of the picture that the client has seen, or 0. Returns what the action
 * did to the screen; its result is the world's last. NULL means that the task has ended by a fault.
 */
const char *manual_step(Manual *manual, const char *tool, const json_t *arguments,
                        int picture_width, GError **error);

/* It has an ending after a finish, or a fault. */
const World *manual_world(const Manual *manual);

/* Ends the task as cancelled, for `reason`, unless it has ended. */
void manual_close(Manual *manual, const char *reason);
