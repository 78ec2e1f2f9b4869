#include "store/listing.h"

#include "base/fault.h"
#include "base/json_doc.h"

#include <string.h>

/* Rows are fetched a few at a time, since any of them may take megabytes. */
enum { ROWS_PER_QUERY = 32 };

/* The order columns' values in the last row that was taken; NULL before the first. */
typedef const SqlValue *Cursor;

static size_t order_width(const Listing *listing)
{
    return listing->order[1].name ? 2 : 1;
}

void listing_where(Listing *listing, Arena *arena, const char *condition, SqlValue value)
{
    g_assert(listing->value_count < LISTING_MAX_CONDITIONS);
    listing->values[listing->value_count++] = value;
    if (!listing->conditions)
        listing->conditions = arena_string(arena);
    const char *mark = strchr(condition, '?');
    g_string_append_printf(listing->conditions, " AND %.*s$%zu%s", (int)(mark - condition),
                           condition, listing->value_count, mark + 1);
}

/* Tells one listing from another, so that a token does not serve the wrong one. */
static guint fingerprint(Arena *arena, const Listing *listing)
{
    GString *text = g_string_append(arena_string(arena), listing->tables[0]->name);
    g_string_append(text, listing->conditions ? listing->conditions->str : "");
    for (const SqlValue *value = listing->values; value < listing->values + listing->value_count;
         value++)
        g_string_append_printf(text, "\n%" G_GINT64_FORMAT "%s", value->integer,
                               value->bytes ? value->bytes : "");
    return g_string_hash(text);
}

/* A token is the JSON array [fingerprint, cursor values…], in base64. */
static const char *make_token(Arena *arena, const Listing *listing, Cursor cursor)
{
    json_t *parts =
        json_doc_adopt(arena, json_pack("[I]", (json_int_t)fingerprint(arena, listing)));
    for (size_t i = 0; i < order_width(listing); i++)
        json_array_append_new(parts, listing->order[i].type == SQL_TEXT
                                         ? json_doc_string(cursor[i].bytes)
                                         : json_integer(cursor[i].integer));
    const char *json = json_doc_dump(arena, parts);
    return arena_adopt(arena, g_base64_encode((const guchar *)json, strlen(json)), g_free);
}

/* A token is valid if encoding its cursor again gives the same token. */
static Cursor read_token(Arena *arena, const Listing *listing, const char *token, GError **error)
{
    gsize size = 0;
    const char *json = arena_adopt(arena, g_base64_decode(token, &size), g_free);
    const json_t *parts = json_doc_parse(arena, json, size, NULL);
    SqlValue *cursor = ARENA_NEW(arena, SqlValue, order_width(listing));
    for (size_t i = 0; i < order_width(listing); i++) {
        const json_t *part = json_array_get(parts, 1 + i);
        cursor[i] = listing->order[i].type == SQL_TEXT
                        ? sql_text(json_is_string(part) ? json_string_value(part) : "")
                        : sql_integer(json_integer_value(part));
    }
    if (!g_str_equal(token, make_token(arena, listing, cursor)))
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                          "page_token must be a next_page_token of this same list");
    return cursor;
}

static const char *order_columns(Arena *arena, const Listing *listing, const char *suffix)
{
    GString *list = arena_string(arena);
    for (size_t i = 0; i < order_width(listing); i++)
        g_string_append_printf(list, "%s%s%s", i ? ", " : "", listing->order[i].name, suffix);
    return list->str;
}

static const char *order_by(Arena *arena, const Listing *listing)
{
    return arena_printf(arena, "ORDER BY %s",
                        order_columns(arena, listing, listing->descending ? " DESC" : ""));
}

/* From WHERE to LIMIT. The cursor's values follow the listing's own. */
static const char *choose_rows(Arena *arena, const Listing *listing, Cursor after)
{
    GString *text = arena_string(arena);
    g_string_printf(text, "WHERE TRUE%s", listing->conditions ? listing->conditions->str : "");
    if (after)
        g_string_append_printf(
            text, " AND (%s) %c (%s)", order_columns(arena, listing, ""),
            listing->descending ? '<' : '>',
            sql_placeholders(arena, listing->value_count + 1, order_width(listing)));
    g_string_append_printf(text, " %s LIMIT %d", order_by(arena, listing), ROWS_PER_QUERY);
    return text->str;
}

