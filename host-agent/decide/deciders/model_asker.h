/* Has the model answer `ask` checks. */
#pragma once

#include "deciders/model_decider.h"
#include "task/asker.h"

/* Lives as long as `arena`. The model is shown a screenshot unless vision is off. */
const Asker *model_asker_new(Arena *arena, ModelOptions options);
