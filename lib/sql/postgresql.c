#include "base/deadline.h"
#include "base/fault.h"
#include "sql/driver.h"
#include "sql/postgresql_value.h"

#include <poll.h>
#include <string.h>

enum {
    QUERY_TIMEOUT_MS = 10000,
    /* A plan that was made for a nearly empty table reads all of it. PostgreSQL keeps that plan
     * until it next analyzes the table, which a burst does not wait for. */
    TRANSACTIONS_PER_PLAN = 64,
};

#define READ_ONLY_TRANSACTION "25006"

typedef struct {
    Sql base;
    PGconn *handle;
    GHashTable *statements; /* their names, by their text */
    guint transactions;
    bool abandoned; /* a query timed out, or the server has become a standby */
} Postgresql;

static Fault fault_for(const char *sqlstate)
{
    static const struct {
        const char *prefix;
        Fault code;
    } classes[] = {
        {"23505", FAULT_ALREADY_EXISTS}, {"22", FAULT_INVALID_ARGUMENT},
        {"23", FAULT_INVALID_ARGUMENT},  {"54", FAULT_INVALID_ARGUMENT},
        {"42", FAULT_INTERNAL},          {"XX001", FAULT_DATA_LOSS},
        {"XX002", FAULT_DATA_LOSS},      {"XX", FAULT_INTERNAL},
    };
    for (size_t i = 0; sqlstate && i < G_N_ELEMENTS(classes); i++) {
        if (g_str_has_prefix(sqlstate, classes[i].prefix))
            return classes[i].code;
    }
    return FAULT_UNAVAILABLE;
}

/* Only the first line: the details that follow may quote a row. */
static bool fail(Postgresql *db, const PGresult *result, GError **error)
{
    const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    if (!message)
        message = PQerrorMessage(db->handle);
    const char *sqlstate = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    if (g_strcmp0(sqlstate, READ_ONLY_TRANSACTION) == 0)
        db->abandoned = true; /* after a failover, a new connection finds the new primary */
    return FAULT(error, fault_for(sqlstate), "PostgreSQL: %.*s", (int)strcspn(message, "\n"),
                 message);
}

/* libpq's blocking calls would wait for ever on a server that is frozen. */
static bool await_result(Postgresql *db, Deadline deadline, GError **error)
{
    for (;;) {
        int unsent = PQflush(db->handle);
        if (unsent < 0)
            return fail(db, NULL, error);
        if (!unsent && !PQisBusy(db->handle))
            return true;
        if (!deadline_check(deadline, NULL)) {
            db->abandoned = true;
            return FAULT(error, FAULT_UNAVAILABLE, "PostgreSQL did not answer within %d seconds",
                         QUERY_TIMEOUT_MS / 1000);
        }
        struct pollfd socket = {PQsocket(db->handle), unsent ? POLLIN | POLLOUT : POLLIN, 0};
        poll(&socket, 1, deadline_slice_ms(deadline));
        if (!PQconsumeInput(db->handle))
            return fail(db, NULL, error);
    }
}

/* The last result of what was just sent, which is its error if it had one. */
static PGresult *finish(Postgresql *db, Arena *arena, int was_sent, Deadline deadline,
                        GError **error)
{
    if (!was_sent) {
        fail(db, NULL, error);
        return NULL;
    }
    PGresult *last = NULL;
    for (;;) {
        if (!await_result(db, deadline, error))
            return NULL;
        PGresult *result = arena_adopt(arena, PQgetResult(db->handle), (GDestroyNotify)PQclear);
        if (!result)
            break;
        last = result;
    }
    ExecStatusType status = PQresultStatus(last);
    bool succeeded =
        status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK || status == PGRES_EMPTY_QUERY;
    return succeeded || fail(db, last, error) ? last : NULL;
}

static SqlRows *run(Postgresql *db, Arena *arena, const char *query, PostgresqlParams params,
                    GError **error)
{
    if (db->abandoned)
        return FAULT_NULL(error, FAULT_UNAVAILABLE, "PostgreSQL has stopped answering");
    Deadline deadline = deadline_within(DEADLINE_NEVER, QUERY_TIMEOUT_MS);
    const char *name = g_hash_table_lookup(db->statements, query);
    if (!name) {
        name = arena_printf(arena, "whytap_%u", g_hash_table_size(db->statements));
        int sent = PQsendPrepare(db->handle, name, query, params.count, params.types);
        if (!finish(db, arena, sent, deadline, error))
            return NULL;
        g_hash_table_insert(db->statements, g_strdup(query), g_strdup(name));
    }
    int sent = PQsendQueryPrepared(db->handle, name, params.count, params.values, params.lengths,
                                   params.formats, 1 /* binary */);
    PGresult *result = finish(db, arena, sent, deadline, error);
    if (result && g_str_equal(query, "COMMIT") && !g_str_equal(PQcmdStatus(result), "COMMIT"))
        return FAULT_NULL(error, FAULT_INTERNAL, "PostgreSQL rolled the transaction back");
    return result ? postgresql_rows(arena, result) : NULL;
}

static SqlRows *run_query(Sql *sql, Arena *arena, const char *query, SqlParams params,
                          GError **error)
{
    return run((Postgresql *)sql, arena, query, postgresql_params(arena, params), error);
}

