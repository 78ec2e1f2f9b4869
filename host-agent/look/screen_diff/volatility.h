/* Finds the elements that change by themselves, such as a clock, a live price or a rotating banner,
 * from successive reads of the screen. Pure.
 *
 * An app's late or animated reaction must not be mistaken for one. So an element is volatile only
 * once it has ticked twice in step with the clock, or has changed three times with no action and
 * is still changing when a reaction would be over. A text that is new in more than its digits,
 * such as "Done" after a countdown, is never volatile. */
#pragma once

#include "screen/screen.h"

typedef struct Volatility Volatility;

/* `reaction_ms` is how long an app may take to react to an action. */
Volatility *volatility_new(gint64 reaction_ms);
void volatility_free(Volatility *volatility);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Volatility, volatility_free)

/* Call with every read, in order. Sets or clears ELEMENT_VOLATILE on each element of `screen`.
 * `follows_action` says that something was done since the read before. */
void volatility_observe(Volatility *volatility, Screen *screen, gint64 now_ms, bool follows_action);

/* Whether an element has changed late after several actions in a row. Further reads, with no
 * action, will show whether it changes by itself. This stays true only for a limited time. */
bool volatility_needs_more_reads(const Volatility *volatility);
