/* How a task's skill has fared so far, and whose turn it is: the skill's or the model's. */
#pragma once

#include "flow/rejoin_after_model.h"

typedef enum {
    REPLAY_NONE,     /* the task has no skill */
    REPLAY_ACTIVE,   /* the next step is the skill's */
    REPLAY_PAUSED,   /* the model is to do one step, after which the skill may go on */
    REPLAY_STOPPED,  /* the rest of the task is the model's */
    REPLAY_FINISHED, /* the skill has come to its end */
} ReplayPhase;

/* What the model's latest action was to the skill. */
typedef enum {
    MODEL_ROLE_NONE,
    MODEL_ROLE_JUDGED, /* a choice that must be made afresh each time */
    MODEL_ROLE_REPAIR, /* the step before the due one, on an element that the skill should use */
} ModelRole;

typedef struct {
    Replay replay;
    ReplayPhase phase;
    bool is_picked;  /* the model picked the skill, for a goal with another wording */
    bool may_repair; /* otherwise the model is asked only for what must be judged */

    /* Of the latest pause or stop. */
    const char *reason;
    Obstacle obstacle;
    const char *purpose, *expected_outcome; /* of the step; either may be NULL */

    const char *failure;       /* the first reason that counts against the skill, or NULL */
    const char *missing_value; /* a parameter's value that was not on the screen, or NULL */
    bool starts_elsewhere;     /* the task began on another page than the skill's */
    bool needs_new_route;      /* new targets for the old steps would not repair it */
    bool has_done_last_step;   /* whether or not its checks held */
    bool has_model_acted;      /* on the app, since the latest pause or stop */
    guint model_steps;         /* how many of the skill's steps the model has done */
    ModelRole model_role;
} ReplayStatus;

/* The skill cannot do its due step, for the reason in `move`. Texts are copied to `arena`. */
void replay_status_pause(ReplayStatus *status, Arena *arena, const Move *move);

/* Whether the model is asked for a choice, and not for a repair. */
bool replay_status_asks(const ReplayStatus *status);

/* Takes the model's action during a pause, and hand_back_judge's result for it. */
void replay_status_take_action(ReplayStatus *status, Arena *arena, const ModelAction *action,
                               HandBack result);

/* Ends a pause without handing back. */
void replay_status_stop(ReplayStatus *status, Arena *arena);

/* What the model is told about the pause or the stop. */
const char *replay_status_briefing(const ReplayStatus *status, Arena *arena);

/* The summary of a task that the skill ends. */
const char *replay_status_summary(const ReplayStatus *status, Arena *arena);
