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
    bool hidden;   /* behind something: not listed, though a screenshot may show it */
    bool untested; /* it seems visible, but its touch was not tested, so it must not be listed */

    const char *test_id;
    InputKind input;
    const char *format;
    const ValueRange *range;
    const ScrollPosition *scroll;
    Rect gesture_area; /* empty stands for `rect` */
    /* Its level in the source's tree, from 1, and that of the deepest container which holds both it
     * and the element before it. A container holds itself. */
    int depth, shared_depth;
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
    int scroll_percent;
    GPtrArray *sentences; /* texts that span several elements */
    GPtrArray *messages;  /* texts of toasts and the like */
} RawScreen;
