/* Numbered migrations. Number N is the file NNNN_name.sql, followed by NNNN_name.postgresql.sql or
 * NNNN_name.sqlite.sql where an engine needs more. */
#pragma once

#include "base/embedded.h"
#include "sql/sql.h"

/* The highest number among `files`. */
int sql_migrate_latest(const EmbeddedFile *files);

/* Applies the migrations up to `target` that the database lacks, each in a transaction of its own
 * and under a lock, so that any number of processes may do so at once.
 *
 * Fails with FAILED_PRECONDITION if the database is newer than `files` or was made by others, and
 * with INVALID_ARGUMENT if it is past `target` or there is no such migration. */
bool sql_migrate(Sql *sql, const EmbeddedFile *files, int target, GError **error);

/* The last migration that the database has, or 0. Changes nothing. Fails with FAILED_PRECONDITION
 * as sql_migrate does. */
bool sql_migrate_current(int *number, Sql *sql, const EmbeddedFile *files, GError **error);
