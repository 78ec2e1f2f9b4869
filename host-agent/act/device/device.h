/* One phone or browser. This folder holds the policy that is the same on every platform: when a
 * screen is steady, where a touch may land, and whether typing worked. A DeviceDriver sends the
 * commands. For one thread at a time.
 *
 * The device remembers the screen that it last read. A function that reads a new one takes the
 * step's arena and leaves the old screen in it, so pointers into a screen last until the step ends.
 *
 * An action is sent once. If its reply is lost it fails with UNKNOWN, and only a read can tell
 * what happened. */
#pragma once

#include "base/deadline.h"
#include "device/upload_files.h"
#include "driver/driver.h"
#include "screen/screen.h"

typedef struct KeptSession KeptSession;

typedef struct {
    const char *url;
    const json_t *capabilities; /* may be NULL */
    const ScreenSecret *secrets;
    gint64 idle_seconds;       /* the longest gap between commands */
    gint64 wait_seconds;       /* how long to wait for a device that is in use */
    gint64 settle_ms;          /* how long an app may take to show an action's effect */
    const UploadFile *files;   /* ends with a row of zeros; may be NULL */
    DeviceDriver *driver;      /* used in place of Appium, unless it is NULL */
    bool is_reserved;          /* set by device_reserve */
    KeptSession *kept_session; /* NULL for a new session each time */
} DeviceSettings;

typedef struct Device Device;

/* Waits until no other command uses the device, starts a session, opens `app` unless it is NULL,
 * and reads the screen. Borrows what the settings point to. Fails with INVALID_ARGUMENT if the
 * capabilities or `app` are wrong, with CANCELLED, or with UNAVAILABLE. */
Device *device_open(const DeviceSettings *settings, const char *app, Deadline stop, GError **error);

/* Ends the session, unless the settings keep it. */
void device_close(Device *device);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Device, device_close)

const DeviceSettings *device_settings(const Device *device);

/* What kind of screen the capabilities ask for. They may be NULL. */
ScreenKind device_guess_kind(const json_t *capabilities);

/* Whether others than the host's own user may send the device to `url`. In a browser, file: and
 * javascript: reach beyond the web. */
bool device_may_visit(const DeviceSettings *settings, const char *url);

/* Asks the server for its version, with no session. */
const char *device_server_version(Arena *arena, const char *url, Deadline stop, GError **error);

typedef struct {
    guint32 source_ms, screenshot_ms;
    const char *screenshot_error; /* NULL if one was taken */
    const char *source;           /* with secrets unmasked */
    const json_t *capabilities;   /* those that the server gave the session; may be NULL */
} DeviceMeasurement;

/* Times a read of the page source, and a screenshot. */
bool device_measure(Device *device, Arena *arena, DeviceMeasurement *measurement, GError **error);

/* Reading. */

const Screen *device_screen(const Device *device);

/* When that screen was read, on g_get_monotonic_time's clock. */
gint64 device_screen_time(const Device *device);

/* The milliseconds from the device_screen_time of an earlier screen to that of the latest. */
gint64 device_screen_ms_since(const Device *device, gint64 seen_time);

/* Call before each action. From then on, every screen also has the toasts and other messages that
 * have appeared since this call, even those that have gone again. */
void device_start_action(Device *device);

/* Call after that for an action that a person has approved for the latest screen. A press that
 * reads the screen again then refuses one that says anything else. */
void device_require_same_screen(Device *device);

/* The element of the latest screen that `element` of `seen` has become; NULL if that is in doubt.
 * Its label may differ only by a countdown or a clock. This may read the screen to make sure. */
const ScreenElement *device_find_again(Device *device, Arena *step, const Screen *seen,
                                       gint64 seen_time, const ScreenElement *element);

/* The reason code of an action that was not done because its screen had changed. */
#define DEVICE_SCREEN_CHANGED "SCREEN_CHANGED"

/* Always fails, with ABORTED and that reason. */
bool device_refuse_changed_screen(GError **error);

/* Whether the screen is a browser's own alert, confirm or prompt, which only an answer can reach.
 */
bool device_is_blocked(const Device *device);

/* If anything was done since the screen was read, reads it until it is steady: changed, not busy,
 * and the same twice. Gives up after settle_ms if nothing changes, and after five times that if the
 * changes never end. Elements that change by themselves are ignored. */
bool device_settle(Device *device, Arena *step, GError **error);

/* The same whether or not anything was done, for up to `timeout_ms`. */
bool device_await_reaction(Device *device, Arena *step, gint64 timeout_ms, GError **error);

