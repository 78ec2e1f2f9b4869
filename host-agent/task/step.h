/* A task in progress, and the parts of one step. Private to this folder. */
#pragma once

#include "flow/replay.h"
#include "learn/recording.h"
#include "task/snapshot.h"
#include "task/task.h"
#include "world/progress.h"

/* How the error of a step starts whose action may or may not have reached the device. */
#define STEP_IN_DOUBT "it is unknown whether the action happened: "

/* All that a mismatch may say of such a screen. */
#define RUN_OUT_OF_SCOPE "the screen is outside the task's apps and sites"

/* The skill that a task follows, or has followed. */
typedef struct {
    Replay replay;        /* its skill is NULL if there has been none */
    bool is_steering;     /* the next step is the skill's */
    bool is_picked;       /* by the model, for a goal with other words */
    bool leaves_more;     /* the model goes on after it */
    const char *mismatch; /* why it stopped early, or NULL */
    const char *purpose;  /* of the step at which it did; may be NULL */
    bool is_blameless;    /* it stopped because it is for another start, or for other items */
    bool lacks_item;      /* the latter */
} Following;

typedef struct {
    Arena *arena;
    const Task *task;
    Recorder *recorder;
    World *world;
    Deadline deadline; /* the task's time limit, and the stop signal */
    Device *device;
    const Planner *planner; /* the task's, or NULL once no model may take over */
    Progress *progress;
    GString *change;      /* what the last action did to the screen */
    const char *briefing; /* for the model's next prompt alone; may be NULL */
    GPtrArray *offers;    /* the skills that it may pick with that prompt; may be NULL */
    const char *tools;    /* the names and schemas of those that it was last offered */
    /* The device's tools, described once for each kind of screen, without a picture and with. */
    Pb__PlanRequest *toolsets[SCREEN_WEB + 1][2];
    guint screenshot_faults; /* in a row */
    guint searches; /* a skill's scrolls, which have a bound of their own and not --max-steps */
    Following following;
    Recording *recording; /* NULL if no skill is to be learned */
} Run;

typedef struct {
    Arena *arena;
    int index;
    const char *complaint; /* from `progress`, or NULL */
    Snapshot *snapshot;    /* NULL if none is being taken */

    /* Set by whoever decides. */
    Pb__Source source;
    const char *tool;
    json_t *arguments; /* the executable ones */
    const char *purpose, *expected_outcome;
    Pb__SkillUse *skill;
    bool is_search;    /* a skill scrolls to find its target */
    int picture_width; /* of the picture that the decider saw; 0 if there was none */
} Step;

/* step.c: what every step has, whoever decides it. */

/* Its deadline is `stop`, which the task's lease must guard, and the task's time limit. */
Run run_new(Arena *arena, const Task *task, Recorder *recorder, Device *device, Deadline stop);

bool run_is_in_scope(const Run *run);

/* Reads the screen again as soon as it changes. False if it has not within --settle-ms, or if
 * `patience` is over, or after a fault. */
bool run_await_change(Run *run, Arena *step, Deadline patience, GError **error);

/* How long to wait for an app that keeps changing its screen to show something. */
Deadline run_patience(const Run *run);

/* Starts the step's screenshot, if one is wanted. One that the model is to see is finished too. */
void step_photograph(Run *run, Step *step);

/* The verdict on the world's last step; NULL if it has one, or expects nothing. */
ProtobufCMessage *step_verdict(Arena *arena, const World *world, Pb__Outcome outcome,
                               Pb__Judge judge);

/* Takes the verdict on the previous step out of this one's arguments, as a record or NULL. */
ProtobufCMessage *step_take_verdict(Run *run, Step *step);

/* With none of a model's fields. */
Pb__PlannerDecisionRecord *step_decision(const Run *run, const Step *step);

/* Waits for the screenshot. NULL if there is none to keep. */
ProtobufCMessage *step_screenshot(Run *run, const Step *step);

/* Journals a decision that no model made. Nothing reaches the device before this has succeeded. */
bool step_record(Run *run, Step *step, GError **error);

/* decide.c: asks the model, and journals its decision, with the same promise. */
bool step_decide(Run *run, Step *step, GError **error);

/* act.c: performs the decision, waits for a steady screen, and journals the result. An action that
 * fails is a result like any other: this fails only if the task cannot go on. */
bool step_act(Run *run, Step *step, GError **error);
