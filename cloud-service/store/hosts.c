#include "store/hosts.h"

#include "base/fault.h"
#include "message/message.h"
#include "store/audit.h"
#include "store/listing.h"
#include "store/schema.h"

/* No two live tokens have one name, so a row changes project only after its token was revoked. */
bool store_put_host(Store *store, Viewer viewer, const Pb__Host *host, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    ProtobufCBinaryData body = message_pack(arena, &host->base);
    return sql_pool_query(
               store->control_pool, arena,
               "INSERT INTO host (name, body, project, seen_at) VALUES ($1, $2, $3, whytap_now())"
               " ON CONFLICT (name) DO UPDATE SET body = $2, project = $3, seen_at = "
               "excluded.seen_at",
               SQL_PARAMS(sql_text(viewer.name), sql_blob(body.data, body.len),
                          sql_text(viewer.project)),
               error) != NULL;
}

Pb__ListHostsResponse *store_list_hosts(Store *store, Viewer viewer, Arena *arena,
                                        const Pb__ListHostsRequest *request, GError **error)
{
    if (!viewer_check_sees_all(viewer, error))
        return NULL;
    Listing listing = {.tables = {&schema_host}, .order = {{"host.name", SQL_TEXT}}};
    listing_within_project(&listing, arena, viewer);
    Page page;
    if (!listing_read(&page, store, arena, &listing, request->page_size, request->page_token,
                      error))
        return NULL;
    Pb__ListHostsResponse *response = message_new(arena, &pb__list_hosts_response__descriptor);
    MESSAGE_SET_LIST(response, hosts, page.messages[0]);
    response->next_page_token = page.next_token;
    return response;
}

GPtrArray *store_online_hosts(Store *store, Viewer viewer, Arena *arena, GError **error)
{
    if (!viewer_check_sees_all(viewer, error))
        return NULL;
    const char *query = arena_printf(
        arena, "SELECT %s FROM host WHERE " SCHEMA_HOST_IS_ONLINE " AND " VIEWER_IN_PROJECT("$1"),
        table_select_list(arena, &schema_host));
    const SqlRows *rows = sql_pool_query(
        store->pool, arena, query, SQL_PARAMS(sql_text(viewer_project_filter(viewer))), error);
    if (!rows)
        return NULL;
    GPtrArray *hosts = arena_list(arena);
    for (size_t i = 0; i < rows->count; i++)
        g_ptr_array_add(hosts, table_message(arena, &schema_host, sql_row(rows, i)));
    return hosts;
}

typedef struct {
    Viewer viewer;
    const char *name;
} Removal;

static bool remove_host(Sql *sql, void *context, GError **error)
{
    const Removal *removal = context;
    const Viewer viewer = removal->viewer;
    g_autoptr(Arena) arena = arena_new();
    const SqlRows *rows = sql_query(
        sql, arena,
        "DELETE FROM host WHERE name = $1 AND project = $2 RETURNING " SCHEMA_HOST_IS_ONLINE,
        SQL_PARAMS(sql_text(removal->name), sql_text(viewer.project)), error);
    if (!rows)
        return false;
    if (rows->count == 0)
        return FAULT(error, FAULT_NOT_FOUND, "there is no host %s", removal->name);
    if (rows->cells[0].integer)
        return FAULT(error, FAULT_FAILED_PRECONDITION,
                     "the host %s is online; stop it or revoke its token, and wait 15 seconds",
                     removal->name);
    return audit_write(
        sql, (AuditEntry){viewer.project, viewer.name, "host.remove", removal->name, NULL}, error);
}

bool store_remove_host(Store *store, Viewer viewer, const char *name, GError **error)
{
    if (!viewer_check_sees_all(viewer, error))
        return false;
    return store_transaction(store, remove_host, &(Removal){viewer, name}, error);
}