/* The same, but an element that changes by itself ends the wait too. For a caller that tests each
 * screen. */
bool device_await_change(Device *device, Arena *step, gint64 timeout_ms, GError **error);

/* Waits until a screen that was caught changing is steady, which it may already be. */
bool device_await_still(Device *device, Arena *step, GError **error);

/* Reads the screen once more if it may have changed while the model thought, and if that is worth
 * its time: a read that takes seconds is made only when `is_vital`. */
bool device_refresh(Device *device, Arena *step, bool is_vital, GError **error);

/* A PNG. */
GBytes *device_screenshot(Device *device, Arena *arena, GError **error);

/* Touching. No touch on an element lands on the keyboard, or on anything else that covers it. */

typedef enum { DEVICE_TAP, DEVICE_DOUBLE_TAP, DEVICE_LONG_PRESS } DevicePress;

/* In a browser, it follows an element that moves at the last moment. */
bool device_press(Device *device, Arena *step, const ScreenElement *element, DevicePress press,
                  GError **error);

/* Taps wherever `point` is, on the keyboard too. */
bool device_tap_point(Device *device, Point point, GError **error);

/* Moves a finger across `element`, or across the screen for NULL. `direction` has x and y of -1, 0
 * or 1. A fling lets go while moving; otherwise the content stops where the finger does. */
bool device_swipe(Device *device, Arena *step, const ScreenElement *element, Point direction,
                  bool fling, GError **error);

/* Presses on `element`, holds it, moves to `target` and lifts. */
bool device_drag(Device *device, Arena *step, const ScreenElement *element,
                 const ScreenElement *target, GError **error);

/* The same between any two points. */
bool device_drag_points(Device *device, Point from, Point to, GError **error);

/* Inputs and keys. */

/* Replaces an editable element's content with `text`, and fails if characters are lost or changed.
 * The app may format the text, spread it over several boxes or show it elsewhere. `*formatted` is
 * set to what the field holds if it has formatted the text, and otherwise to NULL. */
bool device_type(Device *device, Arena *step, const ScreenElement *field, const char *text,
                 const char **formatted, GError **error);

/* Sets a slider, stepper, wheel, or date or time input, and fails unless it then shows `value`. */
bool device_set_value(Device *device, Arena *step, const ScreenElement *element, const char *value,
                      GError **error);

/* Gives a file to a file input, or to a button that asks for one. A phone's own picker must still
 * be worked through: then `*location` is set to where it has the file, and otherwise to NULL. */
bool device_upload(Device *device, Arena *step, const ScreenElement *element,
                   const UploadFile *file, const char **location, GError **error);

bool device_select(Device *device, const ScreenElement *list, const char *option, GError **error);

/* "enter", "back", "home", "tab", "escape", "backspace", or the arrow "up", "down", "left" or
 * "right", as far as the platform has it. */
bool device_press_key(Device *device, const char *key, GError **error);

bool device_hide_keyboard(Device *device, GError **error);

/* `text` is for a dialog that has a field, and may be NULL. Fails with INVALID_ARGUMENT, and lists
 * the buttons, if none of them clearly gives that answer. */
bool device_answer_dialog(Device *device, Arena *step, bool accept, const char *text,
                          GError **error);

/* Apps. */

bool device_open_app(Device *device, const char *id, GError **error);
bool device_close_app(Device *device, const char *id, GError **error);
bool device_open_url(Device *device, const char *url, GError **error);

/* Setting a device up. `app` is an app's id or, in a browser, a site's address. */

/* The app that the device was opened with, or that the capabilities name. NULL if there is none: a
 * deep link does not say which app opens it. */
const char *device_task_app(const Device *device);

bool device_restart_app(Device *device, const char *app, GError **error);

/* Erases the app's data, and starts it again. */
bool device_clear_app(Device *device, const char *app, GError **error);

/* `permission` is one of the choices of the tool set_permission. */
bool device_set_permission(Device *device, const char *app, const char *permission, bool allow,
                           GError **error);

bool device_set_location(Device *device, Location location, GError **error);
bool device_set_orientation(Device *device, bool is_landscape, GError **error);

/* Incidents. */

/* What became of the app that showed `screen`, in words, if it is not in the foreground; otherwise
 * NULL. */
const char *device_app_incident(Device *device, Arena *arena, const Screen *screen);

/* The latest crash report in the device's log and its last lines, with secrets masked; NULL if
 * there are none to be had. */
const char *device_log_tail(Device *device, Arena *arena);
