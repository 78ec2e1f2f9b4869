/* Values in PostgreSQL's binary format. Private to this folder. */
#pragma once

#include "sql/value.h"

#include <libpq-fe.h>

/* Parameters as libpq takes them. */
typedef struct {
    int count;
    Oid *types;
    const char **values;
    int *lengths;
    int *formats;
} PostgresqlParams;

PostgresqlParams postgresql_params(Arena *arena, SqlParams params);

/* One array for each column of `rows`. */
PostgresqlParams postgresql_column_arrays(Arena *arena, const SqlRows *rows);

/* The cells point into `result`. */
SqlRows *postgresql_rows(Arena *arena, const PGresult *result);
