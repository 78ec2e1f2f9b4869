/* The world and the screen as a prompt. Pure. Its size is bounded however long the task runs. */
#pragma once

#include "screen/screen.h"
#include "world/world.h"

enum {
    PROMPT_RECENT_STEPS = 20, /* older ones are folded into one line */
    PROMPT_NOTES = 30,        /* the newest that are shown */
};

typedef struct {
    const World *world;
    const Screen *screen;
    /* Each of these is NULL or 0 where it does not apply. */
    const char *change;     /* what the last action did to the screen */
    const char *complaint;  /* why the task seems to be going nowhere */
    const char *briefing;   /* how the task came to be where it is */
    const char *offers;     /* the skills that the model may pick */
    const char *only_allow; /* the screen is outside these apps and sites, and is not shown */
    int picture_width, picture_height;
    GDateTime *now;
    gint64 steps_left;          /* this one included */
    bool confirms_irreversible; /* such actions wait for a person */
} Situation;

/* The same for every step of every task, so that providers can cache it and the cloud stores it
 * once. */
const char *prompt_system(void);

const char *prompt_user(Arena *arena, const Situation *situation);
