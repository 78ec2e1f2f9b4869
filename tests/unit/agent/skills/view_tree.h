/* A native page source as a tree that a test can rearrange, and then read as a screen. */
#pragma once

#include "screen/screen.h"

typedef struct View {
    const char *name;
    json_t *attributes; /* but for its place */
    bool has_rect;
    Rect rect;
    struct View *parent;
    GPtrArray *children;
} View;

/* NULL unless `bytes` are XML. The root stands for the document. */
View *views_parse(Arena *arena, const char *bytes, size_t size);

const Screen *views_screen(Arena *arena, const View *root);

View *views_add(Arena *arena, View *parent, const char *name, Rect rect, json_t *attributes);
View *views_copy(Arena *arena, const View *view, View *parent);

/* The view and all within it, outermost first. */
GPtrArray *views_list(Arena *arena, View *view);

void views_shift(View *view, int dx, int dy);
