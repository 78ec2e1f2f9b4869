/* Android's or iOS's XML as a tree of nodes. */
#pragma once

#include "screen/native/node.h"

typedef struct {
    ScreenKind kind;
    Node *root;        /* stands for the screen, and has its rectangle; its children are windows */
    GPtrArray *toasts; /* their texts */
} Tree;

/* Fails with INVALID_ARGUMENT. */
bool tree_read(Tree *tree, Arena *arena, const char *xml, GError **error);
