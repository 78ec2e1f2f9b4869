#include "api/access.h"

#include "api/memory_shares.h"
#include "api/refusal_log.h"
#include "base/fault.h"
#include "base/monitor.h"
#include "store/tokens.h"

#include <string.h>

enum {
    CACHE_MS = 2000, /* how long a valid token is trusted without a lookup */
    REVOCATION_POLL_MS = 1000,
};

const char *const access_role_names[] = {"host", "reader", "submitter", "operator", NULL};

struct Access {
    Store *store;
    AccessLimits limits;
    MemoryShares shares;
    RefusalLog *refusals;
    Budget *report_budget, *read_budget;
    GThread *watcher;
    Monitor monitor;
    /* CachedToken, by hash. Only valid tokens are added, and none is removed. */
    GHashTable *cached;
    bool stopping;
};

typedef struct {
    GBytes *hash;
    Caller caller;
    Deadline expiry;
    GHashTable *streams, *requests; /* its RpcExchanges in progress */
} CachedToken;

static void cached_token_free(void *item)
{
    CachedToken *cached = item;
    g_bytes_unref(cached->hash);
    g_free((char *)cached->caller.name);
    g_free((char *)cached->caller.project);
    budget_free(cached->caller.report_budget);
    budget_free(cached->caller.read_budget);
    g_hash_table_unref(cached->streams);
    g_hash_table_unref(cached->requests);
    g_free(cached);
}

/* Waits for the next poll, and gives the tokens that have calls; NULL if it is time to stop. */
static GPtrArray *await_busy_tokens(Access *access, Arena *arena)
{
    Deadline until = deadline_within(DEADLINE_NEVER, REVOCATION_POLL_MS);
    MONITOR_HOLD(&access->monitor);
    while (!access->stopping && monitor_wait(&access->monitor, until))
        ;
    GPtrArray *busy = arena_list(arena);
    GHashTableIter each;
    g_hash_table_iter_init(&each, access->cached);
    for (CachedToken *cached; g_hash_table_iter_next(&each, NULL, (void **)&cached);) {
        if (g_hash_table_size(cached->streams) + g_hash_table_size(cached->requests) > 0)
            g_ptr_array_add(busy, cached);
    }
    return access->stopping ? NULL : busy;
}

static void end_call(void *exchange, void *value G_GNUC_UNUSED, void *context G_GNUC_UNUSED)
{
    rpc_cancel(exchange, FAULT_UNAUTHENTICATED, "the token was revoked, or has expired");
}

static void cancel_calls(Access *access, CachedToken *cached)
{
    MONITOR_HOLD(&access->monitor);
    cached->expiry = (Deadline){0};
    g_hash_table_foreach(cached->streams, end_call, NULL);
    g_hash_table_foreach(cached->requests, end_call, NULL);
}

/* Ends the calls of revoked tokens, whatever they are waiting for. While the database is down it
 * ends none, and none of them can read or store anything either. */
static void *watch_revocations(void *context)
{
    Access *access = context;
    for (;;) {
        g_autoptr(Arena) arena = arena_new();
        const GPtrArray *busy = await_busy_tokens(access, arena);
        if (!busy)
            return NULL;
        GHashTable *live = busy->len > 0 ? store_live_tokens(access->store, arena, NULL) : NULL;
        for (guint i = 0; live && i < busy->len; i++) {
            if (!g_hash_table_contains(live, ((CachedToken *)busy->pdata[i])->hash))
                cancel_calls(access, busy->pdata[i]);
        }
    }
}

Access *access_new(Store *store, AccessLimits limits)
{
    Access *access = g_new0(Access, 1);
    access->store = store;
    access->limits = limits;
    access->shares = memory_shares(limits.buffer_mib);
    access->refusals = refusal_log_new(store);
    access->report_budget = budget_new(access->shares.reports, NULL);
    access->read_budget = budget_new(access->shares.reads, NULL);
    access->cached = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, NULL, cached_token_free);
    monitor_init(&access->monitor);
    access->watcher = g_thread_new("access", watch_revocations, access);
    return access;
}

void access_free(Access *access)
{
    {
        MONITOR_HOLD(&access->monitor);
        access->stopping = true;
        monitor_notify(&access->monitor);
    }
    g_thread_join(access->watcher);
    monitor_clear(&access->monitor);
    g_hash_table_unref(access->cached);
    budget_free(access->report_budget);
    budget_free(access->read_budget);
    refusal_log_free(access->refusals);
    g_free(access);
}

/* A role that only a newer version knows permits nothing. */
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

static CachedToken *find_cached(Access *access, GBytes *hash)
{
    MONITOR_HOLD(&access->monitor);
    CachedToken *cached = g_hash_table_lookup(access->cached, hash);
    return cached && deadline_check(cached->expiry, NULL) ? cached : NULL;
}

