/* Who is calling, and whether they may. */
#pragma once

#include "api/budget.h"
#include "rpc/server.h"
#include "store/store.h"

typedef enum {
    ROLE_HOST = 1 << 0,
    ROLE_READER = 1 << 1,
    ROLE_SUBMITTER = 1 << 2,
    ROLE_OPERATOR = 1 << 3,
} Role;

/* In the order of the bits; ends with NULL. */
extern const char *const access_role_names[];

typedef struct {
    const char *name; /* its token's */
    const char *project;
    Role role;
    /* This token's shares of the memory for reported events, and for responses. */
    Budget *report_budget;
    Budget *read_budget;
} Caller;

typedef struct {
    /* The most calls that one token may have in progress. */
    gint64 streams;
    gint64 requests; /* unary calls, long polls among them */
    /* For all tokens together. gRPC gets half, and reports and reads a quarter each. One token may
     * use half of either quarter. */
    gint64 buffer_mib;
} AccessLimits;

/* Any number of threads may use one at once. */
typedef struct Access Access;

Access *access_new(Store *store, AccessLimits limits);

/* Every call that it admitted must be over. */
void access_free(Access *access);

/* Fails with UNAUTHENTICATED unless the call's token is live, with PERMISSION_DENIED if its role is
 * not the method's, and with RESOURCE_EXHAUSTED if it is at its limit. If the token is revoked
 * later, the call is cancelled. The first two refusals go to the audit log. */
const Caller *access_admit(Access *access, RpcExchange *exchange, GError **error);
