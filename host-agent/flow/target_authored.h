/* Targets that a person wrote in a flow or a check. They take `*`, `index`, and a target under
 * `within`. `values` is an object of the variables' texts, which are never patterns. Pure. */
#pragma once

#include "screen/screen.h"
#include "whytap/v1/skill.pb-c.h"

/* Every element that fits, in reading order. With a `state`, only those in it; with an `index`, at
 * most one. */
GPtrArray *target_authored_find(Arena *arena, const Screen *screen, const Pb__Target *target,
                                const json_t *values);

/* Whether the element is in a state that a target or a check names, such as "on" or "enabled". */
bool target_authored_has_state(const Screen *screen, const ScreenElement *element,
                               const char *state);
