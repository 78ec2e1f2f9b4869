/* The ceilings: the rows that the service writes and reads, with no checks, no hashing and no care
 * for duplicates. */
#include "load.h"

#include "message/timestamp.h"
#include "store/store.h"

#include <libpq-fe.h>
#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PGconn, PQfinish)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PGresult, PQclear)

enum { TASKS_PER_COMMIT = 5, DECISION_WIDTH = 21 };

#define DECISION_COLUMNS                                                                   \
    "task_id, step_index, system_prompt_hash, user_prompt, tool_name, arguments_json,"     \
    " rationale, thinking, purpose, expected_outcome, page, scene_summary, model, source," \
    " input_tokens, output_tokens, cached_input_tokens, latency_ms, decided_at, forced,"   \
    " saw_screenshot"

static void expect(PGconn *db, PGresult *result, ExecStatusType status)
{
    load_require(PQresultStatus(result) == status, PQerrorMessage(db));
    PQclear(result);
}

static void execute(PGconn *db, const char *query)
{
    expect(db, PQexec(db, query), PGRES_COMMAND_OK);
}

/* The corpus has one system prompt. Returns its hash. */
static SqlValue store_prompt(PGconn *db, Arena *arena, const Load *load)
{
    const char *prompt = ((const Decision *)load->corpus->pdata[0])->system_prompt;
    SqlValue hash = store_hash(arena, prompt, strlen(prompt));
    expect(db,
           PQexecParams(db, "INSERT INTO system_prompt VALUES ($1, $2) ON CONFLICT DO NOTHING", 2,
                        NULL, (const char *[]){hash.bytes, prompt}, (int[]){(int)hash.size, 0},
                        (int[]){1, 0}, 0),
           PGRES_COMMAND_OK);
    return hash;
}

/* Rows are written in the binary form of COPY, whose fields are also binary parameters. */

static void put_bits(GString *out, gint64 number, size_t size)
{
    guint64 bytes = GUINT64_TO_BE((guint64)number);
    g_string_append_len(out, (const char *)&bytes + sizeof bytes - size, (gssize)size);
}

static void put_number(GString *out, gint64 number, size_t size)
{
    put_bits(out, (gint64)size, 4);
    put_bits(out, number, size);
}

static void put_bytes(GString *out, SqlValue value)
{
    put_bits(out, value.is_null ? -1 : (gint64)value.size, 4);
    g_string_append_len(out, value.bytes, (gssize)value.size);
}

static void put_key(GString *out, int width, const Decision *decision)
{
    put_bits(out, width, 2);
    put_bytes(out, sql_text(decision->task_id));
    put_number(out, decision->step_index, 4);
}

static void put_decision(GString *out, const Decision *d, SqlValue prompt_hash)
{
    const char *texts[] = {
        d->user_prompt,      d->tool_name, d->arguments_json, d->rationale, d->thinking, d->purpose,
        d->expected_outcome, d->page,      d->scene_summary,  d->model,     "model"};
    const gint64 numbers[] = {d->usage->input_tokens, d->usage->output_tokens,
                              d->usage->cached_input_tokens, d->latency_ms,
                              timestamp_microseconds(d->decided_at)};
    put_key(out, DECISION_WIDTH, d);
    put_bytes(out, prompt_hash);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        put_bytes(out, sql_text(texts[i]));
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        put_number(out, numbers[i], 8);
    put_number(out, d->forced, 1);
    put_number(out, d->saw_screenshot, 1);
}

static void put_task(GString *out, const char *task_id)
{
    put_bits(out, 4, 2);
    put_bytes(out, sql_text(task_id));
    put_bytes(out, sql_text("bare"));
    put_number(out, g_get_real_time(), 8);
    put_number(out, g_get_real_time(), 8);
}

static void copy(PGconn *db, const char *target, const GString *rows)
{
    static const char header[19] = "PGCOPY\n\377\r\n";
    g_autofree char *query = g_strdup_printf("COPY %s FROM STDIN (FORMAT binary)", target);
    expect(db, PQexec(db, query), PGRES_COPY_IN);
    PQputCopyData(db, header, sizeof header);
    PQputCopyData(db, rows->str, (int)rows->len);
    PQputCopyEnd(db, NULL);
    expect(db, PQgetResult(db), PGRES_COMMAND_OK);
}

