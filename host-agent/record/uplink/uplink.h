/* A thread that sends the journal's outbox to the cloud, again and again until it is settled. It
 * has a journal connection and a cloud connection of its own, so no step ever waits for it. */
#pragma once

#include "cloud/cloud.h"
#include "journal/journal.h"

typedef struct Uplink Uplink;

/* Takes over both, and starts with whatever earlier runs have left. That includes tasks that were
 * run under another token, such as a mistyped or a replaced one, unless the cloud has them as
 * another host's. Those with no end may still be running, and are taken only with
 * `takes_unfinished`. */
Uplink *uplink_start(Journal *journal, Cloud *cloud, bool takes_unfinished);

/* Stops at once. What is not settled stays in the outbox. */
void uplink_stop(Uplink *uplink);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Uplink, uplink_stop)

/* Tells it that the outbox has grown. */
void uplink_wake(Uplink *uplink);

/* Waits until all that the outbox holds now is settled. Gives up, with the reason, when nothing has
 * been delivered for `idle_timeout_ms`, when the cloud refuses the token, or at the deadline. */
bool uplink_drain(Uplink *uplink, gint64 idle_timeout_ms, Deadline deadline, GError **error);
