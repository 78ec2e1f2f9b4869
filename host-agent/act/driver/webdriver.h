/* The WebDriver commands that are the same on every platform. Private to this folder. */
#pragma once

#include "driver/appium.h"
#include "driver/driver.h"
#include "driver/gesture.h"
#include "driver/web_read.h"

/* The state of the Android, iOS and web drivers. */
typedef struct {
    DeviceDriver driver;
    Arena *arena;
    Appium *appium;
    SessionRequest request;
    const json_t *capabilities; /* the user's; may be NULL */
    const ScreenSecret *secrets;
    gint64 focus_wait_ms;
    Deadline stop;
    GHashTable *known_tabs;      /* a browser's window handles */
    WebReader reader;            /* a browser's */
    bool has_opened_credentials; /* an address with a user in it */
} WebDriver;

static inline WebDriver *webdriver_of(DeviceDriver *driver)
{
    return (WebDriver *)driver;
}

/* appium_read, appium_try_read and appium_act on the driver's session. */
json_t *webdriver_read(DeviceDriver *driver, Arena *arena, const char *path, json_t *body,
                       GError **error);
json_t *webdriver_try_read(DeviceDriver *driver, Arena *arena, const char *path, json_t *body);
json_t *webdriver_act(DeviceDriver *driver, Arena *arena, const char *path, json_t *body,
                      GError **error);

/* webdriver_act for an action whose reply is not needed. */
bool webdriver_send(DeviceDriver *driver, const char *path, json_t *body, GError **error);

/* Sets `error` from a failure to reach the server or to start a session, and adds what to try. */
void webdriver_explain_connect_error(const GError *cause, bool has_capabilities, GError **error);

/* Reads a page source with that command or, if a browser's dialog blocks it, describes the dialog.
 * Takes over the reference to `body`. */
bool webdriver_read_source(DeviceDriver *driver, Arena *arena, const char *path, json_t *body,
                           const Screen *last, PageSource *source, GError **error);

/* The messages of one of the session's logs. */
GPtrArray *webdriver_read_log(DeviceDriver *driver, Arena *arena, const char *type);

/* "/element/ID" for an element reference; NULL if `reference` is not one. */
const char *webdriver_element_path(Arena *arena, const json_t *reference);

bool webdriver_perform(DeviceDriver *driver, Gesture gesture, Pointer pointer, GError **error);

/* Always fails, with INVALID_ARGUMENT. */
bool webdriver_refuse_key(const char *key, GError **error);

/* These are members of DeviceDriverOps. */

bool webdriver_open(DeviceDriver *driver, GError **error);
void webdriver_close(DeviceDriver *driver);
guint webdriver_action_count(const DeviceDriver *driver);
const json_t *webdriver_session_capabilities(DeviceDriver *driver);
GBytes *webdriver_screenshot(DeviceDriver *driver, Arena *arena, GError **error);
bool webdriver_hide_keyboard(DeviceDriver *driver, GError **error);
const char *webdriver_dialog_text(DeviceDriver *driver, Arena *arena, GError **error);
bool webdriver_fill_dialog(DeviceDriver *driver, const char *text, GError **error);
bool webdriver_answer_dialog(DeviceDriver *driver, bool accept, GError **error);
