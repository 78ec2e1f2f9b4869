/* What the files that decide a turn share. Private to them. */
#pragma once

#include "runner/flow_turn.h"
#include "task/wait.h"

/* Names the step after its statement. Nothing reaches the device. `purpose` may be NULL. */
void turn_set_internal(Turn *turn, const char *purpose);

/* Sets the turn's interruption to the one that `screen` shows, and says whether there is one. */
bool turn_find_interruption(Turn *turn, const Screen *screen);

/* A wait that an interruption ends. */
Wait turn_wait(Turn *turn, gint64 timeout_seconds);

/* Call after a wait. Whether the statement must give way to an interruption. */
bool turn_gives_way(Turn *turn, const char *mismatch);

/* Reads the screen again if it may be out of date. */
bool turn_refresh_screen(const Turn *turn, GError **error);

/* Each is turn_decide for one kind of statement. */
bool turn_decide_check(Turn *turn, GError **error);
bool turn_decide_if(Turn *turn, GError **error);
bool turn_decide_repeat(Turn *turn, GError **error);
bool turn_decide_scroll_to(Turn *turn, GError **error);
bool turn_decide_tool(Turn *turn, GError **error);
