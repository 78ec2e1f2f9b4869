/* The driver for PostgreSQL, over libpq. Private to this folder. */
#pragma once

#include "sql/driver.h"

extern const SqlDriver sql_postgresql;

bool sql_postgresql_url_is_valid(const char *url);

/* The socket to poll for notifications. */
int sql_postgresql_socket(Sql *sql);

/* Adds the payloads that other sessions have sent. Does not block. False if the connection is dead.
 */
bool sql_postgresql_take_notifications(Sql *sql, GPtrArray *payloads, Arena *arena);
