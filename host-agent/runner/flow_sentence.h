/* A `do` step in progress. It is a task within the task: its deciders and its learning observer see
 * its sentence as the goal, and only its own steps as the history. Private to this folder. */
#pragma once

#include "runner/flow_decider.h"
#include "runner/flow_turn.h"

typedef struct Sentence Sentence;

/* For the turn in which the `do` is due. Returns NULL, and fails the turn, if it cannot start. */
Sentence *sentence_start(const FlowDeciderOptions *options, Turn *turn);

void sentence_free(Sentence *sentence);

/* Decides its next step, or fails the turn. An error is the model's or the device's. */
bool sentence_decide(Sentence *sentence, Turn *turn, GError **error);

bool sentence_perform(Sentence *sentence, const Run *run, const Step *step, GError **error);

/* Takes the result of its step. With `is_interrupted`, the step is judged only at the next
 * sentence_decide, when the screen is its own again. */
bool sentence_observe(Sentence *sentence, const Run *run, Step *step, bool is_interrupted,
                      GError **error);

/* Whether it has finished, and its recording's written checks have held. The recording has then
 * been handed over. */
bool sentence_is_done(const Sentence *sentence);
