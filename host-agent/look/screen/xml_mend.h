/* Rewrites a page source so that nothing an app puts in a text or a class name can break it. */
#pragma once

#include "base/arena.h"

/* The name of every mended element. Its first attribute holds the name that it had. */
#define XML_MENDED "whytap-mended"

/* Keeps the tags and their attributes, each on its own line still, and drops all else. It adds no
 * tag, so a source that was cut off stays so. */
const char *xml_mend(Arena *arena, const char *text);