static void *copy_tasks(void *context)
{
    const Lane *lane = context;
    const Load *load = lane->load;
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(PGconn) db = PQconnectdb(load->database);
    SqlValue prompt_hash = store_prompt(db, arena, load);
    GString *tasks = arena_string(arena), *decisions = arena_string(arena),
            *backlog = arena_string(arena);
    load_await_start(lane);
    for (int task = lane->index, end = load->count / LOAD_TASK_STEPS; task < end;) {
        g_autoptr(Arena) batch = arena_new();
        for (int i = 0; i < TASKS_PER_COMMIT && task < end; i++, task += load->width) {
            put_task(tasks, load_task_id(batch, load, task));
            for (int step = 0; step < LOAD_TASK_STEPS; step++) {
                const Decision *decision =
                    load_decision(batch, load, task * LOAD_TASK_STEPS + step);
                put_decision(decisions, decision, prompt_hash);
                put_key(backlog, 3, decision);
                put_number(backlog, g_get_real_time(), 8);
            }
        }
        execute(db, "BEGIN");
        copy(db, "task (task_id, host, created_at, heard_at)", tasks);
        copy(db, "planner_decision_log (" DECISION_COLUMNS ")", decisions);
        copy(db, "search_backlog", backlog);
        execute(db, "COMMIT");
        g_string_truncate(tasks, 0);
        g_string_truncate(decisions, 0);
        g_string_truncate(backlog, 0);
    }
    return NULL;
}

void bare_ingest(const Load *load)
{
    load_run_lanes(load, copy_tasks);
}

static void insert_row(PGconn *db, const GString *row)
{
    const char *values[DECISION_WIDTH], *at = row->str + 2;
    int sizes[DECISION_WIDTH], formats[DECISION_WIDTH];
    for (int i = 0; i < DECISION_WIDTH; i++) {
        memcpy(&sizes[i], at, 4);
        sizes[i] = GINT32_FROM_BE(sizes[i]);
        values[i] = sizes[i] < 0 ? NULL : at + 4;
        formats[i] = 1;
        at += 4 + MAX(sizes[i], 0);
    }
    expect(db, PQexecPrepared(db, "", DECISION_WIDTH, values, sizes, formats, 1), PGRES_COMMAND_OK);
}

/* One prepared INSERT of one row, with no row for its task or for the search backlog. */
void bare_lone(const Load *load)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(PGconn) db = PQconnectdb(load->database);
    SqlValue prompt_hash = store_prompt(db, arena, load);
    const char *query =
        arena_printf(arena, "INSERT INTO planner_decision_log (" DECISION_COLUMNS ") VALUES (%s)",
                     sql_placeholders(arena, 1, DECISION_WIDTH));
    expect(db, PQprepare(db, "", query, 0, NULL), PGRES_COMMAND_OK);
    for (int i = 0; i < load->count; i++) {
        GString *row = arena_string(arena);
        put_decision(row, load_decision(arena, load, i), prompt_hash);
        g_usleep(LOAD_PAUSE_US);
        gint64 start = g_get_monotonic_time();
        insert_row(db, row);
        load_print_time(start);
    }
}

void bare_history(const Load *load)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(PGconn) db = PQconnectdb(load->database);
    expect(db,
           PQprepare(db, "",
                     "SELECT d.*, (SELECT body FROM system_prompt WHERE hash = system_prompt_hash),"
                     " r.*, v.* FROM planner_decision_log d"
                     " LEFT JOIN step_result r USING (task_id, step_index)"
                     " LEFT JOIN step_verdict v USING (task_id, step_index)"
                     " WHERE task_id = $1 ORDER BY d.step_index",
                     0, NULL),
           PGRES_COMMAND_OK);
    for (int i = 0; i < load->count; i++) {
        const char *task_id = load_task_id(arena, load, g_random_int_range(0, load->width));
        gint64 start = g_get_monotonic_time();
        g_autoptr(PGresult) rows = PQexecPrepared(db, "", 1, &task_id, NULL, NULL, 1);
        load_print_time(start);
        load_require(PQntuples(rows) == LOAD_TASK_STEPS, "a history is not whole");
    }
}
