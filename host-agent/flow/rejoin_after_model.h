/* Whether a skill can go on after the model has acted in its place. Pure. */
#pragma once

#include "flow/replay.h"

/* An action that the model has performed. */
typedef struct {
    const char *tool;
    const json_t *arguments;
    const Screen *before, *after;
    bool is_judged; /* the model marked it so */
} ModelAction;

typedef enum {
    HAND_BACK_NOT_YET,   /* the action only looked around, so the step is still to be done */
    HAND_BACK_NEXT_STEP, /* it did the step that was due */
    HAND_BACK_SAME_STEP, /* it closed a dialog that was in the way of that step */
    HAND_BACK_UNPROVEN,  /* it may have done the step, but the screen does not show that */
    HAND_BACK_NEVER,     /* it did something else, so the model must finish the task */
} HandBack;

/* `obstacle` is why the replay left its due step to the model. */
HandBack hand_back_judge(const Replay *replay, Obstacle obstacle, const ModelAction *action);

/* The action's first (0) or second (1) element, or NULL. */
const ScreenElement *model_action_element(const ModelAction *action, int index);
