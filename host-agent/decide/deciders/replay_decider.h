/* The decider that replays a skill's flow. It passes a step on to a fallback decider when there is
 * no skill, or when the screen does not match the skill. */
#pragma once

#include "deciders/skill_selection.h"
#include "flow/replay.h"
#include "task/decider.h"

typedef struct {
    SkillSource source;
    Decider *fallback;   /* with NULL, the task fails where its skill would hand over */
    bool forbids_repair; /* the same, for a task that starts with a skill */
} ReplayOptions;

/* How the task's skill has fared so far. */
typedef struct {
    Replay replay;        /* its skill is NULL if there has been none */
    bool is_active;       /* the next step is the skill's */
    bool is_picked;       /* the model picked it, for a goal with another wording */
    const char *mismatch; /* why it stopped early, or NULL */
    bool lacks_item;      /* it stopped because the goal's item is not on the screen */
    bool is_blameless;    /* that, or it is for another starting page */
} ReplayStatus;

/* Lives as long as `arena`. */
Decider *replay_decider_new(Arena *arena, const ReplayOptions *options);

const ReplayStatus *replay_decider_status(const Decider *decider);
