#include "store/indexer.h"

#include "base/text.h"
#include "search_terms/search_terms.h"
#include "store/viewer.h"

#include <string.h>

/* A batch takes no further decision once it has this many bytes of terms. */
enum { BATCH_TERM_BYTES = 256 << 10 };

#define START_OF(text) "substr(" text ", 1, " G_STRINGIFY(INDEXER_TEXT_BYTES) ")"
#define PART(column) "coalesce(" START_OF(column) ", '')"
/* The short texts come first, so that long thinking does not push them past the limit. */
#define SEARCHED_TEXT                                                                   \
    START_OF(PART("purpose") " || ' ' || " PART("expected_outcome") " || ' ' || " PART( \
        "rationale") " || ' ' || " PART("thinking"))

typedef struct {
    const Store *store;
    SqlRows *rows; /* of (task_id, step_index, words, project) */
} Indexing;

static char *key_of(Arena *arena, const SqlValue *row)
{
    return arena_printf(arena, "%s %" G_GINT64_FORMAT, row[0].bytes, row[1].integer);
}

/* Takes the rows' keys off the backlog, and gives the set of those that it got. */
static GHashTable *take_keys(Sql *sql, Arena *arena, const Indexing *indexing, GError **error)
{
    SqlRows *keys = sql_rows_new(arena, indexing->rows->count, 2);
    for (size_t i = 0; i < keys->count; i++)
        memcpy(sql_row(keys, i), sql_row(indexing->rows, i), keys->width * sizeof(SqlValue));
    const char *tail = arena_printf(
        arena,
        ") DELETE FROM search_backlog WHERE (task_id, step_index) IN (SELECT task_id, step_index"
        " FROM search_backlog JOIN chosen USING (task_id, step_index) %s)"
        " RETURNING task_id, step_index",
        store_skip_locked(indexing->store));
    const SqlRows *taken =
        sql_query_over(sql, arena, "WITH chosen (task_id, step_index) AS (", keys, tail, error);
    if (!taken)
        return NULL;
    GHashTable *set = arena_text_table(arena);
    for (size_t i = 0; i < taken->count; i++)
        g_hash_table_add(set, key_of(arena, sql_row(taken, i)));
    return set;
}

/* Indexes the rows that it can take off the backlog. Another replica has the rest, or they are
 * deleted.
 */
static bool index_rows(Sql *sql, void *context, GError **error)
{
    Indexing *indexing = context;
    SqlRows *rows = indexing->rows;
    g_autoptr(Arena) arena = arena_new();
    GHashTable *taken = take_keys(sql, arena, indexing, error);
    if (!taken)
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < rows->count; i++) {
        if (g_hash_table_contains(taken, key_of(arena, sql_row(rows, i))))
            memmove(sql_row(rows, kept++), sql_row(rows, i), rows->width * sizeof(SqlValue));
    }
    rows->count = kept;
    return sql_defer_over(sql, "INSERT INTO decision_search (task_id, step_index, words, project)",
                          rows, "", error);
}

const char *indexer_tag_terms(Arena *arena, const char *project, const char *terms)
{
    if (!*terms || g_str_equal(project, DEFAULT_PROJECT))
        return terms;
    const guint8 *hash = (const guint8 *)store_hash(arena, project, strlen(project)).bytes;
    const char *tag = arena_printf(arena, "%02x%02x", hash[0], hash[1]);
    GString *tagged = g_string_append(arena_string(arena), tag);
    for (const char *next = terms; *next; next++) {
        g_string_append_c(tagged, *next);
        if (*next == ' ')
            g_string_append(tagged, tag);
    }
    return tagged->str;
}

/* Replaces each row's text with its terms, and drops the rows that the batch has no room for. */
static void make_terms(Arena *arena, SqlRows *rows)
{
    size_t count = 0;
    for (size_t bytes = 0; count < rows->count && bytes < BATCH_TERM_BYTES; count++) {
        SqlValue *text = &sql_row(rows, count)[2];
        /* substr counts characters, and the limit is in bytes. */
        const char *terms =
            search_terms_of_text(arena, text_shorten(arena, text->bytes, INDEXER_TEXT_BYTES, ""));
        *text = sql_text(indexer_tag_terms(arena, sql_row(rows, count)[3].bytes, terms));
        bytes += text->size;
    }
    rows->count = count;
}

/* The terms are made before the transaction, which on SQLite blocks every other writer. */
int store_index_decisions(Store *store, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    SqlRows *rows = sql_pool_query(
        store->pool, arena,
        "SELECT task_id, step_index, " SEARCHED_TEXT
        ", coalesce((SELECT project FROM task WHERE task_id = oldest.task_id), '" DEFAULT_PROJECT
        "')"
        " FROM (SELECT * FROM search_backlog ORDER BY stored_at LIMIT 64) AS oldest"
        " JOIN planner_decision_log USING (task_id, step_index) ORDER BY stored_at",
        SQL_NO_PARAMS, error);
    if (!rows)
        return -1;
    make_terms(arena, rows);
    if (rows->count > 0 && !store_transaction(store, index_rows, &(Indexing){store, rows}, error))
        return -1;
    return (int)rows->count;
}
