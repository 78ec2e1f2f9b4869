/* A platform reader's result, from which element_list_build makes a Screen. Its texts are not yet
 * shortened, and still hold their secrets. */
#pragma once

#include "screen/screen.h"

typedef struct {
    Role role;
    const char *label;
    const char *scrolled_past; /* the start of `label` that is scrolled away, or NULL */
    const char *value;
    const char *identifier; /* the programmer's name for it; the last resort for a label */
    GPtrArray *options;     /* of texts; NULL unless it is a `select` */
    ElementState state;
    Rect rect;
    Point touch;
    bool hidden; /* behind something: not listed, though a screenshot may show it */
} RawElement;

typedef struct {
    ScreenKind kind;
    const char *page;
    const char *app;
    int width, height;
    bool busy;
    bool keyboard;
    ScreenMore more;
    gint64 scroll;
    GPtrArray *elements; /* of RawElement, in reading order */
} RawScreen;
