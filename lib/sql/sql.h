/* One connection to PostgreSQL or SQLite. Queries are written once, with $1, $2… for values.
 * Both engines have whytap_now(), the database's time in microseconds, once a migration has made
 * it for PostgreSQL.
 *
 * Faults: INVALID_ARGUMENT if the database refuses the data, ALREADY_EXISTS for a duplicate key,
 * DATA_LOSS if it is damaged, INTERNAL for a wrong query, and UNAVAILABLE for anything transient.
 */
#pragma once

#include "sql/value.h"

/* For one thread at a time. */
typedef struct Sql Sql;

/* Fails with INVALID_ARGUMENT unless `url` is postgresql://… or could be a file's path. The message
 * starts with "must be", and never quotes the URL. */
bool sql_check_url(const char *url, GError **error);

bool sql_is_postgresql(const char *url);

/* A SQLite file and its folder are made if they are missing, private to the user. */
Sql *sql_connect(const char *url, GError **error);
void sql_close(Sql *sql);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sql, sql_close)

/* Whether any call has found its SQLite file damaged. */
bool sql_has_met_damage(const Sql *sql);

/* Runs one statement. It stays prepared, so `query` must hold no data. */
SqlRows *sql_query(Sql *sql, Arena *arena, const char *query, SqlParams params, GError **error);

/* The same, for a statement whose rows are of no interest. */
bool sql_execute(Sql *sql, const char *query, SqlParams params, GError **error);

/* Runs "`head` VALUES … `tail`" for one or more rows, in order, in the way that is fastest on the
 * engine. That may be once for each row, so no row's effect may depend on the others. */
SqlRows *sql_query_over(Sql *sql, Arena *arena, const char *head, const SqlRows *rows,
                        const char *tail, GError **error);

/* The same for "INSERT INTO `target`", which is "table (column, …)". `tail` may hold ON CONFLICT
 * and RETURNING. */
SqlRows *sql_insert(Sql *sql, Arena *arena, const char *target, const SqlRows *rows,
                    const char *tail, GError **error);

/* sql_query_over for a statement whose rows are of no interest, and for any number of rows. It must
 * be within a transaction. To save a round trip it may travel with the next statement or the
 * commit, which then fails in its place. */
bool sql_defer_over(Sql *sql, const char *head, const SqlRows *rows, const char *tail,
                    GError **error);

/* Runs statements that are separated by semicolons, with no time limit. */
bool sql_script(Sql *sql, const char *script, GError **error);

/* Commits if `body` succeeds, and rolls back if not. A commit that fails with UNAVAILABLE may have
 * happened all the same. `body` must not pause for seconds between its queries. */
bool sql_transaction(Sql *sql, bool (*body)(Sql *sql, void *context, GError **error), void *context,
                     GError **error);
