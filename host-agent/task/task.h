/* Carries out one goal: look, decide, write it down, act, and again. */
#pragma once

#include "actions/perform.h"
#include "planner/planner.h"
#include "skill/skill.h"
#include "skill_client/skill_client.h"
#include "task/lease.h"
#include "task/recorder.h"
#include "tools/catalog.h"
#include "tools/request.h"
#include "tools/schema.h"

typedef enum {
    VISION_OFF,
    VISION_AUTO, /* only for a screen whose list says next to nothing */
    VISION_ALWAYS,
} Vision;

/* Where a task's skills come from and go to. With all of it zero, it uses none and leaves none. */
typedef struct {
    const SkillClient *skill_client;

    const Skill *file;    /* to follow whatever the goal says, */
    const json_t *values; /* with these for its parameters */
    const GPtrArray *own; /* to choose from, in place of the skill_client's */
    /* Takes a skill that was learned, in place of the skill store. It is borrowed. */
    bool (*keep)(void *context, const Skill *skill, GError **error);
    void *context;
    bool forbids_repair; /* where a skill would hand over, the task fails */
} TaskSkills;

typedef struct {
    const char *goal;
    const char *app;     /* where to start; NULL for wherever the device is */
    bool app_is_foreign; /* it was named by a submitter, who is not to reach this machine's files */
    Scope scope;
    DeviceSettings device;
    Device *lent_device;    /* one that is open, and stays so; NULL to open one at `app` */
    const Planner *planner; /* with NULL, the task fails where its skill would hand over */
    TaskSkills skills;
    const Skill
        *checks; /* its final signs must hold, with its examples, for success; may be NULL */
    bool keeps_screenshots;
    Vision vision; /* when the model is shown one */
    gint64 max_steps;
    gint64 max_seconds; /* 0 for no limit, as is the next */
    gint64 max_tokens;

    Lease *lease; /* NULL if there is no cloud */
    /* Once this is cancelled, the task ends after its current step. NULL for never. */
    const Deadline *wind_down;
} Task;

/* Fails with INVALID_ARGUMENT if the goal or the file mentions a secret that is not set, or `app`
 * is out of scope. */
bool task_check(const Task *task, GError **error);

/* Runs the task into the recorder's world, to its ending, and closes the device. A world that has
 * been started is that of a task that was cut off, and goes on from a fresh look.
 *
 * A task that ends as succeeded or failed, or that is wound down, returns true. Any other has its
 * reason in `error`: CANCELLED, INVALID_ARGUMENT if the capabilities or `app` are wrong,
 * ALREADY_EXISTS if the journal knows its id (then it never starts), and UNAVAILABLE for the rest.
 */
bool task_run(const Task *task, Recorder *recorder, Deadline stop, GError **error);
