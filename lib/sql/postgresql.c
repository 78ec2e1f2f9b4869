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
    guint transactions;     /* a statement outside any counts as one */
    bool abandoned;         /* a query timed out, or the server has become a standby */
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

static Deadline query_deadline(void)
{
    return deadline_within(DEADLINE_NEVER, QUERY_TIMEOUT_MS);
}

static bool is_pipelining(const Postgresql *db)
{
    return PQpipelineStatus(db->handle) != PQ_PIPELINE_OFF;
}

static bool is_refusal(const PGresult *result)
{
    ExecStatusType status = PQresultStatus(result);
    return status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK && status != PGRES_EMPTY_QUERY;
}

/* Waits for all that has been sent. Gives the last result, or fails with the first refusal. */
static PGresult *collect(Postgresql *db, Arena *arena, Deadline deadline, GError **error)
{
    if (is_pipelining(db) && !PQpipelineSync(db->handle)) {
        fail(db, NULL, error);
        return NULL;
    }
    PGresult *outcome = NULL;
    for (;;) {
        if (!await_result(db, deadline, error))
            return NULL;
        PGresult *result = arena_adopt(arena, PQgetResult(db->handle), (GDestroyNotify)PQclear);
        if (PQresultStatus(result) == PGRES_PIPELINE_SYNC) {
            PQexitPipelineMode(db->handle);
            break;
        }
        if (result && !(outcome && is_refusal(outcome)))
            outcome = result;
        /* In a pipeline, a NULL only parts one statement's results from the next one's. */
        if (!result && (!is_pipelining(db) || PQstatus(db->handle) != CONNECTION_OK))
            break;
    }
    bool succeeded = !is_refusal(outcome) && !is_pipelining(db);
    return succeeded || fail(db, outcome, error) ? outcome : NULL;
}

/* Sees to the statements that were posted, if any. */
static bool catch_up(Postgresql *db, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    return !is_pipelining(db) || collect(db, arena, query_deadline(), error);
}

static bool run_text(Postgresql *db, const char *script, Deadline deadline, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    return catch_up(db, error) && (PQsendQuery(db->handle, script) || fail(db, NULL, error)) &&
           collect(db, arena, deadline, error);
}

static const char *prepare(Postgresql *db, const char *query, PostgresqlParams params,
                           GError **error)
{
    const char *known = g_hash_table_lookup(db->statements, query);
    if (known)
        return known;
    g_autoptr(Arena) arena = arena_new();
    const char *name = arena_printf(arena, "whytap_%u", g_hash_table_size(db->statements));
    if (!catch_up(db, error) ||
        !(PQsendPrepare(db->handle, name, query, params.count, params.types) ||
          fail(db, NULL, error)) ||
        !collect(db, arena, query_deadline(), error))
        return NULL;
    g_hash_table_insert(db->statements, g_strdup(query), g_strdup(name));
    return g_hash_table_lookup(db->statements, query);
}

/* Adds a statement to libpq's pipeline. */
static bool post(Postgresql *db, const char *query, PostgresqlParams params, GError **error)
{
    if (db->abandoned)
        return FAULT(error, FAULT_UNAVAILABLE, "PostgreSQL has stopped answering");
    bool is_idle = !is_pipelining(db) && PQtransactionStatus(db->handle) == PQTRANS_IDLE;
    if (is_idle && ++db->transactions % TRANSACTIONS_PER_PLAN == 0 &&
        !run_text(db, "DISCARD PLANS", query_deadline(), error))
        return false;
    const char *name = prepare(db, query, params, error);
    return name && ((PQenterPipelineMode(db->handle) &&
                     PQsendQueryPrepared(db->handle, name, params.count, params.values,
                                         params.lengths, params.formats, 1 /* binary */)) ||
                    fail(db, NULL, error));
}

static SqlRows *run(Postgresql *db, Arena *arena, const char *query, PostgresqlParams params,
                    GError **error)
{
    const PGresult *result =
        post(db, query, params, error) ? collect(db, arena, query_deadline(), error) : NULL;
    return result ? postgresql_rows(arena, result) : NULL;
}

static SqlRows *run_query(Sql *sql, Arena *arena, const char *query, SqlParams params,
                          GError **error)
{
    return run((Postgresql *)sql, arena, query, postgresql_params(arena, params), error);
}

/* In FROM, unnest would first copy every array to a table of its own. */
static const char *over_arrays(Arena *arena, const char *head, size_t width, const char *tail)
{
    GString *query = g_string_append(arena_string(arena), head);
    for (size_t i = 0; i < width; i++)
        g_string_append_printf(query, "%s unnest($%zu)", i ? "," : " SELECT", i + 1);
    g_string_append_printf(query, " %s", tail);
    return query->str;
}

static SqlRows *query_over(Sql *sql, Arena *arena, const char *head, const SqlRows *rows,
                           const char *tail, GError **error)
{
    return run((Postgresql *)sql, arena, over_arrays(arena, head, rows->width, tail),
               postgresql_column_arrays(arena, rows), error);
}

static bool post_over(Sql *sql, const char *head, const SqlRows *rows, const char *tail,
                      GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    return post((Postgresql *)sql, over_arrays(arena, head, rows->width, tail),
                postgresql_column_arrays(arena, rows), error);
}

static bool run_script(Sql *sql, const char *script, GError **error)
{
    return run_text((Postgresql *)sql, script, DEADLINE_NEVER, error);
}

/* A process that vanishes in a transaction would keep its locks until TCP gave up, which takes
 * hours, and each query that we abandoned would go on waiting for them. */
static bool begin(Sql *sql, GError **error)
{
    Postgresql *db = (Postgresql *)sql;
    const PostgresqlParams none = {0};
    return post(db, "BEGIN ISOLATION LEVEL READ COMMITTED", none, error) &&
           post(db,
                "SELECT set_config('idle_in_transaction_session_timeout', '5s', TRUE),"
                " set_config('lock_timeout', '8s', TRUE)",
                none, error);
}

static bool end(Sql *sql, bool commit, GError **error)
{
    Postgresql *db = (Postgresql *)sql;
    g_autoptr(Arena) arena = arena_new();
    if (!commit) {
        if (db->abandoned)
            return true;    /* closing the connection rolls it back */
        catch_up(db, NULL); /* or its refusal would take the rollback with it */
        return run_text(db, "ROLLBACK", query_deadline(), error);
    }
    PGresult *result = post(db, "COMMIT", (PostgresqlParams){0}, error)
                           ? collect(db, arena, query_deadline(), error)
                           : NULL;
    return result && (g_str_equal(PQcmdStatus(result), "COMMIT") ||
                      FAULT(error, FAULT_INTERNAL, "PostgreSQL rolled the transaction back"));
}

/* An idle connection has something to read only when the server has hung up. */
static bool is_reusable(Sql *sql)
{
    Postgresql *db = (Postgresql *)sql;
    struct pollfd socket = {PQsocket(db->handle), POLLIN, 0};
    return !db->abandoned && !is_pipelining(db) &&
           PQtransactionStatus(db->handle) == PQTRANS_IDLE && poll(&socket, 1, 0) == 0;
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
    run_text(db, "SET client_connection_check_interval = '1s'", query_deadline(), NULL);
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
    .end = end,
    .query = run_query,
    .query_over = query_over,
    .post_over = post_over,
    .script = run_script,
};
