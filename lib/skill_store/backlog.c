#include "skill_store/backlog.h"

#include "base/fault.h"
#include "base/monitor.h"
#include "base/stop.h"
#include "base/text.h"
#include "skill_store/parts.h"

#include <stdatomic.h>

enum {
    AT_ONCE_MS = 2000,
    BATCH_SIZE = 32,
    REQUEST_MS = 60000,
    REST_MS = 1000,
    LONGEST_REST_MS = 8000, /* while it fails */
    SHORT_TEXT = 250,       /* fewer bytes than any model takes tokens */
};

#define SELECT_UNEMBEDDED                                         \
    "SELECT skill_id, text FROM skill WHERE NOT EXISTS (SELECT 1" \
    " FROM skill_vector v WHERE v.skill_id = skill.skill_id AND model = $1)"

struct Backlog {
    const SkillStore *skill_store;
    GThread *thread;
    Monitor monitor; /* only for waking the thread */
    atomic_bool stopping;
    gint64 done_stamp; /* the skill_store's, when there was last nothing to do */
};

typedef struct {
    const SkillStore *skill_store;
    Arena *arena;
    const SqlRows *rows; /* of (skill_id, text) */
    Vector *vectors;     /* for each */
} Batch;

/* A skill whose text has changed meanwhile gets nothing. */
static bool store(Sql *sql, void *context, GError **error)
{
    const Batch *batch = context;
    for (size_t i = 0; i < batch->rows->count; i++) {
        const SqlValue *row = sql_row(batch->rows, i);
        if (!sql_execute(sql,
                         "INSERT INTO skill_vector SELECT skill_id, $3, $4 FROM skill"
                         " WHERE skill_id = $1 AND text = $2 ON CONFLICT DO NOTHING",
                         SQL_PARAMS(row[0], row[1],
                                    sql_text(embedder_model(batch->skill_store->embedder)),
                                    sql_blob(batch->vectors[i].values, batch->vectors[i].size)),
                         error) ||
            !skill_store_stamp(sql, row[0].bytes, error))
            return false;
    }
    return true;
}

static bool embed(const Batch *batch, Vector *vectors, const char *const *texts, size_t count,
                  Deadline deadline, GError **error)
{
    const Embedding *embeddings =
        embedder_embed(batch->skill_store->embedder, batch->arena, texts, count,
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
    if (!fault_is(cause, FAULT_INVALID_ARGUMENT)) /* a passing fault must not cost the rest of it */
        return fault_pass(error, &cause);
    g_clear_error(&cause);
    return embed(batch, vector, &start, 1, deadline, &cause) ||
           fault_is(cause, FAULT_INVALID_ARGUMENT) || fault_pass(error, &cause);
}

/* Servers differ in how many texts they take, and how long. The greeting tells such a refusal from
 * one of the key or the model. */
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
static int embed_rows(const SkillStore *skill_store, const char *query, SqlValue value,
                      Deadline deadline, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const SqlRows *rows =
        sql_pool_query(skill_store->pool, arena, query,
                       SQL_PARAMS(sql_text(embedder_model(skill_store->embedder)), value), error);
    if (!rows || rows->count == 0)
        return rows ? 0 : -1;
    Batch batch = {skill_store, arena, rows, ARENA_NEW(arena, Vector, rows->count)};
    return embed_batch(&batch, deadline, error) &&
                   skill_store_write(skill_store, store, &batch, error)
               ? (int)rows->count
               : -1;
}

static Deadline briefly(Deadline deadline)
{
    return deadline_within(deadline, MIN(AT_ONCE_MS, deadline_left_ms(deadline) / 2));
}

void backlog_embed_now(const SkillStore *skill_store, const char *skill_id, Deadline deadline)
{
    if (skill_store->embedder)
        embed_rows(skill_store, SELECT_UNEMBEDDED " AND skill_id = $2", sql_text(skill_id),
                   briefly(deadline), NULL);
}

static int embed_next(const SkillStore *skill_store, Deadline deadline, GError **error)
{
    return embed_rows(skill_store, SELECT_UNEMBEDDED " LIMIT $2", sql_integer(BATCH_SIZE), deadline,
                      error);
}

void backlog_catch_up(const SkillStore *skill_store, Deadline deadline)
{
    for (Deadline until = briefly(deadline); embed_next(skill_store, until, NULL) > 0;)
        ;
}

/* Returns as embed_rows does. */
static int embed_some(Backlog *backlog, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const SqlRows *stamp = sql_pool_query(backlog->skill_store->pool, arena,
                                          "SELECT max(stamp) FROM shelf", SQL_NO_PARAMS, error);
    if (!stamp || stamp->cells[0].integer == backlog->done_stamp)
        return stamp ? 0 : -1;
    int count = embed_next(backlog->skill_store, stop_when_set(&backlog->stopping), error);
    if (count == 0)
        backlog->done_stamp = stamp->cells[0].integer;
    return count;
}

static void rest(Backlog *backlog, gint64 milliseconds)
{
    Deadline until = deadline_within(DEADLINE_NEVER, milliseconds);
    MONITOR_HOLD(&backlog->monitor);
    while (!backlog->stopping && monitor_wait(&backlog->monitor, until))
        ;
}

static void *work(void *context)
{
    Backlog *backlog = context;
    for (gint64 rest_ms = 0, done = 0; !backlog->stopping; rest(backlog, rest_ms)) {
        g_autoptr(GError) error = NULL;
        bool was_failing = done < 0;
        done = embed_some(backlog, &error);
        if (done < 0 && !was_failing && !backlog->stopping)
            g_warning("cannot embed skills yet: %s", error->message);
        rest_ms = done > 0                  ? 0
                  : done < 0 && was_failing ? MIN(2 * rest_ms, LONGEST_REST_MS)
                                            : REST_MS;
    }
    return NULL;
}

Backlog *backlog_start(const SkillStore *skill_store)
{
    Backlog *backlog = g_new0(Backlog, 1);
    backlog->skill_store = skill_store;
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
