/* Scrolls through a page and all its lists in search of something. Private to this folder. */
#pragma once

#include "task/wait.h"

enum { SWEEP_MOST_SCROLLS = 200 };

typedef struct {
    const Wait *wait;
    const char *purpose; /* of each scroll */
    bool (*is_found)(void *context, const Screen *screen);
    void *context;
    bool skips_sideways; /* a quick search, which only scrolls up and down */
} SweepOptions;

typedef struct {
    bool is_found;    /* on run_screen, where the sweep has stopped */
    const char *gap;  /* why a part of the page was not seen; NULL if all of it was */
    bool has_skipped; /* `skips_sideways` left something out */
} SweepResult;

/* If nothing is found and there is no gap, each list is back at about where it was. Fails only as
 * the functions of wait.h do. */
bool sweep_page(SweepResult *result, const SweepOptions *options, GError **error);
