/* Chooses the native views to list, and merges a row with its texts into one element. */
#pragma once

#include "screen/native/layout.h"

/* The elements of the chosen nodes, in reading order. Each has a role, but no touch point yet. */
GPtrArray *merge_nodes(Arena *arena, const Layout *layout, Node *root);
