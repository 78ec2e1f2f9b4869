/* Reading values from the screen by a pattern. Pure. */
#pragma once

#include "screen/screen.h"
#include "whytap/v1/skill.pb-c.h"

/* A text that a pattern may match. */
typedef struct {
    const char *text;
    const ScreenElement *element;
} ReadLine;

/* Of ReadLine: each element's label and value, and then each text after the caption before it. */
GPtrArray *read_list_lines(Arena *arena, const Screen *screen);

/* The variables that `pattern` names and `values` lacks, as an object of texts. With a target, they
 * are read from its value or else its label. NULL unless the screen gives exactly one reading. */
json_t *read_variables(Arena *arena, const Screen *screen, const char *pattern,
                       const Pb__Target *target, const json_t *values);
