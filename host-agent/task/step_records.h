/* What a step writes to the journal. Private to this folder. */
#pragma once

#include "task/step.h"

/* Journals the verdict on the step before, the step's other records, its decision and its
 * screenshot, all at once. Nothing may reach the device before this has succeeded. */
bool step_journal_decision(Run *run, Step *step, GError **error);

/* Journals the records and the screenshot of a step for which no decision could be made. */
bool step_journal_attempt(Run *run, const Step *step, GError **error);

/* Journals the step's result, and its outcome if it has one. */
bool step_journal_result(const Run *run, const Step *step, GError **error);

/* A verdict on the world's last step; NULL if that has one already, or expects nothing. */
ProtobufCMessage *step_new_verdict(Arena *arena, const World *world, Pb__Outcome outcome,
                                   Pb__Judge judge);
