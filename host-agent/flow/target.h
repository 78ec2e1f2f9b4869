/* Finding an element by what it is. `values` is an object of the parameters' texts. Pure. */
#pragma once

#include "screen/screen.h"
#include "whytap/v1/skill.pb-c.h"

/* A row's label has several parts, with this between them. A target's label gives the first of
 * them, and * in place of one that may be anything. */
#define TARGET_PART_MARK " | "

/* In an Android id, what ends the package. */
#define TARGET_PACKAGE_END ":id/"

/* Every element that fits. A learned target fits whatever the element's state; for an authored
 * one, see target_authored.h. */
GPtrArray *target_find(Arena *arena, const Screen *screen, const Pb__Target *target,
                       const json_t *values);

/* The state that acting on the element changes: its own, or that of the one switch in its row or
 * under its name. NULL if there is none. */
const char *target_state(const Screen *screen, const ScreenElement *element);

/* In words, such as `button "Delete" beside "milk"`. */
const char *target_describe(Arena *arena, const Pb__Target *target, const json_t *values);

/* A target for this element and its twins, with no parameter in it. */
Pb__Target *target_of_element(Arena *arena, const ScreenElement *element);

/* The names of the parameters that it uses. `target` may be NULL. */
GPtrArray *target_variables(Arena *arena, const Pb__Target *target);

/* Whether a parameter decides which element it is. */
bool target_varies(const Pb__Target *target);

/* The label's parts. They last as long as `arena`. */
char **target_parts(Arena *arena, const char *label);
