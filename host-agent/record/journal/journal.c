#include "journal/journal.h"

#include "base/fault.h"
#include "journal/folder.h"
#include "message/message.h"

enum { BATCH_EVENTS = 64, BATCH_BYTES = 2 << 20 };

/* The CROSS makes SQLite start from the outbox, which is small. */
#define WAITING " FROM outbox CROSS JOIN task USING (task_id) WHERE rejection IS NULL"

struct Journal {
    char *folder;
    Locks *locks;
    Sql *sql;
    char *sender;
};

Journal *journal_open(const char *folder, const char *token, GError **error)
{
    g_autoptr(Journal) journal = g_new0(Journal, 1);
    journal->folder = g_canonicalize_filename(folder, NULL);
    journal->sender = token ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, token, -1) : NULL;
    journal->locks = locks_open(journal->folder, error);
    if (journal->locks)
        journal->sql = folder_connect(journal->folder, journal->locks, error);
    if (journal->sql)
        return g_steal_pointer(&journal);
    g_prefix_error(error, "cannot use the journal in %s (--state-dir): ", folder);
    return NULL;
}

void journal_close(Journal *journal)
{
    if (!journal)
        return;
    if (journal->sql && sql_has_met_damage(journal->sql))
        locks_set_suspect(journal->locks, true);
    sql_close(journal->sql);
    locks_close(journal->locks);
    g_free(journal->sender);
    g_free(journal->folder);
    g_free(journal);
}

bool journal_check_whole(const Journal *journal, GError **error)
{
    return folder_check_whole(journal->folder, error);
}

bool journal_hold_task(Journal *journal, const char *task_id, GError **error)
{
    return locks_hold_task(journal->locks, task_id, error);
}

static SqlValue encode(Arena *arena, const Event *event)
{
    ProtobufCBinaryData bytes = message_pack(arena, &event->base);
    return sql_blob(bytes.data, bytes.len);
}

static Event *decode(Arena *arena, SqlValue body, GError **error)
{
    ProtobufCBinaryData bytes = {body.size, (uint8_t *)body.bytes};
    Event *event = message_unpack(arena, &pb__report_request__descriptor, bytes, NULL);
    if (!event || !event_record(event))
        return FAULT_NULL(error, FAULT_DATA_LOSS, "the journal holds a damaged event");
    return event;
}

static bool insert_spec(Sql *sql, const char *task_id, const Pb__TaskSpec *spec, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const ProtobufCBinaryData body = message_pack(arena, &spec->base);
    return sql_execute(sql, "INSERT INTO task_spec (task_id, body) VALUES ($1, $2)",
                       SQL_PARAMS(sql_text(task_id), sql_blob(body.data, body.len)), error);
}

static bool insert_task(const Journal *journal, const JournalEntry *start, GError **error)
{
    const char *task_id = event_task_id(start->event);
    if (!sql_execute(journal->sql, "INSERT INTO task (task_id, sender) VALUES ($1, $2)",
                     SQL_PARAMS(sql_text(task_id), sql_text(journal->sender)), error))
        return false;
    if (start->spec && !insert_spec(journal->sql, task_id, start->spec, error))
        return false;
    return locks_hold_task(journal->locks, task_id, error);
}

static bool update_task(const Journal *journal, const JournalEntry *entry, GError **error)
{
    SqlValue task_id = sql_text(event_task_id(entry->event));
    if (entry->event->event_case == PB__REPORT_REQUEST__EVENT_TASK_STARTED &&
        !insert_task(journal, entry, error))
        return false;
    if (entry->event->event_case == PB__REPORT_REQUEST__EVENT_TASK_FINISHED &&
        !sql_execute(journal->sql, "UPDATE task SET finished_at = whytap_now() WHERE task_id = $1",
                     SQL_PARAMS(task_id), error))
        return false;
    if (entry->report == entry->event)
        return true;
    return sql_execute(journal->sql,
                       "UPDATE task SET is_reported = FALSE WHERE task_id = $1 AND is_reported",
                       SQL_PARAMS(task_id), error);
}

static bool append_entry(Sql *sql, const JournalEntry *entry, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    SqlValue task_id = sql_text(event_task_id(entry->event));
    if (!sql_execute(sql, "INSERT INTO event (task_id, body) VALUES ($1, $2)",
                     SQL_PARAMS(task_id, encode(arena, entry->event)), error))
        return false;
    if (!entry->report)
        return true;
    SqlValue body =
        entry->report == entry->event ? sql_null(SQL_BLOB) : encode(arena, entry->report);
    return sql_execute(
        sql, "INSERT INTO outbox (event_id, task_id, body) VALUES (last_insert_rowid(), $1, $2)",
        SQL_PARAMS(task_id, body), error);
}

