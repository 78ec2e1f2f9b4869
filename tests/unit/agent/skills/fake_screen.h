/* A screen from a few words. */
#pragma once

#include "check/check.h"
#include "screen/screen.h"

/* `text` is the page's name, and then a line for each line of the screen, whose elements have ";"
 * between them and form a group. An element is a role, and then any of :label, =value, one of +on
 * +off +disabled +password +guessed, and #id. A `row` is as wide as its line, and holds the rest of
 * it. A `list` scrolls, and holds the indented lines after it. */
const Screen *fake_screen(Arena *arena, const char *text);
