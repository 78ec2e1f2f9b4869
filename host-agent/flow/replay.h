/* Follows a skill from screen to screen. It says what to do next, and touches nothing. Pure. */
#pragma once

#include "flow/search.h"
#include "skill/skill.h"

typedef struct {
    const Skill *skill;
    const json_t *values; /* a text for each parameter, and for each variable read so far */
    guint next;           /* the index of the step that is due */
    guint needless;       /* how many steps were left out */
    Search search;        /* for that step's target */
} Replay;

typedef enum {
    MOVE_STEP,     /* do the step, then call replay_check */
    MOVE_SCROLL,   /* scroll in search of its target, then call replay_scrolled */
    MOVE_NEEDLESS, /* its effect is there already; call replay_pass */
    MOVE_READ,     /* take the move's `values` for the replay's, and call replay_pass */
    MOVE_ASK,      /* this step is the model's to do */
    MOVE_FINISH,   /* there are no more steps, and the final checks that need no wait hold */
    MOVE_MISMATCH, /* do nothing on this screen */
} MoveKind;

/* Why the skill cannot do the step itself. */
typedef enum {
    OBSTACLE_OTHER,
    OBSTACLE_PAGE,      /* the step is for another page */
    OBSTACLE_NO_TARGET, /* nothing matches its target */
    OBSTACLE_AMBIGUOUS, /* several elements do */
    OBSTACLE_JUDGED,    /* it is a judged step */
    OBSTACLE_NEW_ITEMS, /* the items among which its target was picked have changed */
} Obstacle;

typedef struct {
    MoveKind kind;
    const char *tool;
    json_t *arguments;
    const char *purpose, *expected_outcome; /* either may be NULL */
    const json_t *values;                   /* of a read */
    const char *answer;                     /* of a finish, if the skill can read it */

    /* Of a mismatch, and of a step for the model. */
    const char *mismatch; /* as a clause */
    Obstacle obstacle;
    const char *missing_value; /* a parameter's value that the screen does not show, or NULL */
} Move;

/* NULL after the last one. */
const FlowStep *replay_due_step(const Replay *replay);

/* Whether the step that is due is for this page. */
bool replay_fits_page(const Replay *replay, const Screen *screen);

Move replay_next(const Replay *replay, Arena *arena, const Screen *screen);

/* NULL if the checks of the step that is due hold; otherwise what is wrong, as a clause. */
const char *replay_check(const Replay *replay, Arena *arena, const Screen *screen,
                         bool has_changed);

/* Goes on to the next step. */
void replay_pass(Replay *replay);

void replay_scrolled(Replay *replay, const json_t *arguments, bool has_changed);
