/* The observer that saves a successful task as a skill, and counts a skill's replays. */
#pragma once

#include "deciders/replay_decider.h"
#include "task/observer.h"

/* Where a learned skill goes: to `save` if that is set, else to `client`, else nowhere. */
typedef struct {
    bool (*save)(void *context, const Skill *skill, GError **error); /* it borrows the skill */
    void *context;
    const SkillClient *client;
    bool keeps_new_targets; /* of a repair, even if the task then fails a check at its end */
} SkillDestination;

/* Lives as long as `arena`, and borrows `replay`. With `learns` false it only counts replays.
 * `variables` are the texts that the goal was made from, or NULL. */
TaskObserver *learning_observer_new(Arena *arena, const ReplayStatus *replay,
                                    SkillDestination destination, const json_t *variables,
                                    bool learns);
