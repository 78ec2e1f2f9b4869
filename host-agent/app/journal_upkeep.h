/* What a command does with the journal after its tasks. */
#pragma once

#include "app/settings.h"
#include "task/recorder.h"

/* Waits briefly for the outbox to empty, warns if it does not, and returns how many records are
 * left. */
gint64 journal_upkeep_deliver(const Recorder *recorder);

/* Prunes the journal if --retention-days is set. An error is only a warning. */
void journal_upkeep_prune(const Recorder *recorder, const AgentSettings *settings);
