/* Chooses the native views to list, and merges a row with its texts into one element. */
#pragma once

#include "screen/native/layout.h"

/* The elements of the chosen nodes, in reading order. Each has a role, and a touch point that does
 * not yet allow for what covers it. */
GPtrArray *merge_nodes(Arena *arena, const Layout *layout, Node *root);
