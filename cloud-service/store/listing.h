/* Lists in pages, by key and not by offset, and bounded in bytes. Private to this folder. */
#pragma once

#include "store/table.h"
#include "store/viewer.h"

enum {
    LISTING_MAX_TABLES = 4,
    LISTING_MAX_CONDITIONS = 16,
    LISTING_DEFAULT_PAGE = 100,
    LISTING_MAX_PAGE = 1000,
    /* A first row may pass this; even then the page is under the 4 MiB that clients accept. */
    LISTING_PAGE_BYTES = 3 << 20,
};

typedef struct {
    /* The first table is listed. Any others have its key, and add to its rows where they can. */
    const Table *tables[LISTING_MAX_TABLES];
    /* One more table with that key, which must have a row and is not read. Without one,
     * the conditions and the order may name only the first table. */
    const char *index;
    /* Qualified columns that are never null, and together unique among the rows. */
    struct {
        const char *name;
        SqlType type;
    } order[2];
    bool descending;
    /* If the conditions differ from page to page: what tells this list from others in a token. */
    const char *identity;

    /* Set by listing_where. */
    GString *conditions;
    SqlValue values[LISTING_MAX_CONDITIONS];
    size_t value_count;
} Listing;

/* Adds a condition that rows must meet. Each "?" stands for `value`. */
void listing_where(Listing *listing, Arena *arena, const char *condition, SqlValue value);

/* Keeps to the rows whose `column` is one of the texts. */
void listing_where_in(Listing *listing, const Store *store, Arena *arena, const char *column,
                      const GPtrArray *texts);

/* Keeps to the rows whose column `project` the viewer may see. */
void listing_within_project(Listing *listing, Arena *arena, Viewer viewer);

typedef struct {
    GPtrArray *messages[LISTING_MAX_TABLES]; /* for each table */
    const char *next_token;                  /* empty on the last page */
} Page;

typedef struct {
    size_t limit;
    const SqlValue *after; /* the order columns of the previous page's last row, or NULL */
} PageRequest;

/* Fails with INVALID_ARGUMENT for a negative size, or a token that this listing did not give. */
bool listing_parse_request(PageRequest *request, Arena *arena, const Listing *listing,
                           int page_size, const char *page_token, GError **error);

/* The token of the page after the row whose order columns are `cursor`. */
const char *listing_make_token(Arena *arena, const Listing *listing, const SqlValue *cursor);

/* Reads only the rows that it returns. Fails as listing_parse_request does. */
bool listing_read(Page *page, Store *store, Arena *arena, const Listing *listing, int page_size,
                  const char *page_token, GError **error);

/* How many rows all pages have together, or `most` if that is less. Not for one with an `index`. */
bool listing_count(guint32 *count, Store *store, Arena *arena, const Listing *listing, guint32 most,
                   GError **error);
