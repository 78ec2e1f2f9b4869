#include "skill_store/backlog.h"

#include "base/fault.h"
#include "base/monitor.h"
#include "base/stop.h"
#include "base/text.h"
#include "skill_store/database.h"
#include "skill_store/vector.h"

#include <stdatomic.h>

enum {
    INLINE_TIMEOUT_MS = 2000,
    BATCH_SIZE = 32,
    REQUEST_MS = 60000,
    POLL_MS = 1000,
    LONGEST_BACKOFF_MS = 8000, /* while it fails */
    SHORT_TEXT = 250,          /* fewer bytes than any model takes tokens */
};

#define SELECT_UNEMBEDDED                                         \
    "SELECT skill_id, text FROM skill WHERE NOT EXISTS (SELECT 1" \
    " FROM skill_vector v WHERE v.skill_id = skill.skill_id AND model = $1)"

struct Backlog {
    SqlPool *pool;
    Embedder *embedder;
    GThread *thread;
    Monitor monitor; /* only for waking the thread */
    atomic_bool stopping;
    gint64 done_stamp; /* of all skills, when there was last nothing to do */
};

typedef struct {
    const Backlog *backlog;
    Arena *arena;
    const SqlRows *rows; /* of (skill_id, text) */
    Vector *vectors;     /* for each */
} Batch;

/* A skill whose text has changed meanwhile gets nothing. */
static bool store_vectors(Sql *sql, void *context, GError **error)
{
    const Batch *batch = context;
    SqlValue model = sql_text(embedder_model(batch->backlog->embedder));
    for (size_t i = 0; i < batch->rows->count; i++) {
        const SqlValue *row = sql_row(batch->rows, i);
        SqlValue vector = sql_blob(batch->vectors[i].values, batch->vectors[i].size);
        if (!sql_execute(sql,
                         "INSERT INTO skill_vector SELECT skill_id, $3, $4 FROM skill"
                         " WHERE skill_id = $1 AND text = $2 ON CONFLICT DO NOTHING",
                         SQL_PARAMS(row[0], row[1], model, vector), error))
            return false;
        if (!skill_db_stamp(sql, row[0].bytes, error))
            return false;
    }
    return true;
}

static bool embed(const Batch *batch, Vector *vectors, const char *const *texts, size_t count,
                  Deadline deadline, GError **error)
{
    const Embedding *embeddings =
        embedder_embed(batch->backlog->embedder, batch->arena, texts, count,
                       deadline_within(deadline, REQUEST_MS), error);
    for (size_t i = 0; embeddings && i < count; i++)
        vectors[i] = vector_of_embedding(batch->arena, embeddings[i]);
    return embeddings != NULL;
}

/* Tries the text, and then its start. If the endpoint refuses both, the vector stays empty, so that
 * one skill does not hold up the others for ever. */
static bool embed_alone(const Batch *batch, Vector *vector, const char *text, Deadline deadline,
                        GError **error)
{
    g_autoptr(GError) cause = NULL;
    const char *start = text_shorten(batch->arena, text, SHORT_TEXT, "");
    if (embed(batch, vector, &text, 1, deadline, &cause))
        return true;
    if (!fault_is(cause, FAULT_INVALID_ARGUMENT)) /* do not cut the text for a transient error */
        return fault_pass(error, &cause);
    g_clear_error(&cause);
    if (embed(batch, vector, &start, 1, deadline, &cause) ||
        fault_is(cause, FAULT_INVALID_ARGUMENT))
        return true;
    return fault_pass(error, &cause);
}

/* Servers differ in how many texts they take, and how long. If a batch fails, a one-word request
 * tells whether the cause is its size, or the key or the model. */
static bool embed_batch(const Batch *batch, Deadline deadline, GError **error)
{
    size_t count = batch->rows->count;
    const char **texts = ARENA_NEW(batch->arena, const char *, count);
    for (size_t i = 0; i < count; i++)
        texts[i] = sql_row(batch->rows, i)[1].bytes;
    if (embed(batch, batch->vectors, texts, count, deadline, NULL))
        return true;
    if (!embed(batch, &(Vector){0}, &(const char *){"Hello"}, 1, deadline, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!embed_alone(batch, &batch->vectors[i], texts[i], deadline, error))
            return false;
    }
    return true;
}

