/* What each platform's reader makes of a source, and the listing then makes a Screen of.
 * Its texts are the source's own: whole, and with their secrets. */
#pragma once

#include "screen/screen.h"

typedef struct {
    Role role;
    const char *label;
    const char *unseen; /* the start of `label` that is scrolled away, or NULL */
    const char *value;
    const char *identifier; /* the programmer's name for it, which serves when nothing else does */
    GPtrArray *options;     /* of texts; NULL unless it is a `select` */
    ElementState state;
    Rect rect;
    Point touch;
    bool hidden; /* behind something: not listed, though a screenshot may show it */
} DraftElement;

typedef struct {
    ScreenKind kind;
    const char *page;
    const char *app;
    int width, height;
    bool busy;
    bool keyboard;
    ScreenMore more;
    gint64 scroll;
    GPtrArray *elements; /* of DraftElement, in reading order */
} Draft;
