/* One step of a task. Each stage of the loop fills in its part. */
#pragma once

#include "task/run.h"
#include "task/screenshot.h"

/* How the error of a step starts if its action may or may not have reached the device. */
#define STEP_RESULT_UNKNOWN "it is unknown whether the action happened: "

/* What a decider tells the one that it passes the step to. Each part may be NULL. */
typedef struct {
    const char *briefing;    /* how the task came to be where it is */
    const GPtrArray *offers; /* the skills that may be picked */
} StepHints;

/* An action that the decider left out, because its effect was already there. */
typedef struct {
    const char *tool;
    const json_t *arguments;
    const char *purpose, *expected_outcome;
    const Screen *screen;
} SkippedAction;

typedef enum {
    ACTION_DONE,
    ACTION_FAILED,
    ACTION_UNKNOWN, /* it may or may not have reached the device */
} ActionStatus;

typedef struct {
    Arena *arena; /* lives as long as the step */
    int index;
    StepHints hints;
    Screenshot *screenshot; /* NULL if none is being taken */

    /* Set by the decider. The loop adds the task, the step, the time, the page and the arguments to
     * the decision. */
    Pb__PlannerDecisionRecord *decision;
    json_t *arguments;
    GPtrArray *records;       /* other messages to journal before the decision */
    GPtrArray *skipped;       /* of SkippedAction */
    const char *secret_texts; /* besides the goal, what names the secrets that may be typed */
    int picture_width;        /* of the picture that the decider saw; 0 if there was none */
    bool is_uncounted;        /* a skill scrolls in search of its target */
    bool is_internal;         /* the decider performs it, and nothing reaches the device */
    bool is_from_flow;        /* a person wrote it, so it may use the tools that are for flows */
    bool is_partial_finish;   /* its `finish` ends one sentence of a flow, and not the task */
    const char *failure;      /* in place of a decision: why the task must end as failed */

    /* Set when the decision is journalled: the decider's verdict on the step before, or 0. */
    Pb__Outcome previous_outcome;
    bool is_judged;       /* the decider said that its choice rested on what the screen showed */
    bool is_irreversible; /* it pays, sends or deletes; the decider may set this itself */

    /* Set by approval. */
    bool is_held_back; /* it needed approval, and was not performed */
    gint64 waited_ms;

    /* Set by acting. */
    const Screen *before; /* the screen that the decision was about */
    ActionStatus status;
    bool may_be_retried; /* it failed only because the screen changed first, and did nothing */
    Pb__StepResult *result;
    /* The host's own verdict on the expected outcome, or 0. A decider's `observe` may set it. */
    Pb__Outcome outcome;
} Step;
