/* A WebDriver session on an Appium server. Private to this folder.
 *
 * Faults: FAILED_PRECONDITION if the session is gone, INVALID_ARGUMENT, NOT_FOUND or UNIMPLEMENTED
 * if the command was refused, ABORTED if a dialog is in the way, UNKNOWN if an action may or may
 * not have happened, CANCELLED, and UNAVAILABLE for the rest. No message holds a secret. */
#pragma once

#include "base/deadline.h"
#include "screen/screen.h"

/* The reason code of an error in which the server itself did not reply. */
#define APPIUM_NO_ANSWER "APPIUM_NO_ANSWER"
/* That of an UNAVAILABLE from a device cloud that has no free device, or gets too many requests. */
#define APPIUM_BUSY "APPIUM_BUSY"

typedef struct Appium Appium;

/* Borrows `url` and `secrets`, and lives as long as `arena`. `stop` cancels any command. */
Appium *appium_new(Arena *arena, const char *url, const ScreenSecret *secrets, Deadline stop);

void appium_set_stop(Appium *appium, Deadline stop);

/* The server's status, which needs no session. */
json_t *appium_status(Appium *appium, Arena *arena, GError **error);

typedef struct {
    const json_t *body;
    gint64 wait_seconds;  /* how long to keep asking a server that is busy */
    gint64 idle_seconds;  /* how long to keep the session alive with no command, */
    gint64 keep_alive_ms; /* by a request after each such time */
} SessionRequest;

/* The session's id is kept in `arena`. */
bool appium_open(Appium *appium, Arena *arena, const SessionRequest *request, GError **error);

/* Those that the server gave for the session; may be NULL. */
const json_t *appium_capabilities(const Appium *appium);

/* Ends the session if there is one, even after `stop`. */
void appium_close(Appium *appium);

/* These take a path within the session, and return the reply's `value`. They take over the
 * reference to `body`, and a NULL body makes a GET. */

/* A command that changes nothing. It is retried. */
json_t *appium_read(Appium *appium, Arena *arena, const char *path, json_t *body, GError **error);

/* The same with one try and no error, for a command that a driver may lack. */
json_t *appium_try_read(Appium *appium, Arena *arena, const char *path, json_t *body);

/* A command that does something. It is sent once, whatever happens. */
json_t *appium_act(Appium *appium, Arena *arena, const char *path, json_t *body, GError **error);

/* How many times appium_act has been called. */
guint appium_action_count(const Appium *appium);

#define APPIUM_EXECUTE "/execute/sync"

/* The body for APPIUM_EXECUTE. `format` makes the array of arguments, as json_pack does. */
json_t *appium_script(const char *script, const char *format, ...);
