#include "api/access.h"

#include "base/fault.h"
#include "base/monitor.h"
#include "store/tokens.h"

#include <string.h>

enum {
    MEMORY_MS = 2000, /* how long a token that was found live is taken for live */
    SWEEP_MS = 1000,
};

const char *const access_role_names[] = {"host", "reader", "operator", NULL};

struct Access {
    Store *store;
    AccessLimits limits;
    GThread *sweeper;
    Monitor monitor;
    GHashTable
        *known; /* Known, by the token's hash; only live tokens ever get in, and none leaves */
    bool stopping;
};

typedef struct {
    GBytes *hash;
    Caller caller;
    Deadline expiry;
    GHashTable *streams, *requests; /* its RpcExchanges in progress */
} Known;

static void known_free(void *item)
{
    Known *known = item;
    g_bytes_unref(known->hash);
    g_free((char *)known->caller.name);
    g_hash_table_unref(known->streams);
    g_hash_table_unref(known->requests);
    g_free(known);
}

/* Waits for the next sweep, and gives the tokens that have calls; NULL if it is time to stop. */
static GPtrArray *await_busy_tokens(Access *access, Arena *arena)
{
    Deadline until = deadline_within(DEADLINE_NEVER, SWEEP_MS);
    MONITOR_HOLD(&access->monitor);
    while (!access->stopping && monitor_wait(&access->monitor, until))
        ;
    GPtrArray *busy = arena_list(arena);
    GHashTableIter each;
    g_hash_table_iter_init(&each, access->known);
    for (Known *known; g_hash_table_iter_next(&each, NULL, (void **)&known);) {
        if (g_hash_table_size(known->streams) + g_hash_table_size(known->requests) > 0)
            g_ptr_array_add(busy, known);
    }
    return access->stopping ? NULL : busy;
}

static void end_call(void *exchange, void *value G_GNUC_UNUSED, void *context G_GNUC_UNUSED)
{
    rpc_cancel(exchange, FAULT_UNAUTHENTICATED, "the token was revoked");
}

static void shut_out(Access *access, Known *known)
{
    MONITOR_HOLD(&access->monitor);
    known->expiry = (Deadline){0};
    g_hash_table_foreach(known->streams, end_call, NULL);
    g_hash_table_foreach(known->requests, end_call, NULL);
}

/* Ends the calls of revoked tokens, whatever they are waiting for. While the database is down it
 * ends none, and none of them can read or store anything either. */
static void *sweep(void *context)
{
    Access *access = context;
    for (;;) {
        g_autoptr(Arena) arena = arena_new();
        const GPtrArray *busy = await_busy_tokens(access, arena);
        if (!busy)
            return NULL;
        GHashTable *live = busy->len > 0 ? store_live_tokens(access->store, arena, NULL) : NULL;
        for (guint i = 0; live && i < busy->len; i++) {
            if (!g_hash_table_contains(live, ((Known *)busy->pdata[i])->hash))
                shut_out(access, busy->pdata[i]);
        }
    }
}

Access *access_new(Store *store, AccessLimits limits)
{
    Access *access = g_new0(Access, 1);
    access->store = store;
    access->limits = limits;
    access->known = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, NULL, known_free);
    monitor_init(&access->monitor);
    access->sweeper = g_thread_new("access", sweep, access);
    return access;
}

void access_free(Access *access)
{
    {
        MONITOR_HOLD(&access->monitor);
        access->stopping = true;
        monitor_notify(&access->monitor);
    }
    g_thread_join(access->sweeper);
    monitor_clear(&access->monitor);
    g_hash_table_unref(access->known);
    g_free(access);
}

/* A role that a newer version added is none at all. */
static Role role_named(const char *name)
{
    for (int bit = 0; access_role_names[bit]; bit++) {
        if (g_str_equal(name, access_role_names[bit]))
            return 1 << bit;
    }
    return 0;
}

