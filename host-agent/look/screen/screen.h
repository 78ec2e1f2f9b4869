/* A page source as one short numbered list. Pure: bytes in, values out. */
#pragma once

#include "base/json_doc.h"
#include "screen/role.h"

#include <stdbool.h>

enum { SCREEN_LARGEST_MIB = 32 };

typedef enum {
    SCREEN_ANDROID,
    SCREEN_IOS,
    SCREEN_WEB,
} ScreenKind;

/* In the units that a touch takes. */
typedef struct {
    int x, y, width, height;
} Rect;

typedef struct {
    int x, y;
} Point;

typedef enum {
    ELEMENT_CHECKED = 1 << 0,
    ELEMENT_SELECTED = 1 << 1,
    ELEMENT_DISABLED = 1 << 2,
    ELEMENT_FOCUSED = 1 << 3,
    ELEMENT_SCROLLABLE = 1 << 4,
    ELEMENT_EDITABLE = 1 << 5, /* takes typed text */
    ELEMENT_PASSWORD = 1 << 6, /* its value is masked */
    ELEMENT_COVERED = 1 << 7,  /* the keyboard hides all of it */
    ELEMENT_UNCHECKED = 1 << 8,
    ELEMENT_EXPANDED = 1 << 9,
    ELEMENT_COLLAPSED = 1 << 10,
    ELEMENT_SECRET = 1 << 11,        /* it shows a secret, which its texts here do not */
    ELEMENT_READ_ONLY = 1 << 12,     /* a field that takes no typing; a tap may open a picker */
    ELEMENT_LABEL_GUESSED = 1 << 13, /* its label is a nearby text or an identifier, not its own */
    ELEMENT_UNREADABLE = 1 << 14,    /* it shows content that the source does not describe */
    ELEMENT_OBSCURED = 1 << 15,      /* a view such as a snackbar is drawn over all of it */
    ELEMENT_MULTIPLE = 1 << 16,      /* a `select` or a file input that takes several */
    ELEMENT_VALUE_IS_POSITION = 1 << 17, /* a slider's value is only "37% along its track" */
    ELEMENT_VOLATILE = 1 << 18, /* it changes by itself; set by the device, from several reads */
} ElementState;

/* What an input takes. */
typedef enum {
    INPUT_PLAIN, /* one line of text, or the element is no input */
    INPUT_MULTILINE,
    INPUT_NUMBER,
    INPUT_EMAIL,
    INPUT_PHONE,
    INPUT_URL,
    INPUT_FILE,
    INPUT_STEPPER, /* a slider that has no track, and moves by buttons or arrow keys */
    /* A browser's own pickers, whose values have a fixed format. */
    INPUT_DATE,
    INPUT_TIME,
    INPUT_DATETIME,
    INPUT_MONTH,
    INPUT_WEEK,
    INPUT_COLOR,
} InputKind;

/* The numbers that a slider or a number field takes. */
typedef struct {
    double min, max;
    double step;  /* 0 if unknown */
    double value; /* the current one, which an element's `value` may put in words; NAN if none */
} ValueRange;

/* Where a page or a list has more to show. */
typedef enum {
    SCREEN_MORE_ABOVE = 1 << 0,
    SCREEN_MORE_BELOW = 1 << 1,
    SCREEN_MORE_LEFT = 1 << 2,
    SCREEN_MORE_RIGHT = 1 << 3,
} ScreenMore;

typedef struct {
    ScreenMore more;
    int percent; /* from 0 at the start to 100 at the end; -1 if unknown */
} ScrollPosition;

/* A container in the source, listed or not, that holds two or more listed elements: a row, a card,
 * a section, and last the whole screen. Their ids are consecutive. */
typedef struct ElementGroup {
    int first_id, last_id;
    const struct ElementGroup *parent; /* the next larger one, or NULL */
} ElementGroup;

