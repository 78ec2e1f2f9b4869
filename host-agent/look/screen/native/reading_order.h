/* Reading order, which a source's own order is not: it has views in the order they were added. */
#pragma once

#include "screen/native/node.h"

/* Sorts sibling nodes by their extents: in lines from the top, each from the left. */
void reading_order_sort(GPtrArray *nodes);