typedef struct {
    const Journal *journal;
    const JournalEntry *entries;
    size_t count;
} Appending;

static bool append_all(Sql *sql, void *context, GError **error)
{
    const Appending *appending = context;
    for (size_t i = 0; i < appending->count; i++) {
        const JournalEntry *entry = &appending->entries[i];
        if (!update_task(appending->journal, entry, error) || !append_entry(sql, entry, error))
            return false;
    }
    return true;
}

bool journal_append(Journal *journal, const JournalEntry *entries, size_t count, GError **error)
{
    bool written =
        sql_transaction(journal->sql, append_all, &(Appending){journal, entries, count}, error);
    for (size_t i = 0; i < count; i++) {
        const Event *event = entries[i].event;
        if (event->event_case == PB__REPORT_REQUEST__EVENT_TASK_FINISHED ||
            (event->event_case == PB__REPORT_REQUEST__EVENT_TASK_STARTED && !written))
            locks_release_task(journal->locks, event_task_id(event));
    }
    if (!written)
        g_prefix_error(error, "cannot write the journal%s: ",
                       sql_has_met_damage(journal->sql)
                           ? ", which is set aside when host-agent next starts"
                           : "");
    return written;
}

bool journal_replay(Journal *journal, const char *task_id,
                    void (*visit)(const Event *event, const char *rejection, void *context),
                    void *context, GError **error)
{
    for (gint64 last_id = 0;;) {
        g_autoptr(Arena) arena = arena_new();
        const SqlRows *rows = sql_query(
            journal->sql, arena,
            "SELECT id, event.body, rejection FROM event LEFT JOIN outbox ON event_id = id"
            " WHERE event.task_id = $1 AND id > $2 ORDER BY id LIMIT 16",
            SQL_PARAMS(sql_text(task_id), sql_integer(last_id)), error);
        if (!rows)
            return false;
        if (rows->count == 0)
            return last_id > 0 || FAULT(error, FAULT_NOT_FOUND,
                                        "the journal has no task %s; check --state-dir", task_id);
        for (size_t i = 0; i < rows->count; i++) {
            const SqlValue *row = sql_row(rows, i);
            const Event *event = decode(arena, row[1], error);
            if (!event)
                return false;
            visit(event, row[2].bytes, context);
            last_id = row[0].integer;
        }
    }
}

bool journal_read_spec(Pb__TaskSpec **spec, Journal *journal, Arena *arena, const char *task_id,
                       GError **error)
{
    *spec = NULL;
    const SqlRows *rows =
        sql_query(journal->sql, arena, "SELECT body FROM task_spec WHERE task_id = $1",
                  SQL_PARAMS(sql_text(task_id)), error);
    if (!rows)
        return false;
    if (rows->count == 0)
        return true;
    const ProtobufCBinaryData body = {rows->cells[0].size, (uint8_t *)rows->cells[0].bytes};
    *spec = message_unpack(arena, &pb__task_spec__descriptor, body, NULL);
    if (!*spec)
        return FAULT(error, FAULT_DATA_LOSS, "the journal's limits and checks of %s are damaged",
                     task_id);
    return true;
}

/* Marks an event as refused, so that it is not sent again. If its task has moved to another sender,
 * it is left alone, because the cloud may accept it from that sender. */
static bool mark_rejected(const Journal *journal, gint64 event_id, const char *reason,
                          GError **error)
{
    return sql_execute(
        journal->sql,
        "UPDATE outbox SET rejection = $2 WHERE event_id = $1"
        " AND (SELECT sender FROM task WHERE task_id = outbox.task_id) = $3",
        SQL_PARAMS(sql_integer(event_id), sql_text(reason), sql_text(journal->sender)), error);
}

