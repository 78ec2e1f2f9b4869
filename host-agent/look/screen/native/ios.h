/* The views of XCUITest's sources. */
#pragma once

#include "screen/native/node.h"
#include "screen/xml.h"

#define IOS_TYPE_PREFIX "XCUIElementType"

/* Fills in a node whose `parent` is set. */
void ios_describe(Node *node, Arena *arena, const XmlTag *tag);
