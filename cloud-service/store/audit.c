#include "store/audit.h"

#include "message/message.h"
#include "store/listing.h"
#include "store/schema.h"

#define INSERT_FOR(projects)                                                         \
    "INSERT INTO audit_event (project, happened_at, actor, action, subject, detail)" \
    " SELECT project, whytap_now(), $2, $3, $4, $5 FROM (" projects ") AS projects"

bool audit_write(Sql *sql, AuditEntry entry, GError **error)
{
    const char *insert = INSERT_FOR("SELECT $1 AS project");
    if (!entry.project)
        insert = INSERT_FOR("SELECT project FROM token UNION SELECT $1");
    return sql_execute(sql, insert,
                       SQL_PARAMS(sql_text(entry.project ? entry.project : DEFAULT_PROJECT),
                                  sql_text(*entry.actor ? entry.actor : AUDIT_SERVICE),
                                  sql_text(entry.action), sql_text(entry.subject),
                                  sql_text(entry.detail ? entry.detail : "")),
                       error);
}

bool store_audit(Store *store, AuditEntry entry, GError **error)
{
    g_auto(SqlLease) lease = sql_pool_lease(store->pool, error);
    if (!lease.sql)
        return false;
    return audit_write(lease.sql, entry, error);
}

Pb__ListAuditEventsResponse *store_list_audit_events(Store *store, Viewer viewer, Arena *arena,
                                                     const Pb__ListAuditEventsRequest *request,
                                                     GError **error)
{
    if (!viewer_check_sees_all(viewer, error))
        return NULL;
    Listing listing = {
        .tables = {&schema_audit_event},
        .order = {{"audit_event.id", SQL_INTEGER}},
        .descending = true,
    };
    listing_within_project(&listing, arena, viewer);
    if (*request->actor)
        listing_where(&listing, arena, "actor = ?", sql_text(request->actor));
    if (*request->action)
        listing_where(&listing, arena, "action = ?", sql_text(request->action));
    if (*request->subject)
        listing_where(&listing, arena, "subject = ?", sql_text(request->subject));
    Page page;
    if (!listing_read(&page, store, arena, &listing, request->page_size, request->page_token,
                      error))
        return NULL;
    Pb__ListAuditEventsResponse *response =
        message_new(arena, &pb__list_audit_events_response__descriptor);
    MESSAGE_SET_LIST(response, events, page.messages[0]);
    response->next_page_token = page.next_token;
    return response;
}