/* Each row has the order columns, and then those of each table.
 *
 * Where it can, this picks the rows before it joins the other tables. PostgreSQL estimates few rows
 * for a new task, and would otherwise pair each of its steps with each of its results. */
static SqlRows *fetch(Sql *sql, Arena *arena, const Listing *listing, Cursor after, GError **error)
{
    const Table *first = listing->tables[0];
    const char *key = table_column_names(arena, first, first->key_width);
    const char *choice = choose_rows(arena, listing, after);
    GString *query = arena_string(arena);
    g_string_printf(query, "SELECT %s", order_columns(arena, listing, ""));
    for (size_t i = 0; i < LISTING_MAX_TABLES && listing->tables[i]; i++)
        g_string_append_printf(query, ", %s", table_select_list(arena, listing->tables[i]));
    if (listing->index)
        g_string_append_printf(query, " FROM %s JOIN %s USING (%s)", first->name, listing->index,
                               key);
    else
        g_string_append_printf(query, " FROM (SELECT * FROM %s %s) AS %s", first->name, choice,
                               first->name);
    for (size_t i = 1; i < LISTING_MAX_TABLES && listing->tables[i]; i++)
        g_string_append_printf(query, " LEFT JOIN %s USING (%s)", listing->tables[i]->name, key);
    g_string_append_printf(query, " %s", listing->index ? choice : order_by(arena, listing));

    SqlValue values[LISTING_MAX_CONDITIONS + G_N_ELEMENTS(listing->order)];
    size_t cursor_width = after ? order_width(listing) : 0;
    memcpy(values, listing->values, sizeof listing->values);
    for (size_t i = 0; i < cursor_width; i++)
        values[listing->value_count + i] = after[i];
    return sql_query(sql, arena, query->str,
                     (SqlParams){values, listing->value_count + cursor_width}, error);
}

/* No less than the row takes in a response: 12 bytes cover a field's tag, and a number or a length.
 */
static size_t row_size(const SqlValue *row, size_t width)
{
    size_t size = 0;
    for (size_t i = 0; i < width; i++)
        size += row[i].size + 12;
    return size;
}

static void add_row(Page *page, Arena *arena, const Listing *listing, const SqlValue *row)
{
    const SqlValue *cells = row + order_width(listing);
    for (size_t i = 0; i < LISTING_MAX_TABLES && listing->tables[i]; i++) {
        if (!cells[0].is_null)
            g_ptr_array_add(page->messages[i], table_message(arena, listing->tables[i], cells));
        cells += listing->tables[i]->width;
    }
}

static bool fill(Page *page, Sql *sql, Arena *arena, const Listing *listing, guint limit,
                 Cursor cursor, GError **error)
{
    size_t size = 0, taken = 0;
    const SqlRows *rows = NULL;
    do {
        rows = fetch(sql, arena, listing, cursor, error);
        for (size_t i = 0; rows && i < rows->count; i++) {
            size += row_size(sql_row(rows, i), rows->width);
            if (taken > 0 && (taken == limit || size > LISTING_PAGE_BYTES)) {
                page->next_token = make_token(arena, listing, cursor);
                return true;
            }
            cursor = sql_row(rows, i);
            add_row(page, arena, listing, cursor);
            taken++;
        }
    } while (rows && rows->count == ROWS_PER_QUERY);
    return rows != NULL;
}

bool listing_read(Page *page, Store *store, Arena *arena, const Listing *listing, int page_size,
                  const char *page_token, GError **error)
{
    if (page_size < 0)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "page_size must not be negative");
    Cursor cursor = *page_token ? read_token(arena, listing, page_token, error) : NULL;
    if (*page_token && !cursor)
        return false;

    page->next_token = "";
    for (size_t i = 0; i < LISTING_MAX_TABLES; i++)
        page->messages[i] = arena_list(arena);
    guint limit = page_size == 0 ? LISTING_DEFAULT_PAGE : MIN(page_size, LISTING_MAX_PAGE);
    g_auto(SqlLease) lease = sql_pool_lease(store->pool, error);
    if (!lease.sql)
        return false;
    return fill(page, lease.sql, arena, listing, limit, cursor, error);
}
