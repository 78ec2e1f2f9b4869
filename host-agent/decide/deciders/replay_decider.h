/* The decider that replays a skill's flow. It passes a step on to a fallback decider when there is
 * no skill, when the step must be judged, or when the screen does not match the skill. */
#pragma once

#include "deciders/replay_status.h"
#include "deciders/skill_selection.h"
#include "task/decider.h"

typedef struct {
    SkillSource source;
    Decider *fallback;   /* with NULL, the task fails where its skill would hand over */
    bool forbids_repair; /* the same for a task that starts with a skill, but for judged steps */
} ReplayOptions;

/* Lives as long as `arena`. */
Decider *replay_decider_new(Arena *arena, const ReplayOptions *options);

const ReplayStatus *replay_decider_status(const Decider *decider);
