/* The words for an element's state and input kind, as the list, the JSON and the page script spell
 * them. */
#pragma once

#include "screen/screen.h"

typedef struct {
    const char *name;
    ElementState bit;
    bool listed; /* the model is told; the others follow from the role or the texts */
} StateName;

/* Ends with a row of zeros. */
extern const StateName state_names[];

/* 0 for NULL or an unknown name. */
ElementState state_from_name(const char *name);

/* NULL for INPUT_PLAIN. */
const char *input_name(InputKind kind);

/* INPUT_PLAIN for NULL or an unknown name. */
InputKind input_from_name(const char *name);
