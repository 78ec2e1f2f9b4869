/* A screen from a few words. */
#pragma once

#include "check/check.h"
#include "screen/screen.h"

/* `text` is the page's name, and then a line for each line of the screen, whose elements have ";"
 * between them. An element is a role, and then any of :label, =value and one of +on +off +disabled
 * +password. A `row` is as wide as its line, and holds the rest of it. A `list` scrolls. */
const Screen *fake_screen(Arena *arena, const char *text);
