/* Wake-ups for threads that wait for a change in the database. They reach other processes through
 * PostgreSQL's LISTEN and NOTIFY. One is lost if its process dies before sending it, so a waiter
 * must also poll. */
#pragma once

#include "base/deadline.h"

/* Any number of threads may use one at once. */
typedef struct SqlNotifier SqlNotifier;

/* It reaches only this process, until sql_notifier_start_relay. */
SqlNotifier *sql_notifier_new(void);
void sql_notifier_free(SqlNotifier *notifier);

/* Starts a thread that carries wake-ups to and from other processes, if the database is PostgreSQL.
 */
void sql_notifier_start_relay(SqlNotifier *notifier, const char *url);

/* Call this after the commit. It never waits for the database. A topic is one short line. */
void sql_notifier_notify(SqlNotifier *notifier, const char *topic);

/* Remembers a notification until the next wait. Create it before reading the database. */
typedef struct SqlListener SqlListener;

SqlListener *sql_listener_new(SqlNotifier *notifier, const char *topic);
void sql_listener_free(SqlListener *listener);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SqlListener, sql_listener_free)

/* Whether it was notified before the deadline. */
bool sql_listener_wait(SqlListener *listener, Deadline deadline);