/* Embeds the rows that `query` gives. Returns how many, or -1. */
static int embed_rows(const Backlog *backlog, const char *query, SqlValue value, Deadline deadline,
                      GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const SqlRows *rows =
        sql_pool_query(backlog->pool, arena, query,
                       SQL_PARAMS(sql_text(embedder_model(backlog->embedder)), value), error);
    if (!rows)
        return -1;
    if (rows->count == 0)
        return 0;
    Batch batch = {backlog, arena, rows, ARENA_NEW(arena, Vector, rows->count)};
    if (!embed_batch(&batch, deadline, error))
        return -1;
    if (!skill_db_write(backlog->pool, store_vectors, &batch, error))
        return -1;
    return (int)rows->count;
}

static Deadline inline_deadline(Deadline deadline)
{
    return deadline_within(deadline, MIN(INLINE_TIMEOUT_MS, deadline_left_ms(deadline) / 2));
}

void backlog_embed_now(const Backlog *backlog, const char *skill_id, Deadline deadline)
{
    embed_rows(backlog, SELECT_UNEMBEDDED " AND skill_id = $2", sql_text(skill_id),
               inline_deadline(deadline), NULL);
}

static int embed_next(const Backlog *backlog, Deadline deadline, GError **error)
{
    return embed_rows(backlog, SELECT_UNEMBEDDED " LIMIT $2", sql_integer(BATCH_SIZE), deadline,
                      error);
}

void backlog_catch_up(const Backlog *backlog, Deadline deadline)
{
    for (Deadline until = inline_deadline(deadline); embed_next(backlog, until, NULL) > 0;)
        ;
}

/* Returns as embed_rows does. */
static int embed_some(Backlog *backlog, GError **error)
{
    gint64 stamp;
    if (!skill_db_read_stamp(&stamp, backlog->pool, error))
        return -1;
    if (stamp == backlog->done_stamp)
        return 0;
    int count = embed_next(backlog, stop_when_set(&backlog->stopping), error);
    if (count == 0)
        backlog->done_stamp = stamp;
    return count;
}

static void sleep_unless_stopped(Backlog *backlog, gint64 milliseconds)
{
    Deadline until = deadline_within(DEADLINE_NEVER, milliseconds);
    MONITOR_HOLD(&backlog->monitor);
    while (!backlog->stopping && monitor_wait(&backlog->monitor, until))
        ;
}

static void *work(void *context)
{
    Backlog *backlog = context;
    gint64 backoff_ms = 0; /* 0 unless the last pass failed */
    while (!backlog->stopping) {
        g_autoptr(GError) error = NULL;
        int count = embed_some(backlog, &error);
        if (count >= 0) {
            backoff_ms = 0;
            sleep_unless_stopped(backlog, count > 0 ? 0 : POLL_MS);
            continue;
        }
        if (backoff_ms == 0 && !backlog->stopping)
            g_warning("cannot embed skills yet: %s", error->message);
        backoff_ms = CLAMP(2 * backoff_ms, POLL_MS, LONGEST_BACKOFF_MS);
        sleep_unless_stopped(backlog, backoff_ms);
    }
    return NULL;
}

Backlog *backlog_start(SqlPool *pool, Embedder *embedder)
{
    Backlog *backlog = g_new0(Backlog, 1);
    backlog->pool = pool;
    backlog->embedder = embedder;
    monitor_init(&backlog->monitor);
    backlog->thread = g_thread_new("embed", work, backlog);
    return backlog;
}

void backlog_stop(Backlog *backlog)
{
    {
        MONITOR_HOLD(&backlog->monitor);
        backlog->stopping = true;
        monitor_notify(&backlog->monitor);
    }
    g_thread_join(backlog->thread);
    monitor_clear(&backlog->monitor);
    g_free(backlog);
}
