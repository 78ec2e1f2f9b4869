#include "skill_store/catalog.h"

#include "base/monitor.h"
#include "message/message.h"
#include "skill_store/database.h"
#include "whytap/v1/host.pb-c.h"

#include <string.h>

/* Past this share of the skills, one query for all is quicker than one for each. */
enum { RELOAD_ONE_IN = 10 };

#define SELECT_ENTRIES                                                                             \
    "SELECT s.skill_id, stamp, version, state, platform, app, wording, goal_terms, text_terms,"    \
    " vector, project FROM skill s LEFT JOIN skill_vector v ON v.skill_id = s.skill_id AND model " \
    "= $1"

struct Catalog {
    SqlPool *pool;
    const char *model;
    Monitor monitor;
    bool is_loaded;
    gint64 stamp;       /* of all skills, from before the entries were read */
    GHashTable *by_id;  /* owns the entries */
    GPtrArray *entries; /* its values */
};

static void catalog_free(void *object)
{
    Catalog *catalog = object;
    g_clear_pointer(&catalog->entries, g_ptr_array_unref);
    g_hash_table_unref(catalog->by_id);
    monitor_clear(&catalog->monitor);
}

Catalog *catalog_new(Arena *arena, SqlPool *pool, const char *model)
{
    Catalog *catalog = ARENA_NEW(arena, Catalog, 1);
    catalog->pool = pool;
    catalog->model = model;
    catalog->by_id = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    catalog->entries = g_ptr_array_new();
    monitor_init(&catalog->monitor);
    return arena_adopt(arena, catalog, catalog_free);
}

/* Copies the value's bytes and a NUL to `*spare`, and moves that past them. */
static const char *keep(char **spare, SqlValue value)
{
    char *copy = *spare;
    if (value.size > 0)
        memcpy(copy, value.bytes, value.size);
    copy[value.size] = '\0';
    *spare += value.size + 1;
    return copy;
}

/* One block holds the entry and all that it points to. */
static Entry *entry_new(const SqlValue *row, size_t width)
{
    size_t size = sizeof(Entry);
    for (size_t i = 0; i < width; i++)
        size += row[i].size + 1;
    Entry *entry = g_malloc(size);
    char *spare = (char *)(entry + 1);
    entry->skill_id = keep(&spare, row[0]);
    entry->stamp = row[1].integer;
    entry->version = (guint32)row[2].integer;
    entry->is_active = g_str_equal(row[3].bytes, "active");
    entry->platform = message_enum_value(&pb__platform__descriptor, row[4].bytes);
    entry->app = keep(&spare, row[5]);
    entry->wording = keep(&spare, row[6]);
    entry->goal_terms = keep(&spare, row[7]);
    entry->text_terms = keep(&spare, row[8]);
    entry->vector = vector_of_bytes(keep(&spare, row[9]), row[9].size);
    entry->project = keep(&spare, row[10]);
    return entry;
}

static bool load(Catalog *catalog, Sql *sql, const char *query, SqlParams params, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const SqlRows *rows = sql_query(sql, arena, query, params, error);
    for (size_t i = 0; rows && i < rows->count; i++) {
        Entry *entry = entry_new(sql_row(rows, i), rows->width);
        g_hash_table_replace(catalog->by_id, (char *)entry->skill_id, entry);
    }
    return rows != NULL;
}

static bool load_all(Catalog *catalog, Sql *sql, GError **error)
{
    g_hash_table_remove_all(catalog->by_id);
    return load(catalog, sql, SELECT_ENTRIES, SQL_PARAMS(sql_text(catalog->model)), error);
}

static gboolean is_not_among(void *skill_id G_GNUC_UNUSED, void *entry, void *fresh)
{
    return !g_hash_table_contains(fresh, entry);
}

static bool load_changes(Catalog *catalog, Sql *sql, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const SqlRows *stamps =
        sql_query(sql, arena, "SELECT skill_id, stamp FROM skill", SQL_NO_PARAMS, error);
    if (!stamps)
        return false;
    g_autoptr(GHashTable) fresh = g_hash_table_new(NULL, NULL);
    GPtrArray *wanted = arena_list(arena);
    for (size_t i = 0; i < stamps->count; i++) {
        const SqlValue *row = sql_row(stamps, i);
        Entry *entry = g_hash_table_lookup(catalog->by_id, row[0].bytes);
        if (entry && entry->stamp == row[1].integer)
            g_hash_table_add(fresh, entry);
        else
            g_ptr_array_add(wanted, (char *)row[0].bytes);
    }
    if (wanted->len > stamps->count / RELOAD_ONE_IN + 1)
        return load_all(catalog, sql, error);

    g_hash_table_foreach_remove(catalog->by_id, is_not_among, fresh);
    for (guint i = 0; i < wanted->len; i++) {
        if (!load(catalog, sql, SELECT_ENTRIES " WHERE s.skill_id = $2",
                  SQL_PARAMS(sql_text(catalog->model), sql_text(wanted->pdata[i])), error))
            return false;
    }
    return true;
}

static void add_entry(void *skill_id G_GNUC_UNUSED, void *entry, void *entries)
{
    g_ptr_array_add(entries, entry);
}

/* A commit that comes between the stamp and the entries only causes one more look next time. */
static bool refresh(Catalog *catalog, Sql *sql, gint64 stamp, GError **error)
{
    g_ptr_array_set_size(catalog->entries, 0);
    catalog->stamp = stamp;
    catalog->is_loaded =
        catalog->is_loaded ? load_changes(catalog, sql, error) : load_all(catalog, sql, error);
    g_hash_table_foreach(catalog->by_id, add_entry, catalog->entries);
    return catalog->is_loaded;
}

/* The stamp is read outside the lock, and no connection is held while waiting for it. */
bool catalog_use(Catalog *catalog, void (*use)(const GPtrArray *entries, void *context),
                 void *context, GError **error)
{
    gint64 stamp;
    if (!skill_db_read_stamp(&stamp, catalog->pool, error))
        return false;
    MONITOR_HOLD(&catalog->monitor);
    if (!catalog->is_loaded || catalog->stamp != stamp) {
        g_auto(SqlLease) lease = sql_pool_lease(catalog->pool, error);
        if (!lease.sql || !refresh(catalog, lease.sql, stamp, error))
            return false;
    }
    use(catalog->entries, context);
    return true;
}
