/* The audit log: who did what. docs/teams.md lists the actions. */
#pragma once

#include "store/viewer.h"
#include "whytap/v1/audit_service.pb-c.h"

/* The actors that are not tokens. No token's name has a parenthesis. */
#define AUDIT_COMMAND_LINE "(command line)"
#define AUDIT_SERVICE "(service)"
#define AUDIT_UNKNOWN "(unknown)"

/* The log is never deleted, so no member may hold a goal, a prompt, a note or a secret. */
typedef struct {
    const char *project; /* NULL for an act that concerns all of them, and goes to each one's log */
    const char *actor;   /* empty, as the name of VIEWER_SERVICE is, for AUDIT_SERVICE */
    const char *action;  /* "noun.verb" */
    const char *subject;
    const char *detail; /* may be NULL */
} AuditEntry;

/* Call it within the transaction of the act, so that both are stored or neither is. */
bool audit_write(Sql *sql, AuditEntry entry, GError **error);

/* For an act that stores nothing else. */
bool store_audit(Store *store, AuditEntry entry, GError **error);

Pb__ListAuditEventsResponse *store_list_audit_events(Store *store, Viewer viewer, Arena *arena,
                                                     const Pb__ListAuditEventsRequest *request,
                                                     GError **error);
