#include "store/hosts.h"

#include "message/message.h"
#include "store/listing.h"
#include "store/schema.h"

bool store_put_host(Store *store, Viewer viewer, const Pb__Host *host, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    ProtobufCBinaryData body = message_pack(arena, &host->base);
    return sql_pool_query(
               store->control_pool, arena,
               "INSERT INTO host (name, body, seen_at) VALUES ($1, $2, whytap_now())"
               " ON CONFLICT (name) DO UPDATE SET body = excluded.body, seen_at = excluded.seen_at",
               SQL_PARAMS(sql_text(viewer.name), sql_blob(body.data, body.len)), error) != NULL;
}

Pb__ListHostsResponse *store_list_hosts(Store *store, Viewer viewer, Arena *arena,
                                        const Pb__ListHostsRequest *request, GError **error)
{
    if (!viewer_check_sees_all(viewer, error))
        return NULL;
    const Listing listing = {.tables = {&schema_host}, .order = {{"host.name", SQL_TEXT}}};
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
    const char *query = arena_printf(arena, "SELECT %s FROM host WHERE " SCHEMA_HOST_IS_ONLINE,
                                     table_select_list(arena, &schema_host));
    const SqlRows *rows = sql_pool_query(store->pool, arena, query, SQL_NO_PARAMS, error);
    if (!rows)
        return NULL;
    GPtrArray *hosts = arena_list(arena);
    for (size_t i = 0; i < rows->count; i++)
        g_ptr_array_add(hosts, table_message(arena, &schema_host, sql_row(rows, i)));
    return hosts;
}
