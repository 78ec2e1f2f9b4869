/* Runs one task, from its first record to its last. */
#pragma once

#include "task/decider.h"
#include "task/observer.h"

/* Borrows all its parts. */
typedef struct {
    const TaskSpec *spec;
    const TaskResources *resources;
    Decider *decider;
    TaskObserver *observer; /* may be NULL */
} Task;

/* Fails with INVALID_ARGUMENT if the goal or a check mentions a secret that is not set, if a
 * check has a secret's value, or if the app is out of scope. */
bool task_check(const TaskSpec *spec, const DeviceSettings *device_settings, GError **error);

/* Runs the task into `world`, to its ending. A world that has been started is that of a task that
 * was cut off, and goes on from a fresh look.
 *
 * Returns true if the task ends as succeeded or failed, or is stopped after a step. Otherwise the
 * error is CANCELLED, INVALID_ARGUMENT if the capabilities or the app are wrong, ALREADY_EXISTS if
 * the journal knows its id (then it never starts), or UNAVAILABLE. */
bool task_run(const Task *parts, World *world, GError **error);

/* The same in parts, for a caller that has one step to give at a time. */
typedef struct TaskInProgress TaskInProgress;

/* Lives as long as `arena`. The world has an ending if this fails after the task has started. */
TaskInProgress *task_start(Arena *arena, const Task *parts, World *world, GError **error);

/* Takes the next step. The world has an ending afterwards if that was the last, or if it failed. */
bool task_advance(TaskInProgress *task, GError **error);

/* Ends the task as cancelled, unless it has ended. */
bool task_cancel(TaskInProgress *task, const char *reason, GError **error);

/* What the last step did to the screen, in a sentence. */
const char *task_last_change(const TaskInProgress *task);