static const char *describe_roles(Arena *arena, Role roles)
{
    GString *text = arena_string(arena);
    for (int bit = 0; access_role_names[bit]; bit++) {
        if (roles & 1 << bit)
            g_string_append_printf(text, "%s%s", text->len ? " or " : "", access_role_names[bit]);
    }
    return text->str;
}

static Known *recall(Access *access, GBytes *hash)
{
    MONITOR_HOLD(&access->monitor);
    Known *known = g_hash_table_lookup(access->known, hash);
    return known && deadline_check(known->expiry, NULL) ? known : NULL;
}

static Known *remember(Access *access, GBytes *hash, const TokenInfo *info, Deadline expiry)
{
    MONITOR_HOLD(&access->monitor);
    Known *known = g_hash_table_lookup(access->known, hash);
    if (!known) {
        known = g_new(Known, 1);
        *known = (Known){.hash = g_bytes_ref(hash),
                         .caller = {g_strdup(info->name), role_named(info->role)},
                         .streams = g_hash_table_new(NULL, NULL),
                         .requests = g_hash_table_new(NULL, NULL)};
        g_hash_table_insert(access->known, hash, known);
    }
    known->expiry = expiry;
    return known;
}

static Known *identify(Access *access, Arena *arena, const char *token, GError **error)
{
    if (!token)
        return FAULT_NULL(error, FAULT_UNAUTHENTICATED,
                          "this call needs the metadata \"authorization: Bearer TOKEN\"");
    SqlValue digest = store_hash(arena, token, strlen(token));
    g_autoptr(GBytes) hash = g_bytes_new(digest.bytes, digest.size);
    Known *known = recall(access, hash);
    if (known)
        return known;

    Deadline expiry = deadline_within(DEADLINE_NEVER, MEMORY_MS);
    g_autoptr(GError) cause = NULL;
    const TokenInfo *info = store_find_token(access->store, arena, token, &cause);
    if (info)
        return remember(access, hash, info, expiry);
    if (fault_is(cause, FAULT_UNAUTHENTICATED))
        return FAULT_NULL(error, FAULT_UNAUTHENTICATED, "%s", cause->message);
    /* The details are not for a caller who may be anyone. */
    g_warning("cannot check a token: %s", cause->message);
    return FAULT_NULL(error, FAULT_UNAVAILABLE, "the service cannot use its database; see its log");
}

/* A call's place among its token's. */
typedef struct {
    Access *access;
    GHashTable *calls;
    RpcExchange *exchange;
} Seat;

static void leave_seat(void *object)
{
    const Seat *seat = object;
    MONITOR_HOLD(&seat->access->monitor);
    g_hash_table_remove(seat->calls, seat->exchange);
}

static bool take_seat(Access *access, Known *known, RpcExchange *exchange, GError **error)
{
    bool is_stream = exchange->method->stream != NULL;
    gint64 limit = is_stream ? access->limits.streams : access->limits.requests;
    Seat *seat = ARENA_NEW(exchange->arena, Seat, 1);
    *seat = (Seat){access, is_stream ? known->streams : known->requests, exchange};
    MONITOR_HOLD(&access->monitor);
    if (g_hash_table_size(seat->calls) >= limit)
        return FAULT(
            error, FAULT_RESOURCE_EXHAUSTED,
            "the token %s has reached the limit of %d %s; wait for one to end, or give each "
            "client a token of its own",
            known->caller.name, (int)limit,
            is_stream ? "open streams (--max-streams)" : "requests in flight (--max-requests)");
    arena_adopt(exchange->arena, seat, leave_seat);
    return g_hash_table_add(seat->calls, exchange);
}

const Caller *access_admit(Access *access, RpcExchange *exchange, GError **error)
{
    Known *known = identify(access, exchange->arena, exchange->token, error);
    if (known && !(known->caller.role & exchange->method->roles))
        return FAULT_NULL(error, FAULT_PERMISSION_DENIED,
                          "this call needs a token with the role %s, which %s is not",
                          describe_roles(exchange->arena, exchange->method->roles),
                          known->caller.name);
    return known && take_seat(access, known, exchange, error) ? &known->caller : NULL;
}
