/* Whoever answers an `ask` check. An implementation has this struct as its first member. */
#pragma once

#include "task/step.h"

typedef struct Asker {
    /* Puts a yes-or-no question about the screen to the model, and sets the step's decision and
     * arguments from the reply. `*reason` is the model's own. Fails if there is no clear answer. */
    bool (*ask)(const struct Asker *asker, const Run *run, Step *step, const char *question,
                bool *is_yes, const char **reason, GError **error);
} Asker;
