/* Rewrites a page source so that nothing an app puts in a text or a class name can break it. */
#pragma once

#include "base/arena.h"

/* The name of every repaired element. Its first attribute holds the name that it had. */
#define XML_REPAIRED_TAG "whytap-repaired"

/* Keeps the tags and their attributes, on the same line numbers, and drops the rest. It adds no
 * tag, so a source that was cut off is still refused. */
const char *xml_repair(Arena *arena, const char *text);
