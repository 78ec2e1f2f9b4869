/* Follows a skill from screen to screen. It says what to do next, and touches nothing. Pure. */
#pragma once

#include "screen/screen.h"
#include "skill/skill.h"

typedef struct {
    const Skill *skill;
    const json_t *values; /* a text for each parameter */
    guint next;           /* the index of the step that is due */
    guint needless;       /* how many steps were left out */

    /* The search for the step's target. */
    int scrolls_down, scrolls_up;
    bool is_at_bottom, is_at_top;
} Replay;

typedef enum {
    MOVE_STEP,     /* do the step, then call replay_check */
    MOVE_SCROLL,   /* scroll in search of its target, then call replay_scrolled */
    MOVE_NEEDLESS, /* its effect is there already; call replay_pass */
    MOVE_FINISH,   /* there are no more steps, and the final signs hold */
    MOVE_MISMATCH, /* do nothing on this screen */
} MoveKind;

typedef struct {
    MoveKind kind;
    const char *tool;
    json_t *arguments;
    const char *purpose, *expected_outcome; /* of a mismatch too; either may be NULL */
    const char *answer;                     /* of a finish, if the skill can read it */
    const char *mismatch;                   /* as a clause */
    bool lacks_item; /* the mismatch is that a parameter names something that is not there */
} Move;

/* Whether the step that is due is for this page. */
bool replay_fits_page(const Replay *replay, const Screen *screen);

Move replay_next(const Replay *replay, Arena *arena, const Screen *screen);

/* NULL if the signs of the step that is due hold; otherwise what is wrong, as a clause. */
const char *replay_check(const Replay *replay, Arena *arena, const Screen *screen,
                         bool has_changed);

/* Goes on to the next step. */
void replay_pass(Replay *replay);

void replay_scrolled(Replay *replay, const json_t *arguments, bool has_changed);
