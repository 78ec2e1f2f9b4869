/* What every part of learning knows about the task. Private to this folder. */
#pragma once

#include "base/json_doc.h"
#include "text_match/text_match.h"

typedef struct {
    Arena *arena;
    const char *goal;
    const json_t *values; /* the parameters, and the variables read so far */
    /* Texts of the items that were picked so far. They will differ in another run. */
    GPtrArray *item_texts;
} LearnContext;
