/* The commands that the Android and iOS drivers share. Private to this folder. */
#pragma once

#include "driver/driver.h"

bool native_check_app_id(const char *id, GError **error);

/* Runs a `mobile:` script on an app. `id_key` is what the platform calls the script's argument. */
bool native_send_to_app(DeviceDriver *driver, const char *script, const char *id_key,
                        const char *id, GError **error);
AppState native_app_state(DeviceDriver *driver, const char *id_key, const char *id);

bool native_open_deep_link(DeviceDriver *driver, const char *url, GError **error);

/* Fails with INVALID_ARGUMENT if a phone and a browser could disagree on the URL's host. */
bool native_check_url(const char *url, GError **error);

/* Returns the handle of the element that has the focus. While none has, it returns NULL with
 * NOT_FOUND or with no error. */
typedef const char *FocusFinder(DeviceDriver *driver, Arena *arena, GError **error);
FocusFinder native_active_element;

/* Calls `find` until it finds one, as DeviceDriverOps.focused_element must. */
const char *native_await_focus(DeviceDriver *driver, Arena *arena, FocusFinder *find,
                               GError **error);

/* From an object of x, y, width and height. Empty for NULL. */
Rect native_parse_rect(const json_t *box);

bool native_clear_element(DeviceDriver *driver, const char *handle, GError **error);
bool native_send_text(DeviceDriver *driver, const char *handle, const char *text, GError **error);

/* Sends `text` to the one element that the locator finds at `point`, if there is one. */
bool native_send_to_control(DeviceDriver *driver, const char *strategy, const char *locator,
                            Point point, const char *text, SetValueResult *result, GError **error);

bool native_push_file(DeviceDriver *driver, const char *path, const FileContent *file,
                      GError **error);

/* These are members of DeviceDriverOps. */

bool native_read_source(DeviceDriver *driver, Arena *arena, const Screen *last, PageSource *source,
                        GError **error);
bool native_touch(DeviceDriver *driver, Gesture gesture, GError **error);
Rect native_element_rect(DeviceDriver *driver, const char *handle);
bool native_replace_text(DeviceDriver *driver, const char *handle, const char *text,
                         GError **error);
bool native_restart_app(DeviceDriver *driver, const char *app, GError **error);
bool native_set_orientation(DeviceDriver *driver, bool is_landscape, GError **error);
