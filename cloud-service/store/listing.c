#include "store/listing.h"

#include "base/fault.h"
#include "base/json_doc.h"

#include <string.h>

/* SQLite reads a value in order to measure it, so it measures only a few rows at a time. */
enum { SQLITE_ROWS_PER_MEASURE = 16 };

/* Covers a field's tag in a response, and its number or length. */
enum { FIELD_OVERHEAD = 12 };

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
    GString *numbered = g_string_append(arena_string(arena), condition);
    g_string_replace(numbered, "?", arena_printf(arena, "$%zu", listing->value_count), 0);
    g_string_append_printf(listing->conditions, " AND %s", numbered->str);
}

/* One text is compared directly, so that an index can also give the order. */
void listing_where_in(Listing *listing, const Store *store, Arena *arena, const char *column,
                      const GPtrArray *texts)
{
    if (texts->len == 1) {
        listing_where(listing, arena, arena_printf(arena, "%s = ?", column),
                      sql_text(texts->pdata[0]));
        return;
    }
    const char *list =
        store->is_postgresql ? "jsonb_array_elements_text(?::jsonb)" : "json_each(?)";
    listing_where(listing, arena, arena_printf(arena, "%s IN (SELECT value FROM %s)", column, list),
                  table_list(arena, (const char *const *)texts->pdata, texts->len));
}

void listing_within_project(Listing *listing, Arena *arena, Viewer viewer)
{
    const char *project = viewer_project_filter(viewer);
    if (project)
        listing_where(listing, arena, "project = ?", sql_text(project));
}

/* Tells one listing from another, so that a token does not serve the wrong one. */
static guint fingerprint(Arena *arena, const Listing *listing)
{
    if (listing->identity)
        return g_str_hash(listing->identity);
    GString *text = g_string_append(arena_string(arena), listing->tables[0]->name);
    g_string_append(text, listing->conditions ? listing->conditions->str : "");
    for (const SqlValue *value = listing->values; value < listing->values + listing->value_count;
         value++)
        g_string_append_printf(text, "\n%" G_GINT64_FORMAT "%s", value->integer,
                               value->bytes ? value->bytes : "");
    return g_string_hash(text);
}

/* A token is the JSON array [fingerprint, cursor values…], in base64. */
const char *listing_make_token(Arena *arena, const Listing *listing, Cursor cursor)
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
    if (!g_str_equal(token, listing_make_token(arena, listing, cursor)))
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

/* The rows of one query. */
typedef struct {
    Cursor after;   /* NULL for the first */
    Cursor through; /* NULL for the last */
    size_t limit;
} Range;

typedef struct {
    Sql *sql;
    bool is_postgresql;
    Arena *arena;
    const Listing *listing;
} Reader;

/* Appends a comparison of the order columns with `cursor`, whose values it adds to `values`. */
static void compare_with(GString *text, GArray *values, const Reader *reader,
                         const char *comparison, Cursor cursor)
{
    size_t width = order_width(reader->listing);
    g_string_append_printf(text, " AND (%s) %s (%s)",
                           order_columns(reader->arena, reader->listing, ""), comparison,
                           sql_placeholders(reader->arena, values->len + 1, width));
    g_array_append_vals(values, cursor, (guint)width);
}

/* From WHERE to LIMIT. Adds its parameters to `values`. */
static const char *choose_rows(GArray *values, const Reader *reader, Range range)
{
    const Listing *listing = reader->listing;
    GString *text = arena_string(reader->arena);
    g_string_printf(text, "WHERE TRUE%s", listing->conditions ? listing->conditions->str : "");
    g_array_append_vals(values, listing->values, (guint)listing->value_count);
    if (range.after)
        compare_with(text, values, reader, listing->descending ? "<" : ">", range.after);
    if (range.through)
        compare_with(text, values, reader, listing->descending ? ">=" : "<=", range.through);
    SqlValue limit = sql_integer((gint64)range.limit);
    g_array_append_val(values, limit);
    g_string_append_printf(text, " %s LIMIT $%u", order_by(reader->arena, listing), values->len);
    return text->str;
}

/* Each row has the order columns, and then `columns`.
 *
 * Where it can, this picks the rows before it joins the other tables. PostgreSQL estimates few rows
 * for a new task, and would otherwise pair each of its steps with each of its results. */
static SqlRows *select_rows(const Reader *reader, const char *columns, Range range, GError **error)
{
    Arena *arena = reader->arena;
    const Listing *listing = reader->listing;
    const Table *first = listing->tables[0];
    const char *key = table_column_names(arena, first, first->key_width);
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(SqlValue));
    const char *choice = choose_rows(values, reader, range);
    GString *query = arena_string(arena);
    g_string_printf(query, "SELECT %s, %s", order_columns(arena, listing, ""), columns);
    if (listing->index)
        g_string_append_printf(query, " FROM %s JOIN %s USING (%s)", first->name, listing->index,
                               key);
    else
        g_string_append_printf(query, " FROM (SELECT * FROM %s %s) AS %s", first->name, choice,
                               first->name);
    for (size_t i = 1; i < LISTING_MAX_TABLES && listing->tables[i]; i++)
        g_string_append_printf(query, " LEFT JOIN %s USING (%s)", listing->tables[i]->name, key);
    g_string_append_printf(query, " %s", listing->index ? choice : order_by(arena, listing));
    return sql_query(reader->sql, arena, query->str,
                     (SqlParams){(SqlValue *)values->data, values->len}, error);
}

