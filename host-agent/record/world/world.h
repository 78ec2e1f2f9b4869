/* What the agent knows of one task. It is built from the task's events alone, so the journal can
 * always rebuild it. It keeps no prompts and no screens. */
#pragma once

#include "base/json_doc.h"
#include "event/event.h"

/* One step. Every text but `action` may be NULL. */
typedef struct {
    int step_index;
    const char *action;
    const json_t *arguments; /* the executable ones */
    const char *page;        /* the world's page when the event was appended */
    const char *scene_summary;
    const char *rationale;
    const char *thinking;
    const char *purpose;
    const char *expected_outcome;
    Pb__Source source;
    const Pb__SkillUse *skill;    /* may be NULL */
    const Pb__FlowLocation *flow; /* may be NULL */

    const Pb__ApprovalRequest *approval_request; /* NULL unless it was held; without its screen */
    const Pb__ApprovalAnswer *approval_answer;   /* NULL until that wait is over */
    const Pb__StepResult *result;                /* NULL until the action has been tried */
    const Pb__StepVerdict *verdict; /* NULL until the expected outcome has been judged */
} WorldEvent;

typedef struct {
    Arena *arena;
    const char *task_id;
    const char *goal;
    const char *allow;              /* NULL if the task may go anywhere */
    Pb__History history;            /* unspecified until the task has started */
    const char *page;               /* the current one; NULL before the first look */
    GPtrArray *events;              /* of WorldEvent */
    const Pb__TaskFinished *ending; /* NULL until there is one */
    guint model_calls;
    guint64 tokens; /* in and out */
} World;

/* Lives as long as `arena`. */
World *world_new(Arena *arena, const char *task_id);

/* Copies `event`, stamps it with the current page, and returns the copy. */
WorldEvent *world_append(World *world, const WorldEvent *event);

/* Takes in what a journalled event says. Nothing of `event` is borrowed. */
void world_apply(World *world, const Event *event);

/* NULL if there is no step yet. */
const WorldEvent *world_last_event(const World *world);

/* The action in words, such as `tap {"element":2} on button "Save"`. */
const char *world_describe_action(Arena *arena, const WorldEvent *event);

/* What is absent is null. */
json_t *world_event_to_json(Arena *arena, const WorldEvent *event);
json_t *world_to_json(Arena *arena, const World *world);
