/* A task's events as lines for a person: live during `run`, and afterwards in `show`. */
#pragma once

#include "world/world.h"

#include <stdio.h>

/* `world` has taken in `event` already. `in_full` adds what is too long to watch go by. */
void timeline_print(FILE *out, const World *world, const Event *event, bool in_full);

/* How the task ended. */
void timeline_print_ending(FILE *out, const World *world);

/* One labelled line, or nothing for a NULL text. */
void timeline_print_line(FILE *out, const char *label, const char *text);
