/* Gives a task its decider, its observer and its lease, and runs it. */
#pragma once

#include "deciders/model_decider.h"
#include "runner/learning_observer.h"
#include "runner/task_report.h"

typedef struct {
    SkillSource source;
    SkillDestination destination;
    bool forbids_repair; /* where a skill would hand over to the model, the task fails */
} SkillOptions;

/* One device, and all that its tasks share. A caller may copy it, and change it for one task. It
 * borrows its parts, and is for one thread at a time. */
typedef struct {
    TaskSpec defaults; /* the app, scope and limits that the host's settings give */
    TaskResources resources;
    ModelOptions model;
    SkillOptions skills;
    Cloud *cloud;       /* NULL if there is none */
    TaskReport *report; /* for the next task to fill in; may be NULL */
} DeviceContext;

/* Fails with INVALID_ARGUMENT if the task could not start, for a reason that needs no device to
 * find: a secret that is not set, or an app that is out of scope. */
bool runner_check(const DeviceContext *context, const TaskSpec *spec, GError **error);

/* The context's resources. With a cloud they have a lease, through which an operator can cancel the
 * task. A new one lasts as long as `arena`. */
TaskResources runner_resources(Arena *arena, const DeviceContext *context, const char *task_id);

/* As task_run, with those resources. */
bool runner_run(const DeviceContext *context, const TaskSpec *spec, World *world, GError **error);
