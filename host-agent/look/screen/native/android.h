/* The views of UiAutomator2's sources and of `uiautomator dump`. */
#pragma once

#include "screen/native/node.h"
#include "screen/xml.h"

/* Fills in a node whose `parent` is set. */
void android_describe(Node *node, Arena *arena, const XmlTag *tag);
