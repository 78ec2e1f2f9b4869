/* Keeps the toasts that appear during a step, since they may be gone by its last read. Private to
 * this folder. */
#pragma once

#include "screen/screen.h"

/* Starts zeroed. Of the two screens, only the messages are set. */
typedef struct {
    Arena *kept_arena;
    Screen kept; /* those that have appeared since messages_forget */
    Arena *shown_arena;
    Screen shown; /* those of the last read */
    guint count;  /* how many have ever appeared */
} Messages;

void messages_clear(Messages *messages);

/* Call with every read, in order. */
void messages_observe(Messages *messages, const Screen *screen);

void messages_forget(Messages *messages);

/* Masks the kept messages again, after a secret has been added. */
void messages_mask(Messages *messages, const ScreenSecret *secrets);

/* Adds the kept messages that `screen` lacks. */
void messages_add_to(const Messages *messages, Arena *arena, Screen *screen);