bool journal_next_batch(JournalBatch *batch, Journal *journal, Arena *arena, GError **error)
{
    *batch = (JournalBatch){arena_list(arena), ARENA_NEW(arena, gint64, BATCH_EVENTS)};
    gint64 last_id = 0;
    for (size_t size = 0; batch->events->len < BATCH_EVENTS && size < BATCH_BYTES;) {
        const SqlRows *rows = sql_query(
            journal->sql, arena,
            "SELECT event_id, coalesce(body, (SELECT body FROM event WHERE id = event_id))" WAITING
            " AND sender = $2 AND event_id > $1 ORDER BY event_id LIMIT 1",
            SQL_PARAMS(sql_integer(last_id), sql_text(journal->sender)), error);
        if (!rows || rows->count == 0)
            return rows != NULL;
        last_id = rows->cells[0].integer;
        Event *event = decode(arena, rows->cells[1], NULL);
        if (!event) {
            g_warning("record %" G_GINT64_FORMAT " of the journal is damaged, and cannot be sent",
                      last_id);
            if (!mark_rejected(journal, last_id, "the journal's copy is damaged", error))
                return false;
            continue;
        }
        batch->ids[batch->events->len] = last_id;
        g_ptr_array_add(batch->events, event);
        size += rows->cells[1].size;
    }
    return true;
}

typedef struct {
    const Journal *journal;
    const JournalBatch *batch;
    const char *const *rejections;
} Settling;

static bool settle_all(Sql *sql, void *context, GError **error)
{
    const Settling *settling = context;
    for (guint i = 0; i < settling->batch->events->len; i++) {
        const char *rejection = settling->rejections[i];
        const gint64 id = settling->batch->ids[i];
        if (rejection && !mark_rejected(settling->journal, id, rejection, error))
            return false;
        if (!rejection && !sql_execute(sql, "DELETE FROM outbox WHERE event_id = $1",
                                       SQL_PARAMS(sql_integer(id)), error))
            return false;
    }
    return true;
}

bool journal_settle(Journal *journal, const JournalBatch *batch, const char *const *rejections,
                    GError **error)
{
    return sql_transaction(journal->sql, settle_all, &(Settling){journal, batch, rejections},
                           error);
}

gint64 journal_count_waiting(Journal *journal, bool of_all, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const SqlRows *rows =
        sql_query(journal->sql, arena, "SELECT count(*)" WAITING " AND ($1 OR sender = $2)",
                  SQL_PARAMS(sql_boolean(of_all), sql_text(journal->sender)), error);
    return rows ? rows->cells[0].integer : -1;
}

GPtrArray *journal_list_foreign_tasks(Journal *journal, Arena *arena, bool unfinished_too,
                                      GError **error)
{
    const SqlRows *rows = sql_query(
        journal->sql, arena,
        "SELECT DISTINCT task_id" WAITING " AND sender <> $1 AND ($2 OR finished_at IS NOT NULL)",
        SQL_PARAMS(sql_text(journal->sender), sql_boolean(unfinished_too)), error);
    GPtrArray *ids = rows ? arena_list(arena) : NULL;
    for (size_t i = 0; rows && i < rows->count; i++)
        g_ptr_array_add(ids, (char *)rows->cells[i].bytes);
    return ids;
}

bool journal_adopt(Journal *journal, const char *task_id, GError **error)
{
    return sql_execute(
        journal->sql,
        "UPDATE task SET sender = $2, former_sender = sender WHERE task_id = $1 AND sender <> $2",
        SQL_PARAMS(sql_text(task_id), sql_text(journal->sender)), error);
}

bool journal_give_back(Journal *journal, const char *task_id, GError **error)
{
    return sql_execute(journal->sql,
                       "UPDATE task SET sender = former_sender, former_sender = ''"
                       " WHERE task_id = $1 AND sender = $2 AND former_sender IS NOT NULL",
                       SQL_PARAMS(sql_text(task_id), sql_text(journal->sender)), error);
}

static bool remove_task(Sql *sql, void *task_id, GError **error)
{
    SqlParams params = {task_id, 1};
    if (!sql_execute(sql, "DELETE FROM event WHERE task_id = $1", params, error))
        return false;
    if (!sql_execute(sql, "DELETE FROM task_spec WHERE task_id = $1", params, error))
        return false;
    return sql_execute(sql, "DELETE FROM task WHERE task_id = $1", params, error);
}

/* One task at a time, so that no running task waits long for the lock. */
bool journal_prune(Journal *journal, gint64 age_ms, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const SqlRows *rows =
        sql_query(journal->sql, arena,
                  "SELECT task_id FROM task WHERE is_reported AND finished_at <= whytap_now() - $1"
                  " AND task_id NOT IN (SELECT task_id FROM outbox)",
                  SQL_PARAMS(sql_integer(age_ms * 1000)), error);
    for (size_t i = 0; rows && i < rows->count; i++) {
        if (!sql_transaction(journal->sql, remove_task, sql_row(rows, i), error))
            return false;
    }
    return rows != NULL;
}
