/* What a task takes from the host's skills at its start, and gives back at its end. Neither can
 * fail the task. Private to this folder. */
#pragma once

#include "task/step.h"

/* Starts to follow the skill whose wording is the goal's, or else readies the nearest ones for the
 * model to pick from. */
void memory_recall(Run *run);

/* Counts the replay, and keeps the task as a skill if the model had a part in its success. */
void memory_keep(Run *run, const Pb__TaskFinished *ending);
