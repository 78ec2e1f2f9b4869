/* A session with a PostgreSQL server. Statements go into libpq's pipeline, and each wait for
 * results takes a deadline. Private to this folder. */
#pragma once

#include "base/deadline.h"
#include "sql/driver.h"
#include "sql/postgresql_value.h"

typedef struct {
    Sql base;
    PGconn *handle;
    GHashTable *statements; /* their names, by their text */
    guint transactions;     /* a statement outside any counts as one */
    bool is_pooled;         /* a connection pooler stands between us and the server */
    bool abandoned;         /* a query timed out, or the server has become a standby */
} Postgresql;

/* Sets the fault that `result` has, or the connection's for NULL. Returns false. */
bool postgresql_fail(Postgresql *db, const PGresult *result, GError **error);

/* How long a statement that is sent now may take. */
Deadline postgresql_deadline(void);

/* Adds a statement to the pipeline. It stays prepared, unless the connection is pooled. */
bool postgresql_enqueue(Postgresql *db, const char *query, PostgresqlParams params, GError **error);

/* Whether any statement has been enqueued and not collected. */
bool postgresql_is_pipelining(const Postgresql *db);

/* Waits for all that has been sent. Gives the last result, or fails with the first error. */
PGresult *postgresql_collect(Postgresql *db, Arena *arena, Deadline deadline, GError **error);

/* Collects the statements that were enqueued, if any. */
bool postgresql_flush(Postgresql *db, GError **error);

/* Flushes, and then runs statements that are not prepared. */
bool postgresql_run_text(Postgresql *db, const char *script, Deadline deadline, GError **error);
