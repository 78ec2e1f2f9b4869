/* Texts that a task copied from the screen, as reads that a replay repeats. Private to this folder.
 */
#pragma once

#include "learn/context.h"
#include "learn/recording.h"

/* Copies of the recording's steps, with a read before each text that came from a screen. A step
 * whose text cannot be read again, or was worked out from the screen, is marked as derived. */
GPtrArray *learn_reads(const LearnContext *context, const Recording *recording);
