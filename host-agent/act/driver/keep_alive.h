/* Keeps a session from expiring while the agent waits for a model or a person. Device clouds end
 * one after 90 seconds with no command, whatever newCommandTimeout says. Private to this folder. */
#pragma once

#include "base/deadline.h"

typedef struct KeepAlive KeepAlive;

/* From a thread of its own, sends a GET to `url` after each `interval_ms` with no command, until
 * there has been none for `limit_ms`. */
KeepAlive *keep_alive_start(const char *url, gint64 interval_ms, gint64 limit_ms);
void keep_alive_stop(KeepAlive *keep_alive);

/* Call around each command. `keep_alive` may be NULL. */
void keep_alive_begin_command(KeepAlive *keep_alive);
void keep_alive_end_command(KeepAlive *keep_alive);
