#include "sql/postgresql.h"

#include "base/fault.h"
#include "sql/postgresql_session.h"

#include <poll.h>

static SqlRows *run(Postgresql *db, Arena *arena, const char *query, PostgresqlParams params,
                    GError **error)
{
    if (!postgresql_enqueue(db, query, params, error))
        return NULL;
    const PGresult *result = postgresql_collect(db, arena, postgresql_deadline(), error);
    if (!result)
        return NULL;
    return postgresql_rows(arena, result);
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

static bool defer_over(Sql *sql, const char *head, const SqlRows *rows, const char *tail,
                       GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    return postgresql_enqueue((Postgresql *)sql, over_arrays(arena, head, rows->width, tail),
                              postgresql_column_arrays(arena, rows), error);
}

static bool run_script(Sql *sql, const char *script, GError **error)
{
    return postgresql_run_text((Postgresql *)sql, script, DEADLINE_NEVER, error);
}

/* The timeouts bound the damage from a process that vanishes in a transaction. It would otherwise
 * keep its locks until TCP gave up, hours later, while abandoned queries queued behind them. */
static bool begin(Sql *sql, GError **error)
{
    Postgresql *db = (Postgresql *)sql;
    const PostgresqlParams none = {0};
    if (!postgresql_enqueue(db, "BEGIN ISOLATION LEVEL READ COMMITTED", none, error))
        return false;
    return postgresql_enqueue(
        db,
        "SELECT set_config('idle_in_transaction_session_timeout', '5s', TRUE),"
        " set_config('lock_timeout', '8s', TRUE)",
        none, error);
}

static bool roll_back(Postgresql *db, GError **error)
{
    /* Flush first: an error from a deferred statement would abort the ROLLBACK too. */
    if (!db->abandoned)
        postgresql_flush(db, NULL);
    if (db->abandoned)
        return true; /* closing the connection rolls back */
    return postgresql_run_text(db, "ROLLBACK", postgresql_deadline(), error);
}

static bool end(Sql *sql, bool commit, GError **error)
{
    Postgresql *db = (Postgresql *)sql;
    if (!commit)
        return roll_back(db, error);
    if (!postgresql_enqueue(db, "COMMIT", (PostgresqlParams){0}, error))
        return false;
    g_autoptr(Arena) arena = arena_new();
    PGresult *result = postgresql_collect(db, arena, postgresql_deadline(), error);
    if (!result)
        return false;
    if (!g_str_equal(PQcmdStatus(result), "COMMIT"))
        return FAULT(error, FAULT_INTERNAL, "PostgreSQL rolled the transaction back");
    return true;
}

/* An idle connection has something to read only when the server has hung up. */
static bool is_reusable(Sql *sql)
{
    Postgresql *db = (Postgresql *)sql;
    /* A pooler may have lent us a session that listens, and libpq would keep all that it heard. */
    for (PGnotify *stray; (stray = PQnotifies(db->handle));)
        PQfreemem(stray);
    struct pollfd socket = {PQsocket(db->handle), POLLIN, 0};
    return !db->abandoned && !postgresql_is_pipelining(db) &&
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

/* A pooler makes up the process id that it gives a client. */
static bool detect_pooler(Postgresql *db, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    db->is_pooled = true;
    const SqlRows *rows = run(db, arena, "SELECT pg_backend_pid()", (PostgresqlParams){0}, error);
    if (!rows)
        return false;
    db->is_pooled = rows->cells[0].integer != PQbackendPID(db->handle);
    return true;
}

static bool configure(Postgresql *db, GError **error)
{
    if (PQstatus(db->handle) != CONNECTION_OK || PQsetnonblocking(db->handle, 1) != 0)
        return postgresql_fail(db, NULL, error);

    const char *encoding = PQparameterStatus(db->handle, "server_encoding");
    if (g_strcmp0(encoding, "UTF8") != 0 && g_strcmp0(encoding, "SQL_ASCII") != 0)
        return FAULT(error, FAULT_FAILED_PRECONDITION,
                     "the database's encoding is %s, which cannot hold all text; create it "
                     "with ENCODING 'UTF8'",
                     encoding);
    PQsetNoticeProcessor(db->handle, log_notice, NULL);
    /* Makes the server stop a query that we have abandoned. Older servers lack the setting. */
    postgresql_run_text(db, "SET client_connection_check_interval = '1s'", postgresql_deadline(),
                        NULL);
    /* Our queries are short, but some have estimates that would make the server compile them. */
    postgresql_run_text(db, "SET jit = off", postgresql_deadline(), NULL);
    return detect_pooler(db, error);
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
    if (configure(db, error))
        return &db->base;
    disconnect(&db->base);
    return NULL;
}

/* libpq would read part of a password with a bare @ or / in it as a host or a port, and quote that
 * part in its error. */
bool sql_postgresql_url_is_valid(const char *url)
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
    .defer_over = defer_over,
    .script = run_script,
};
