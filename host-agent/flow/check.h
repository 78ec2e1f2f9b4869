/* Checking a skill's signs against the screen. Pure. */
#pragma once

#include "screen/screen.h"
#include "whytap/v1/skill.pb-c.h"

#define CHECK_KIND(kind) PB__SIGN_KIND__SIGN_KIND_##kind

typedef struct {
    const Screen *screen;
    bool has_changed;         /* since before the step */
    const Pb__Target *target; /* the step's; may be NULL */
    const json_t *values;     /* the parameters' */
    /* A person wrote the check. Then a page's numbers count, and a screen that is empty or still
     * loading does not show that a text is gone. */
    bool is_strict;
} CheckContext;

/* NULL if all the signs hold; otherwise what is wrong, as a clause. Unless the context is strict,
 * it leaves out those that scroll or ask the model. */
const char *checks_find_mismatch(Arena *arena, Pb__Sign *const *signs, size_t count,
                                 const CheckContext *context);

/* Whether the screen or a toast has the text as whole words, in any case. What is typed into a
 * field is not something that the app shows. */
bool check_is_shown(const Screen *screen, const char *text);
