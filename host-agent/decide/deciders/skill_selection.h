/* Which skill a task replays, or which ones the model may pick from. */
#pragma once

#include "skill/skill.h"
#include "skill_client/skill_client.h"
#include "task/run.h"

/* Where a task's skill comes from: the first of these that is set. With none, it uses no skill. */
typedef struct {
    const Skill *file;           /* to replay whatever the goal says, */
    const json_t *file_values;   /* with these for its parameters */
    const GPtrArray *candidates; /* to choose from */
    const SkillClient *client;   /* to search */
    const json_t *variables;     /* the texts that the goal was made from; may be NULL */
} SkillSource;

/* At most one of `skill` and `offers` is set. */
typedef struct {
    const Skill *skill;
    const json_t *values;
    const char *refusal;     /* why the skill must hand over before its first step, or NULL */
    const GPtrArray *offers; /* skills that are near the goal, but have another wording */
} SkillSelection;

/* Fails with INVALID_ARGUMENT if the source's file types a secret that is not set, or uploads a
 * file that was not given. */
bool skill_source_check(const SkillSource *source, const DeviceSettings *device, GError **error);

/* For the run's first screen. Fails with INVALID_ARGUMENT if the source's file does not suit the
 * device. A search that fails is only a warning. */
bool skill_select(SkillSelection *selection, const SkillSource *source, const Run *run,
                  GError **error);