/* In FROM, unnest would first copy every array to a table of its own. */
static SqlRows *query_over(Sql *sql, Arena *arena, const char *head, const SqlRows *rows,
                           const char *tail, GError **error)
{
    GString *query = g_string_append(arena_string(arena), head);
    for (size_t i = 0; i < rows->width; i++)
        g_string_append_printf(query, "%s unnest($%zu)", i ? "," : " SELECT", i + 1);
    g_string_append_printf(query, " %s", tail);
    return run((Postgresql *)sql, arena, query->str, postgresql_column_arrays(arena, rows), error);
}

static bool run_script(Sql *sql, const char *script, GError **error)
{
    Postgresql *db = (Postgresql *)sql;
    g_autoptr(Arena) arena = arena_new();
    return finish(db, arena, PQsendQuery(db->handle, script), DEADLINE_NEVER, error) != NULL;
}

static bool run_command(Postgresql *db, const char *command, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Deadline deadline = deadline_within(DEADLINE_NEVER, QUERY_TIMEOUT_MS);
    return finish(db, arena, PQsendQuery(db->handle, command), deadline, error) != NULL;
}

/* A process that vanishes in a transaction would keep its locks until TCP gave up, which takes
 * hours, and each query that we abandoned would go on waiting for them. */
static bool begin(Sql *sql, GError **error)
{
    Postgresql *db = (Postgresql *)sql;
    if (++db->transactions % TRANSACTIONS_PER_PLAN == 0 && !run_command(db, "DISCARD PLANS", error))
        return false;
    return run_command(db,
                       "BEGIN ISOLATION LEVEL READ COMMITTED;"
                       " SET LOCAL idle_in_transaction_session_timeout = '5s';"
                       " SET LOCAL lock_timeout = '8s'",
                       error);
}

/* An idle connection has something to read only when the server has hung up. */
static bool is_reusable(Sql *sql)
{
    Postgresql *db = (Postgresql *)sql;
    struct pollfd socket = {PQsocket(db->handle), POLLIN, 0};
    return !db->abandoned && PQtransactionStatus(db->handle) == PQTRANS_IDLE &&
           poll(&socket, 1, 0) == 0;
}

static void disconnect(Sql *sql)
{
    Postgresql *db = (Postgresql *)sql;
    PQfinish(db->handle);
    g_hash_table_unref(db->statements);
    g_free(db);
}

static void log_notice(void *context G_GNUC_UNUSED, const char *notice)
{
    g_debug("PostgreSQL: %s", notice);
}

static Sql *connect_to(const char *url, GError **error)
{
    /* The URL may override what comes before it. A migration has no time limit, so only keepalive
     * tells it that the server has vanished, which takes two hours by the kernel's default. */
    const char *names[] = {
        "connect_timeout",  "keepalives_idle", "keepalives_interval", "keepalives_count",
        "application_name", "dbname",          "client_encoding",     NULL};
    const char *values[] = {"5", "15", "5", "3", "whytap", url, "UTF8", NULL};
    Postgresql *db = g_new0(Postgresql, 1);
    db->base.driver = &sql_postgresql;
    db->handle = PQconnectdbParams(names, values, 1);
    db->statements = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(Sql) sql = &db->base;
    if (PQstatus(db->handle) != CONNECTION_OK || PQsetnonblocking(db->handle, 1) != 0) {
        fail(db, NULL, error);
        return NULL;
    }

    const char *encoding = PQparameterStatus(db->handle, "server_encoding");
    if (g_strcmp0(encoding, "UTF8") != 0 && g_strcmp0(encoding, "SQL_ASCII") != 0)
        return FAULT_NULL(error, FAULT_FAILED_PRECONDITION,
                          "the database's encoding is %s, which cannot hold all text; create it "
                          "with ENCODING 'UTF8'",
                          encoding);
    PQsetNoticeProcessor(db->handle, log_notice, NULL);
    /* Or the server runs an abandoned query to its end. Not every server has the setting. */
    run_command(db, "SET client_connection_check_interval = '1s'", NULL);
    return g_steal_pointer(&sql);
}

/* libpq would read part of a password with a bare @ or / in it as a host or a port, and quote that
 * part in its error. */
bool sql_postgresql_url_is_sound(const char *url)
{
    PQconninfoOption *options = PQconninfoParse(url, NULL);
    bool parses = options != NULL;
    PQconninfoFree(options);
    return parses && !g_regex_match_simple("://[^?]*[@/][^?]*@", url, G_REGEX_RAW, 0);
}

int sql_postgresql_socket(Sql *sql)
{
    return PQsocket(((Postgresql *)sql)->handle);
}

bool sql_postgresql_take_notifications(Sql *sql, GPtrArray *payloads, Arena *arena)
{
    PGconn *handle = ((Postgresql *)sql)->handle;
    if (!PQconsumeInput(handle))
        return false;
    for (PGnotify *notification; (notification = PQnotifies(handle)); PQfreemem(notification)) {
        if (notification->be_pid != PQbackendPID(handle))
            g_ptr_array_add(payloads, arena_strdup(arena, notification->extra));
    }
    return true;
}

const SqlDriver sql_postgresql = {
    .name = "postgresql",
    .lock_schema = "SET LOCAL lock_timeout = 0;"
                   " SELECT pg_advisory_xact_lock(x'776879746170'::bigint)", /* "whytap" */
    .find_table = "SELECT 1 WHERE to_regclass($1) IS NOT NULL",
    .connect = connect_to,
    .close = disconnect,
    .is_reusable = is_reusable,
    .begin = begin,
    .query = run_query,
    .query_over = query_over,
    .script = run_script,
};