typedef struct {
    int id; /* counts from 1; what a tool's `element` argument means */
    Role role;
    const char *label; /* NULL if it has none */
    const char *value; /* NULL if it has none */
    /* `value` before it was folded to one line and shortened. Secrets and passwords are masked. */
    const char *whole_value;
    const char *const *options; /* what a web page's `select` offers */
    int option_count;
    int options_omitted;
    ElementState state;
    Rect rect;   /* cut to the part that shows */
    Point touch; /* a point that reaches this element and no other */

    const char *whole_label; /* `label` before it was shortened */
    /* Android's resource id, iOS's identifier, or the web's data-testid or id. NULL if none. */
    const char *test_id;
    InputKind input;
    /* Such as "YYYY-MM-DD", or the types that a file input accepts. NULL if there is none. */
    const char *format;
    /* NULL if unknown. A slider's `rect` is its track, and its `touch` its thumb, if that is known.
     */
    const ValueRange *range;
    const ScrollPosition *scroll; /* NULL unless it scrolls and the source says how far */
    /* Where a swipe on it may go: the part that nothing else covers. A text's is as wide as the row
     * that it is in. On the web, covers are not taken off. */
    Rect gesture_area;
    int parent_id;             /* the nearest element that holds it, such as a row, or 0 */
    const ElementGroup *group; /* the smallest that holds it, or NULL */
} ScreenElement;

typedef struct {
    ScreenKind kind;
    const char *page; /* a short name that stays the same while the page does */
    const char *app;  /* the package or bundle id, or the page's URL; NULL if the source lacks it */
    /* `app` with its secrets, to check where the device is. Never to be shown or stored. */
    const char *place;
    int width, height;
    bool busy;     /* it shows a spinner, or is still loading */
    bool keyboard; /* the source shows one */
    const ScreenElement *elements;
    int count;
    int omitted; /* the elements left out because the list was too long */
    ScreenMore more;
    /* Differs when a web page, or an area of it that shows, is at another offset. 0 if native. */
    gint64 scroll;
    /* Every place that shows a secret, those of elements that are not listed included. */
    const Rect *secret_rects;
    int secret_rect_count;

    int scroll_percent; /* how far a web page has scrolled down */
    /* The `omitted` elements, for checks. They have the id 0, no group and no guessed label. */
    const ScreenElement *omitted_elements;
    /* For checks: every label, and every value but a field's, unshortened and past the list's
     * limit. A sentence with links in it is also here whole. White space is folded. */
    const char *const *texts;
    int text_count;
    /* Toasts and other messages that may soon be gone. They are in `texts` only while listed. */
    const char *const *messages;
    int message_count;
} Screen;

/* Text that must not be shown, and what to show in its place. */
typedef struct {
    const char *text;
    const char *mask;
} ScreenSecret;

/* Reads Android's XML, iOS's XML, or the JSON that screen_web_script returns, whichever `source`
 * is, in UTF-8. `secrets` ends with a row of zeros, and may be NULL; they are masked in every text
 * before it is shortened. Fails with INVALID_ARGUMENT. */
Screen *screen_parse(Arena *arena, const char *source, size_t size, const ScreenSecret *secrets,
                     GError **error);

/* The body of a script for WebDriver's `execute/sync`. It returns a web page's source as a string.
 */
const char *screen_web_script(void);

/* A copy that shares no memory with `screen`. */
Screen *screen_copy(Arena *arena, const Screen *screen);

/* Adds the messages of `earlier` that `screen` lacks, copied into `arena`. The oldest give way
 * past 16. */
void screen_keep_messages(Arena *arena, Screen *screen, const Screen *earlier);

/* NULL if the screen has no such element. */
const ScreenElement *screen_element(const Screen *screen, gint64 id);

/* The page and its list, exactly as the model gets them. Ends with a line break. */
const char *screen_render(Arena *arena, const Screen *screen);

/* An element's line in that list, without its number. */
const char *screen_render_element(Arena *arena, const ScreenElement *element);

/* Any text as the list quotes it: a JSON string that holds no chat template's token. */
const char *screen_quote(Arena *arena, const char *text);

/* The same for at most `limit` bytes of a text, and null for NULL. */
const char *screen_quote_short(Arena *arena, const char *text, size_t limit);

/* One line on what the screen shows; NULL if it shows nothing. */
const char *screen_summary(Arena *arena, const Screen *screen);

/* Whether both show the same things in the same places, and are scrolled alike. */
bool screen_equal(const Screen *a, const Screen *b);

/* What `host-agent screen --json` prints. */
json_t *screen_to_json(Arena *arena, const Screen *screen);