static CachedToken *add_to_cache(Access *access, GBytes *hash, const TokenInfo *info,
                                 Deadline expiry)
{
    MONITOR_HOLD(&access->monitor);
    CachedToken *cached = g_hash_table_lookup(access->cached, hash);
    if (!cached) {
        cached = g_new(CachedToken, 1);
        *cached = (CachedToken){
            .hash = g_bytes_ref(hash),
            .caller = {g_strdup(info->name), g_strdup(info->project), role_named(info->role),
                       budget_new(access->shares.token_reports, access->report_budget),
                       budget_new(access->shares.token_reads, access->read_budget)},
            .streams = g_hash_table_new(NULL, NULL),
            .requests = g_hash_table_new(NULL, NULL)};
        g_hash_table_insert(access->cached, hash, cached);
    }
    cached->expiry = expiry;
    return cached;
}

/* "TaskService/GetTask". */
static const char *method_name(const RpcExchange *exchange)
{
    return strrchr(exchange->method->path, '.') + 1;
}

/* An unknown token has no project, so its refusal goes to the default one's log. */
static void log_unknown_token(Access *access, const RpcExchange *exchange)
{
    refusal_log_add(access->refusals, DEFAULT_PROJECT, AUDIT_UNKNOWN, method_name(exchange),
                    exchange->token ? "the token is unknown" : "there is no token");
}

static CachedToken *authenticate(Access *access, const RpcExchange *exchange, GError **error)
{
    const char *token = exchange->token;
    if (!token) {
        log_unknown_token(access, exchange);
        return FAULT_NULL(error, FAULT_UNAUTHENTICATED,
                          "this call needs the metadata \"authorization: Bearer TOKEN\"");
    }
    SqlValue digest = store_hash(exchange->arena, token, strlen(token));
    g_autoptr(GBytes) hash = g_bytes_new(digest.bytes, digest.size);
    CachedToken *cached = find_cached(access, hash);
    if (cached)
        return cached;

    Deadline expiry = deadline_within(DEADLINE_NEVER, CACHE_MS);
    g_autoptr(GError) cause = NULL;
    const TokenInfo *info = store_read_token(access->store, exchange->arena, token, &cause);
    if (info && token_check_valid(info, error))
        return add_to_cache(access, hash, info, expiry);
    if (info) {
        refusal_log_add(access->refusals, info->project, info->name, method_name(exchange),
                        info->is_revoked ? "the token is revoked" : "the token has expired");
        return NULL;
    }
    if (fault_is(cause, FAULT_UNAUTHENTICATED)) {
        log_unknown_token(access, exchange);
        return FAULT_NULL(error, FAULT_UNAUTHENTICATED, "%s", cause->message);
    }
    /* The caller is not authenticated, so the details go only to the log. */
    g_warning("cannot check a token: %s", cause->message);
    return FAULT_NULL(error, FAULT_UNAVAILABLE, "the service cannot use its database; see its log");
}

/* A call's entry in its token's set of calls. */
typedef struct {
    Access *access;
    GHashTable *calls;
    RpcExchange *exchange;
} CallSlot;

static void release_slot(void *object)
{
    const CallSlot *slot = object;
    MONITOR_HOLD(&slot->access->monitor);
    g_hash_table_remove(slot->calls, slot->exchange);
}

static bool take_slot(Access *access, CachedToken *cached, RpcExchange *exchange, GError **error)
{
    bool is_stream = exchange->method->stream != NULL;
    gint64 limit = is_stream ? access->limits.streams : access->limits.requests;
    CallSlot *slot = ARENA_NEW(exchange->arena, CallSlot, 1);
    *slot = (CallSlot){access, is_stream ? cached->streams : cached->requests, exchange};
    MONITOR_HOLD(&access->monitor);
    if (g_hash_table_size(slot->calls) >= limit)
        return FAULT(
            error, FAULT_RESOURCE_EXHAUSTED,
            "the token %s has reached the limit of %d %s; wait for one to end, or give each "
            "client a token of its own",
            cached->caller.name, (int)limit,
            is_stream ? "open streams (--max-streams)" : "requests in flight (--max-requests)");
    arena_adopt(exchange->arena, slot, release_slot);
    return g_hash_table_add(slot->calls, exchange);
}

const Caller *access_admit(Access *access, RpcExchange *exchange, GError **error)
{
    CachedToken *cached = authenticate(access, exchange, error);
    if (!cached)
        return NULL;
    if (!(cached->caller.role & exchange->method->roles)) {
        refusal_log_add(access->refusals, cached->caller.project, cached->caller.name,
                        method_name(exchange), "the token's role does not allow it");
        return FAULT_NULL(error, FAULT_PERMISSION_DENIED,
                          "this call needs a token with the role %s, which %s is not",
                          describe_roles(exchange->arena, exchange->method->roles),
                          cached->caller.name);
    }
    if (!take_slot(access, cached, exchange, error))
        return NULL;
    return &cached->caller;
}
