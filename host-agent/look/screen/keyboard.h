/* Tells a keyboard's window from that of an app that is only named like one. */
#pragma once

#include "screen/node.h"

/* Gives NODE_KEYBOARD to each window with NODE_KEYBOARD_APP that serves another app. */
void keyboard_mark_windows(Arena *arena, Node *root);
