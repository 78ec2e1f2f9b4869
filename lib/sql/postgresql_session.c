#include "sql/postgresql_session.h"

#include "base/fault.h"

#include <poll.h>
#include <string.h>

enum {
    QUERY_TIMEOUT_MS = 10000,
    /* A plan that was made for a nearly empty table reads all of it. PostgreSQL keeps that plan
     * until it next analyzes the table, which a burst does not wait for. */
    TRANSACTIONS_PER_PLAN = 64,
};

#define READ_ONLY_TRANSACTION "25006"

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
bool postgresql_fail(Postgresql *db, const PGresult *result, GError **error)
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
            return postgresql_fail(db, NULL, error);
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
            return postgresql_fail(db, NULL, error);
    }
}

Deadline postgresql_deadline(void)
{
    return deadline_within(DEADLINE_NEVER, QUERY_TIMEOUT_MS);
}

bool postgresql_is_pipelining(const Postgresql *db)
{
    return PQpipelineStatus(db->handle) != PQ_PIPELINE_OFF;
}

static bool is_error(const PGresult *result)
{
    ExecStatusType status = PQresultStatus(result);
    return status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK && status != PGRES_EMPTY_QUERY;
}

PGresult *postgresql_collect(Postgresql *db, Arena *arena, Deadline deadline, GError **error)
{
    if (postgresql_is_pipelining(db) && !PQpipelineSync(db->handle)) {
        postgresql_fail(db, NULL, error);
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
        if (result && !(outcome && is_error(outcome)))
            outcome = result;
        /* In a pipeline, a NULL only separates one statement's results from the next one's. */
        if (!result && (!postgresql_is_pipelining(db) || PQstatus(db->handle) != CONNECTION_OK))
            break;
    }
    if (is_error(outcome) || postgresql_is_pipelining(db)) {
        postgresql_fail(db, outcome, error);
        return NULL;
    }
    return outcome;
}

bool postgresql_flush(Postgresql *db, GError **error)
{
    if (!postgresql_is_pipelining(db))
        return true;
    g_autoptr(Arena) arena = arena_new();
    return postgresql_collect(db, arena, postgresql_deadline(), error) != NULL;
}

bool postgresql_run_text(Postgresql *db, const char *script, Deadline deadline, GError **error)
{
    if (!postgresql_flush(db, error))
        return false;
    if (!PQsendQuery(db->handle, script))
        return postgresql_fail(db, NULL, error);
    g_autoptr(Arena) arena = arena_new();
    return postgresql_collect(db, arena, deadline, error) != NULL;
}

static const char *prepare(Postgresql *db, const char *query, PostgresqlParams params,
                           GError **error)
{
    const char *known = g_hash_table_lookup(db->statements, query);
    if (known)
        return known;
    g_autoptr(Arena) arena = arena_new();
    /* Named by its text, so that no name can mean another statement in another session. */
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, query, -1);
    const char *name = arena_printf(arena, "whytap_%.32s", hash);
    if (!postgresql_flush(db, error))
        return NULL;
    if (!PQsendPrepare(db->handle, name, query, params.count, params.types)) {
        postgresql_fail(db, NULL, error);
        return NULL;
    }
    if (!postgresql_collect(db, arena, postgresql_deadline(), error))
        return NULL;
    g_hash_table_insert(db->statements, g_strdup(query), g_strdup(name));
    return g_hash_table_lookup(db->statements, query);
}

/* A pooler may give each transaction another session, which lacks our prepared statements. */
static bool enqueue_unprepared(Postgresql *db, const char *query, PostgresqlParams params,
                               GError **error)
{
    if (!PQenterPipelineMode(db->handle))
        return postgresql_fail(db, NULL, error);
    if (!PQsendQueryParams(db->handle, query, params.count, params.types, params.values,
                           params.lengths, params.formats, 1 /* binary */))
        return postgresql_fail(db, NULL, error);
    return true;
}

bool postgresql_enqueue(Postgresql *db, const char *query, PostgresqlParams params, GError **error)
{
    if (db->abandoned)
        return FAULT(error, FAULT_UNAVAILABLE, "PostgreSQL has stopped answering");
    if (db->is_pooled)
        return enqueue_unprepared(db, query, params, error);
    bool is_idle = !postgresql_is_pipelining(db) && PQtransactionStatus(db->handle) == PQTRANS_IDLE;
    if (is_idle && ++db->transactions % TRANSACTIONS_PER_PLAN == 0 &&
        !postgresql_run_text(db, "DISCARD PLANS", postgresql_deadline(), error))
        return false;
    const char *name = prepare(db, query, params, error);
    if (!name)
        return false;
    if (!PQenterPipelineMode(db->handle))
        return postgresql_fail(db, NULL, error);
    if (!PQsendQueryPrepared(db->handle, name, params.count, params.values, params.lengths,
                             params.formats, 1 /* binary */))
        return postgresql_fail(db, NULL, error);
    return true;
}
