/* Chooses the native views that are worth a line, and makes one of a row and its texts. */
#pragma once

#include "screen/layout.h"

/* The elements of the chosen nodes, in reading order. Each has a role, and is aimed at the point
 * that would work if nothing lay over it. */
GPtrArray *outline_make(Arena *arena, const Layout *layout, Node *root);
