/* Admits one ClaimTask call at a time for each kind of device. When a task is queued, only one idle
 * device of each kind queries the database, however many are waiting. Private to this folder. */
#pragma once

#include "base/deadline.h"

typedef struct ClaimGate ClaimGate;

ClaimGate *claim_gate_new(void);
void claim_gate_free(ClaimGate *gate);

/* Waits until no other call of this `kind` is inside. False if the deadline comes first. */
bool claim_gate_enter(ClaimGate *gate, const char *kind, Deadline deadline);
void claim_gate_leave(ClaimGate *gate, const char *kind);
