/* A project's tasks that ask for the same platform and labels are of one kind, and suit the same
 * devices. The index task_by_kind orders kinds by their project and first label. A claim visits
 * only the kinds whose first label the device has, and only the oldest task of each, so it costs
 * the same for any number of tasks that the device cannot take. */
#include "store/claim.h"

#include "message/message.h"
#include "store/history.h"
#include "store/queue_labels.h"
#include "store/schema.h"
#include "store/spend.h"

/* Another replica may take a kind's last task between the two queries. */
enum { ATTEMPTS = 3 };

#define CLAIMABLE "status = 'queued' AND claim_id IS NULL"

/* In both queries, $1 is the device's platform, and $2 its labels as a JSON array. In the first, $3
 * is the project and a space.
 *
 * KIND is "PROJECT FIRST_LABEL PLATFORM LABELS". A space sorts just before "!", and both sort
 * before any character of a label, which gives the range of kinds for each label. The tasks are
 * read by subqueries, because PostgreSQL would plan a join as a scan of the whole table. */
#define FIND_KIND(TASKS, KIND, DEVICE_LABELS, SUITS)                                              \
    "WITH RECURSIVE kinds (kind, bound) AS ("                                                     \
    " SELECT $3 || label || ' ', $3 || label || '!' FROM (" DEVICE_LABELS ") AS device UNION ALL" \
    " SELECT (SELECT " KIND " FROM " TASKS " WHERE " CLAIMABLE " AND " KIND " > kinds.kind"       \
    "  AND " KIND " < kinds.bound ORDER BY 1 LIMIT 1), bound FROM kinds WHERE kind IS NOT NULL)," \
    " oldest AS MATERIALIZED (SELECT kind, (SELECT CASE WHEN " SUITS " THEN created_at END"       \
    "  FROM " TASKS " WHERE " CLAIMABLE " AND " KIND " = kinds.kind"                              \
    "  ORDER BY task.created_at, task_id LIMIT 1) AS since FROM kinds)"                           \
    " SELECT kind FROM oldest WHERE since IS NOT NULL AND NOT " SCHEMA_QUEUE_IS_PAUSED            \
    " ORDER BY since LIMIT 1"

#define CLAIM_OF_KIND(TASKS, KIND, SUITS, LOCK)                                                   \
    "UPDATE task SET device = $4, claim_id = $5, lease_until = whytap_now() + $6 WHERE task_id =" \
    " (SELECT task_id FROM " TASKS " WHERE " CLAIMABLE " AND " KIND " = $3 AND " SUITS            \
    " AND " SCHEMA_MAY_STILL_START "  ORDER BY created_at, task_id LIMIT 1 " LOCK                 \
    ") RETURNING task_id"

#define POSTGRESQL_KIND                                                             \
    "((project || ' ' || split_part(labels, '\"', 2) || ' ' || platform || ' ' || " \
    "hashtextextended(labels, "                                                     \
    "0)::text)"                                                                     \
    " COLLATE \"C\")"
#define POSTGRESQL_LABELS \
    "SELECT jsonb_array_elements_text($2::jsonb || '[\"\"]'::jsonb) COLLATE \"C\" AS label"
#define POSTGRESQL_SUITS "platform IN ('unspecified', $1) AND labels::jsonb <@ $2::jsonb"

#define SQLITE_TASKS "task INDEXED BY task_by_kind"
#define SQLITE_KIND                                                                              \
    "project || ' ' || coalesce(json_extract(labels, '$[0]'), '') || ' ' || platform || ' ' || " \
    "labels"
#define SQLITE_LABELS "SELECT value AS label FROM json_each($2) UNION SELECT ''"
#define SQLITE_SUITS                  \
    "platform IN ('unspecified', $1)" \
    " AND NOT EXISTS (SELECT value FROM json_each(labels) EXCEPT SELECT value FROM json_each($2))"

typedef struct {
    const char *find_kind; /* only reads, so on SQLite it blocks no writer */
    const char *claim_of_kind;
} Queries;

static const Queries postgresql = {
    FIND_KIND("task", POSTGRESQL_KIND, POSTGRESQL_LABELS, POSTGRESQL_SUITS),
    CLAIM_OF_KIND("task", POSTGRESQL_KIND, POSTGRESQL_SUITS, "FOR UPDATE SKIP LOCKED"),
};

static const Queries sqlite = {
    FIND_KIND(SQLITE_TASKS, SQLITE_KIND, SQLITE_LABELS, SQLITE_SUITS),
    CLAIM_OF_KIND(SQLITE_TASKS, SQLITE_KIND, SQLITE_SUITS, ""),
};

Pb__Task *store_claim_task(Store *store, Viewer viewer, Arena *arena, const Pb__Device *device,
                           const char *claim_id, gint64 milliseconds, GError **error)
{
    if (!viewer_check_can_claim(viewer, error))
        return NULL;
    const Queries *queries = store->is_postgresql ? &postgresql : &sqlite;
    SqlValue platform =
        sql_text(message_enum_name(arena, &pb__platform__descriptor, device->platform));
    SqlValue labels =
        queue_labels(arena, device->labels, device->n_labels, device->applies_options);
    SqlValue prefix = sql_text(arena_printf(arena, "%s ", viewer.project));
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        const SqlRows *kind = sql_pool_query(store->pool, arena, queries->find_kind,
                                             SQL_PARAMS(platform, labels, prefix), error);
        if (!kind || kind->count == 0)
            return NULL;
        Pb__DailyBudget *budget;
        if (!store_read_budget(&budget, store, arena, viewer.project, error))
            return NULL;
        if (budget && budget->spent)
            return NULL;
        const SqlRows *claimed =
            sql_pool_query(store->pool, arena, queries->claim_of_kind,
                           SQL_PARAMS(platform, labels, kind->cells[0], sql_text(device->name),
                                      sql_text(claim_id), sql_integer(milliseconds * 1000)),
                           error);
        if (!claimed)
            return NULL;
        /* The task has no owner until it starts, so the host could not read it as itself. */
        if (claimed->count > 0)
            return store_get_task(store, VIEWER_SERVICE, arena, claimed->cells[0].bytes, error);
    }
    return NULL;
}
