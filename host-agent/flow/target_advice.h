/* What to tell a person who writes targets. Pure. */
#pragma once

#include "screen/screen.h"
#include "whytap/v1/skill.pb-c.h"

/* The shortest authored target that finds this element alone, as YAML on one line. It has an
 * `index` only if nothing else will do. NULL if there is none. */
const char *target_advice_suggest(Arena *arena, const Screen *screen, const ScreenElement *element);

/* A clause that says that the target has no match, and names what comes nearest. */
const char *target_advice_for_none(Arena *arena, const Screen *screen, const Pb__Target *target,
                                   const json_t *values);

/* A clause that lists the target's matches, each with a target that tells it apart. */
const char *target_advice_for_several(Arena *arena, const Screen *screen, const Pb__Target *target,
                                      const json_t *values);

/* `; nearest: "a", "b"`, from the screen's texts. If none is near, it names the first few. */
const char *target_advice_nearest_texts(Arena *arena, const Screen *screen, const char *wanted);
