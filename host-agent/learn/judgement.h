/* Which choices a replay may repeat, and which it leaves to the model. Private to this folder. */
#pragma once

#include "learn/describe_target.h"
#include "learn/recording.h"

typedef enum {
    CHOICE_CERTAIN,  /* the goal names the element, or there was no choice to make */
    CHOICE_DOUBTFUL, /* it may be repeated while the items that it was picked from stay the same */
    CHOICE_JUDGED,   /* it must be made afresh each time */
} ChoiceKind;

/* For the element of the step at `index` in `route`. */
ChoiceKind judgement_of_choice(const LearnContext *context, const GPtrArray *route, guint index,
                               const Description *description);

/* Fails with FAILED_PRECONDITION if English words of `wording`, such as "every" or "newest", call
 * for a judgement that no step makes. Words can only add a refusal: a goal without them is not
 * trusted for that. */
bool judgement_check_wording(Arena *arena, const GPtrArray *route, const char *wording,
                             GError **error);
