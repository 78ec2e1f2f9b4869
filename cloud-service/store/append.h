/* Adding rows to a table in which none is ever changed. Private to this folder. */
#pragma once

#include "store/store.h"
#include "store/table.h"

/* Inserts those of `rows`, as table_row makes them, whose keys are free, and their shared values.
 * Returns for each row whether it went in. */
const bool *append_rows(const Store *store, Sql *sql, Arena *arena, const Table *table,
                        const SqlRows *rows, GError **error);

/* For a row that did not go in: sets `difference` if it is not the same as the one under its key.
 */
bool append_compare(GError **difference, Sql *sql, const Table *table, const SqlValue *row,
                    GError **error);
