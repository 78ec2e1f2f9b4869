/* A session that outlives its Device, so that a suite's next case need not start another. */
#pragma once

#include "device/device.h"

/* Where a session may be kept. A browser is reset to the state of a new one. On a phone the app is
 * only restarted, and keeps its data. */
typedef enum { KEEP_NOWHERE, KEEP_IN_BROWSERS, KEEP_EVERYWHERE } KeepSessions;

/* For DeviceSettings.kept_session of one device. */
KeptSession *kept_session_new(KeepSessions where);

/* Ends the session, if there is one. */
void kept_session_free(KeptSession *kept);

/* The rest is private to this folder. */

/* Moves the session to `device`, ready for its start app. If there is none, or it cannot be reset,
 * returns false and has ended it. */
bool kept_session_take(KeptSession *kept, Device *device);

/* Moves the session out of `device`, if it is of a kind that may be kept. */
void kept_session_put(KeptSession *kept, Device *device);
