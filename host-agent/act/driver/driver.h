/* What a platform must do to be driven. A driver sends commands and makes no decisions: when to
 * wait, where to touch and whether an action worked are decided above it, in device/.
 *
 * A driver may retry a read. It sends an action once, and fails with UNKNOWN if the action may or
 * may not have happened. */
#pragma once

#include "screen/screen.h"

typedef enum {
    GESTURE_TAP,
    GESTURE_DOUBLE_TAP,
    GESTURE_LONG_PRESS,
    GESTURE_SCROLL, /* the finger stops before it lifts, so the content stops with it */
    GESTURE_FLING,  /* the finger lifts while it is moving */
    GESTURE_DRAG,   /* the finger holds to pick something up, moves, and rests before it lifts */
    GESTURE_SLIDE,  /* a scroll by way of `via`, so that even a short one is not taken for a tap */
} GestureKind;

typedef struct {
    GestureKind kind;
    Point from;
    Point to; /* only for a gesture that moves */
    Point via;
} Gesture;

typedef enum {
    TAP_NOT_BLOCKED,
    TAP_BLOCKED,       /* the app has seen nothing of it */
    TAP_CLICK_BLOCKED, /* the element was touched, and moved away before the click */
} TapGuardResult;

typedef struct {
    const char *text;       /* what screen_parse reads */
    bool is_browser_dialog; /* an alert, confirm or prompt, which blocks the page */
} PageSource;

typedef enum { APP_STATE_UNKNOWN, APP_STOPPED, APP_IN_BACKGROUND, APP_IN_FOREGROUND } AppState;

typedef enum {
    SET_VALUE_UNSUPPORTED, /* nothing was done */
    SET_VALUE_FOCUSED,     /* the control has the focus, and arrow keys may move it */
    SET_VALUE_DONE,        /* the value was sent, and is still to be read back */
} SetValueResult;

typedef struct {
    const char *name; /* without a folder */
    const char *base64;
} FileContent;

typedef struct {
    double latitude, longitude; /* in degrees */
} Location;

typedef enum { LOG_ORDINARY, LOG_CRASH_START, LOG_CRASH_DETAIL } LogLineKind;

typedef struct DeviceDriver DeviceDriver;

