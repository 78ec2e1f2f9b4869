/* Finds the keyboard's window. An app's package name can look like a keyboard's, so it is not
 * enough. */
#pragma once

#include "screen/native/node.h"

/* Gives NODE_KEYBOARD to each window with NODE_KEYBOARD_APP that types into another app. */
void keyboard_mark_windows(Arena *arena, Node *root);
