/* Where a skill is: the app, and the page with any question that covers it. Pure. */
#pragma once

#include "screen/screen.h"
#include "whytap/v1/host.pb-c.h"

Pb__Platform page_platform(const Screen *screen);

/* The app's id or the site's host name; empty if it is not known. */
const char *page_app(Arena *arena, const Screen *screen);

/* The page's name, and after it " [dialog: QUESTION]" if a dialog is open. A replay therefore
 * confirms a dialog only if its text is the recorded one. */
const char *page_name(Arena *arena, const Screen *screen);

/* The page on which `element` may be acted on. A Close button fits a dialog with any text. */
const char *page_for(Arena *arena, const Screen *screen, const ScreenElement *element);

/* In any case. Numbers may differ in the page's own name, and a count in brackets may come and go.
 * A question of * stands for any, and `wanted` may hold the wildcards of skill/pattern.h. */
bool page_fits(const char *wanted, const char *name);

/* The same, but a number that the goal has too says which page it is: "Invoice 7". */
bool page_fits_goal(const char *wanted, const char *name, const char *goal);

bool page_has_dialog(const Screen *screen);
