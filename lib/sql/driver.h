/* What each engine provides. Private to this folder. */
#pragma once

#include "sql/value.h"

typedef struct Sql Sql;

typedef struct {
    const char *name;        /* as in the names of migration files */
    const char *lock_schema; /* within a transaction, keeps other migrators out until its end */
    const char *find_table;  /* gives a row if the table named $1 exists */

    Sql *(*connect)(const char *url, GError **error);
    void (*close)(Sql *sql);
    /* Whether the connection is alive and outside any transaction. Does not block. */
    bool (*is_reusable)(Sql *sql);
    bool (*begin)(Sql *sql, GError **error);
    bool (*end)(Sql *sql, bool commit, GError **error);
    SqlRows *(*query)(Sql *sql, Arena *arena, const char *query, SqlParams params, GError **error);
    SqlRows *(*query_over)(Sql *sql, Arena *arena, const char *head, const SqlRows *rows,
                           const char *tail, GError **error);
    bool (*defer_over)(Sql *sql, const char *head, const SqlRows *rows, const char *tail,
                       GError **error);
    bool (*script)(Sql *sql, const char *script, GError **error);
} SqlDriver;

/* The first member of each driver's own struct. */
struct Sql {
    const SqlDriver *driver;
    bool has_met_damage;
};
