#include "store/search.h"

#include "base/fault.h"
#include "message/message.h"
#include "store/listing.h"
#include "store/schema.h"
#include "words/words.h"

#include <string.h>

enum { LONGEST_QUERY = 1000 };

typedef struct {
    const Store *store;
    SqlRows *rows; /* of (task_id, step_index, words) */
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
    return sql_defer_over(sql, "INSERT INTO decision_search (task_id, step_index, words)", rows, "",
                          error);
}

/* The terms are made before the transaction, which on SQLite holds up every other writer. */
int store_index_decisions(Store *store, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    SqlRows *rows =
        sql_pool_query(store->pool, arena,
                       "SELECT task_id, step_index, coalesce(rationale, '') || ' ' || "
                       "coalesce(purpose, '') || ' ' ||"
                       " coalesce(expected_outcome, '') || ' ' || coalesce(thinking, '')"
                       " FROM (SELECT * FROM search_backlog ORDER BY stored_at LIMIT 64) AS oldest"
                       " JOIN planner_decision_log USING (task_id, step_index) ORDER BY stored_at",
                       SQL_NO_PARAMS, error);
    if (!rows)
        return -1;
    for (size_t i = 0; i < rows->count; i++)
        sql_row(rows, i)[2] = sql_text(words_of_text(arena, sql_row(rows, i)[2].bytes));
    if (rows->count > 0 && !store_transaction(store, index_rows, &(Indexing){store, rows}, error))
        return -1;
    return (int)rows->count;
}

/* The ARRAY keeps PostgreSQL from walking all decisions by age in the hope of an early match. */
static const char *has_terms(const Store *store)
{
    return store->is_postgresql ? "decision_search.id = ANY (ARRAY(SELECT id FROM decision_search"
                                  " WHERE string_to_array(words, ' ') @> string_to_array(?, ' ')))"
                                : "decision_search.id IN (SELECT rowid FROM decision_by_word WHERE "
                                  "decision_by_word MATCH ?)";
}

static bool filter(Listing *listing, const Store *store, Arena *arena,
                   const Pb__SearchDecisionsRequest *request, GError **error)
{
    const char *outcome = message_enum_name(arena, &pb__outcome__descriptor, request->outcome);
    if (!outcome)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "outcome has a value that this version does not know");
    if (strlen(request->query) > LONGEST_QUERY)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "query must be at most %d bytes",
                     LONGEST_QUERY);

    const char *terms = words_of_query(arena, request->query);
    if (*terms)
        listing_where(listing, arena, has_terms(store), sql_text(terms));
    if (*request->tool_name)
        listing_where(listing, arena, "tool_name = ?", sql_text(request->tool_name));
    if (*request->page)
        listing_where(listing, arena, "page = ?", sql_text(request->page));
    if (request->outcome)
        listing_where(listing, arena, "outcome = ?", sql_text(outcome));
    bool has_criterion = *request->query ? *terms != '\0' : listing->value_count > 0;
    if (!has_criterion)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "query must have a word, or be empty beside a filter");
    return true;
}

Pb__SearchDecisionsResponse *store_search_decisions(Store *store, Viewer viewer, Arena *arena,
                                                    const Pb__SearchDecisionsRequest *request,
                                                    GError **error)
{
    Listing listing = {
        .tables = {&schema_decision, &schema_step_result, &schema_step_verdict},
        .index = "decision_search",
        .order = {{"decision_search.id", SQL_INTEGER}},
        .descending = true,
    };
    if (!filter(&listing, store, arena, request, error))
        return NULL;
    const char *host = viewer_host_filter(viewer);
    if (host)
        listing_where(&listing, arena,
                      "decision_search.task_id IN (SELECT task_id FROM task WHERE host = ?)",
                      sql_text(host));
    Page page;
    if (!listing_read(&page, store, arena, &listing, request->page_size, request->page_token,
                      error))
        return NULL;
    Pb__SearchDecisionsResponse *response =
        message_new(arena, &pb__search_decisions_response__descriptor);
    MESSAGE_SET_LIST(response, decisions, page.messages[0]);
    MESSAGE_SET_LIST(response, results, page.messages[1]);
    MESSAGE_SET_LIST(response, verdicts, page.messages[2]);
    response->next_page_token = page.next_token;
    return response;
}