/* A function that is marked "optional" is NULL where the platform lacks it. */
typedef struct {
    /* The session. */

    bool (*open)(DeviceDriver *driver, GError **error);
    /* Also called after `open` has failed. */
    void (*close)(DeviceDriver *driver);
    /* Optional. Leaves one empty tab, and no cookie, stored data or permission. Returns false if it
     * cannot be sure of that, and the session must then be closed. */
    bool (*reset_browser)(DeviceDriver *driver);
    /* How many actions have been sent, including those that failed. */
    guint (*action_count)(const DeviceDriver *driver);
    /* Optional. What the server says of the device and its driver; may be NULL. */
    const json_t *(*session_capabilities)(DeviceDriver *driver);

    /* Reads. */

    /* `last` is the screen that was read before, or NULL. */
    bool (*read_source)(DeviceDriver *driver, Arena *arena, const Screen *last, PageSource *source,
                        GError **error);
    /* Optional. The id of the app in the foreground, for a source that lacks it; may be NULL. */
    const char *(*foreground_app)(DeviceDriver *driver, Arena *arena);
    /* Optional. Switches to a browser tab that has opened since the last call. */
    void (*follow_new_tab)(DeviceDriver *driver);
    /* A PNG. */
    GBytes *(*screenshot)(DeviceDriver *driver, Arena *arena, GError **error);
    /* The device's log, oldest line first, with secrets unmasked. Empty if it cannot be read. */
    GPtrArray *(*read_log)(DeviceDriver *driver, Arena *arena);
    /* Optional. Whether a line of that log belongs to the report of a crash. */
    LogLineKind (*classify_log_line)(const char *line);

    /* Touches and keys. */

    bool (*touch)(DeviceDriver *driver, Gesture gesture, GError **error);
    /* Optional, as a pair. Between the two, each read_source notes what is under `point`, and a tap
     * is kept from the app if something else has come there since. */
    void (*set_tap_guard)(DeviceDriver *driver, Point point);
    TapGuardResult (*remove_tap_guard)(DeviceDriver *driver);
    /* Optional, for a platform whose page source does not say what covers an element. If a swipe
     * from `start` would miss `target`, or the page for NULL, shrinks `area` to an uncovered part.
     */
    bool (*avoid_covers)(DeviceDriver *driver, const ScreenElement *target, Point start, Rect *area,
                         GError **error);
    /* Fails with INVALID_ARGUMENT if the platform has no key of that name. */
    bool (*press_key)(DeviceDriver *driver, const char *key, GError **error);
    /* Optional. For a platform whose page source may leave the keyboard out. Says whether it is
     * open, and sets `*area` to where, or to an empty rectangle if that is unknown. */
    bool (*find_keyboard)(DeviceDriver *driver, Rect *area);
    bool (*hide_keyboard)(DeviceDriver *driver, GError **error);
    bool hiding_keyboard_may_submit;

    /* Fields. */

    /* Optional, for a platform whose page source does not reliably show the focus. Waits for an
     * element to have the focus, and returns its handle. Fails with ABORTED if none gets it. */
    const char *(*focused_element)(DeviceDriver *driver, Arena *arena, GError **error);
    /* Goes with `focused_element`. Empty if it cannot be read. */
    Rect (*element_rect)(DeviceDriver *driver, const char *handle);
    /* Replaces the text of the field that has the focus. `handle` is from `focused_element`, or
     * NULL if the driver has no such function. */
    bool (*replace_text)(DeviceDriver *driver, const char *handle, const char *text,
                         GError **error);
    /* Optional. Picks an option of the drop-down list at `point`. */
    bool (*select_option)(DeviceDriver *driver, Point point, const char *option, GError **error);
    /* Optional. Sets a control in the platform's own way, where it has one. */
    bool (*set_value)(DeviceDriver *driver, const ScreenElement *control, const char *value,
                      SetValueResult *result, GError **error);

    /* Files. A browser has the first two functions, and a phone the third. */

    /* Prepares for `choose_file` on the element at `point`, and says whether to tap it first. */
    bool (*expect_file_chooser)(DeviceDriver *driver, Point point, bool *needs_tap, GError **error);
    bool (*choose_file)(DeviceDriver *driver, const FileContent *file, GError **error);
    /* Copies a file to where the file picker of `app` finds it, and returns that place in words. */
    const char *(*push_file)(DeviceDriver *driver, const char *app, const FileContent *file,
                             GError **error);

    /* Dialogs. Each of these fails with NOT_FOUND if none is open. */

    const char *(*dialog_text)(DeviceDriver *driver, Arena *arena, GError **error);
    /* Optional. Without it, a dialog's field is typed into like any other. */
    bool (*fill_dialog)(DeviceDriver *driver, const char *text, GError **error);
    /* Optional. Only for a platform that knows for certain which answer is which. */
    bool (*answer_dialog)(DeviceDriver *driver, bool accept, GError **error);
    /* Optional, as a pair. The labels of a dialog's buttons, and a press of one of them. With
     * neither these nor `answer_dialog`, a button is found on the screen and tapped. */
    GPtrArray *(*dialog_labels)(DeviceDriver *driver, Arena *arena, GError **error);
    bool (*press_dialog_button)(DeviceDriver *driver, const char *label, GError **error);

    /* Apps. All but `open_url` are optional. */

    bool (*open_url)(DeviceDriver *driver, const char *url, GError **error);
    bool (*open_app)(DeviceDriver *driver, const char *id, GError **error);
    bool (*close_app)(DeviceDriver *driver, const char *id, GError **error);
    AppState (*app_state)(DeviceDriver *driver, const char *id);
    /* Whether `id` is the part of the system that asks for a permission on another app's behalf. */
    bool (*is_permission_prompt)(const char *id);

    /* Setting a device up. All are optional. In a browser, `app` is a site's address. */

    bool (*restart_app)(DeviceDriver *driver, const char *app, GError **error);
    /* Erases the app's data, and starts it again. */
    bool (*clear_app)(DeviceDriver *driver, const char *app, GError **error);
    bool (*set_permission)(DeviceDriver *driver, const char *app, const char *permission,
                           bool allow, GError **error);
    bool (*set_location)(DeviceDriver *driver, Location location, GError **error);
    bool (*set_orientation)(DeviceDriver *driver, bool is_landscape, GError **error);
} DeviceDriverOps;

/* The first member of an implementation's own struct. */
struct DeviceDriver {
    const DeviceDriverOps *ops;
};