static const char *size_column(const Reader *reader)
{
    GString *sum = g_string_append(arena_string(reader->arena), "0");
    for (size_t i = 0; i < LISTING_MAX_TABLES && reader->listing->tables[i]; i++) {
        const Table *table = reader->listing->tables[i];
        g_string_append_printf(sum, " + %zu + %s", table->width * FIELD_OVERHEAD,
                               table_size_expression(reader->arena, table, reader->is_postgresql));
    }
    return sum->str;
}

/* Finds from the rows' sizes alone where the page ends, since any row may take megabytes. Sets
 * `page->through`, which stays NULL if there is no row. */
static bool measure(Range *page, bool *has_more, const Reader *reader, GError **error)
{
    const char *column = size_column(reader);
    Range range = {.after = page->after,
                   .limit = reader->is_postgresql ? page->limit + 1 : SQLITE_ROWS_PER_MEASURE};
    size_t size = 0, count = 0;
    for (;;) {
        const SqlRows *rows = select_rows(reader, column, range, error);
        if (!rows)
            return false;
        for (size_t i = 0; i < rows->count; i++, count++) {
            size += (size_t)sql_row(rows, i)[rows->width - 1].integer;
            *has_more = count == page->limit || (count > 0 && size > LISTING_PAGE_BYTES);
            if (*has_more)
                return true;
            page->through = range.after = sql_row(rows, i);
        }
        if (rows->count < range.limit)
            return true;
    }
}

/* No less than the row takes in a response. */
static size_t row_size(const SqlValue *row, size_t width)
{
    size_t size = 0;
    for (size_t i = 0; i < width; i++)
        size += row[i].size + FIELD_OVERHEAD;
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

static const char *all_columns(const Reader *reader)
{
    GString *list = arena_string(reader->arena);
    for (size_t i = 0; i < LISTING_MAX_TABLES && reader->listing->tables[i]; i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "",
                               table_select_list(reader->arena, reader->listing->tables[i]));
    return list->str;
}

/* Rows may have been added or have grown since they were measured, so the limits are checked again.
 */
static bool fill(Page *page, const Reader *reader, Range range, GError **error)
{
    bool has_more = false;
    if (!measure(&range, &has_more, reader, error))
        return false;
    if (!range.through)
        return true;
    const SqlRows *rows = select_rows(reader, all_columns(reader),
                                      (Range){range.after, range.through, range.limit + 1}, error);
    if (!rows)
        return false;

    Cursor last = range.through;
    size_t size = 0;
    for (size_t i = 0; i < rows->count; i++) {
        size += row_size(sql_row(rows, i), rows->width);
        if (i == range.limit || (i > 0 && size > LISTING_PAGE_BYTES)) {
            last = sql_row(rows, i - 1);
            has_more = true;
            break;
        }
        add_row(page, reader->arena, reader->listing, sql_row(rows, i));
    }
    if (has_more)
        page->next_token = listing_make_token(reader->arena, reader->listing, last);
    return true;
}

bool listing_parse_request(PageRequest *request, Arena *arena, const Listing *listing,
                           int page_size, const char *page_token, GError **error)
{
    if (page_size < 0)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "page_size must not be negative");
    *request = (PageRequest){.limit = page_size == 0 ? LISTING_DEFAULT_PAGE
                                                     : MIN(page_size, LISTING_MAX_PAGE)};
    if (!*page_token)
        return true;
    request->after = read_token(arena, listing, page_token, error);
    return request->after != NULL;
}

bool listing_read(Page *page, Store *store, Arena *arena, const Listing *listing, int page_size,
                  const char *page_token, GError **error)
{
    PageRequest request;
    if (!listing_parse_request(&request, arena, listing, page_size, page_token, error))
        return false;
    page->next_token = "";
    for (size_t i = 0; i < LISTING_MAX_TABLES; i++)
        page->messages[i] = arena_list(arena);
    g_auto(SqlLease) lease = sql_pool_lease(store->pool, error);
    if (!lease.sql)
        return false;
    Reader reader = {lease.sql, store->is_postgresql, arena, listing};
    return fill(page, &reader, (Range){.after = request.after, .limit = request.limit}, error);
}

bool listing_count(guint32 *count, Store *store, Arena *arena, const Listing *listing, guint32 most,
                   GError **error)
{
    const char *query = arena_printf(
        arena, "SELECT count(*) FROM (SELECT 1 FROM %s WHERE TRUE%s LIMIT %u) AS found",
        listing->tables[0]->name, listing->conditions ? listing->conditions->str : "", most);
    const SqlRows *rows = sql_pool_query(store->pool, arena, query,
                                         (SqlParams){listing->values, listing->value_count}, error);
    if (!rows)
        return false;
    *count = (guint32)rows->cells[0].integer;
    return true;
}
