#include "skill_store/database.h"

#include "base/fault.h"
#include "event/project.h"
#include "message/message.h"
#include "message/timestamp.h"

#include <string.h>

const char *skill_db_project(const SkillStoreCall *call)
{
    return call->project ? call->project : DEFAULT_PROJECT;
}

const char *skill_db_key(const SkillStoreCall *call, const char *skill_id)
{
    if (g_str_equal(skill_db_project(call), DEFAULT_PROJECT))
        return skill_id;
    return arena_printf(call->arena, "%s/%s", call->project, skill_id);
}

const char *skill_db_id_in_key(const char *key)
{
    const char *slash = strchr(key, '/');
    return slash ? slash + 1 : key;
}

Pb__SkillRecord *skill_db_parse_record(Arena *arena, const SqlValue *row)
{
    Pb__SkillRecord *record = message_new(arena, &pb__skill_record__descriptor);
    record->version = (guint32)row[0].integer;
    record->origin = message_enum_value(&pb__skill_origin__descriptor, row[1].bytes);
    record->author = row[2].bytes;
    record->task_id = row[3].bytes;
    record->created_at = timestamp_new(arena, row[4].integer);
    record->clean_replays = (guint32)row[5].integer;
    record->failed_replays = (guint32)row[6].integer;
    record->last_failure = row[7].bytes;
    record->state = message_enum_value(&pb__skill_state__descriptor, row[8].bytes);
    record->trusted = record->clean_replays > 0;
    return record;
}

Skill *skill_db_parse_skill(Arena *arena, const SqlValue *row, GError **error)
{
    ProtobufCBinaryData body = {row[SKILL_DB_RECORD_WIDTH].size,
                                (uint8_t *)row[SKILL_DB_RECORD_WIDTH].bytes};
    Skill *skill = message_unpack(arena, &pb__skill__descriptor, body, NULL);
    if (!skill)
        return FAULT_NULL(error, FAULT_DATA_LOSS, "a stored skill is damaged");
    skill->record = skill_db_parse_record(arena, row);
    return skill;
}

Skill *skill_db_read(Sql *sql, Arena *arena, const char *key, guint32 version, GError **error)
{
    const SqlRows *rows =
        sql_query(sql, arena,
                  "SELECT " SKILL_DB_RECORD_COLUMNS ", body" SKILL_DB_FROM_VERSIONS
                  " WHERE skill_id = $1 AND v.version = coalesce(nullif($2, 0), skill.version)",
                  SQL_PARAMS(sql_text(key), sql_integer(version)), error);
    if (rows && rows->count == 0)
        return FAULT_NULL(error, FAULT_NOT_FOUND, "there is no %sskill %s",
                          version ? arena_printf(arena, "version %u of the ", version) : "",
                          skill_db_id_in_key(key));
    return rows ? skill_db_parse_skill(arena, rows->cells, error) : NULL;
}

typedef struct {
    bool (*body)(Sql *sql, void *context, GError **error);
    void *context;
} Transaction;

static bool lock_and_write(Sql *sql, void *context, GError **error)
{
    const Transaction *transaction = context;
    if (!sql_execute(sql, "UPDATE shelf SET stamp = stamp", SQL_NO_PARAMS, error))
        return false;
    return transaction->body(sql, transaction->context, error);
}

bool skill_db_write(SqlPool *pool, bool (*body)(Sql *sql, void *context, GError **error),
                    void *context, GError **error)
{
    g_auto(SqlLease) lease = sql_pool_lease(pool, error);
    if (!lease.sql)
        return false;
    return sql_transaction(lease.sql, lock_and_write, &(Transaction){body, context}, error);
}

/* Random, since a counter would repeat itself after a restore from a backup. */
bool skill_db_stamp(Sql *sql, const char *key, GError **error)
{
    SqlValue stamp = sql_integer((gint64)g_random_int() << 31 ^ g_random_int());
    if (!sql_execute(sql, "UPDATE skill SET stamp = $2 WHERE skill_id = $1",
                     SQL_PARAMS(sql_text(key), stamp), error))
        return false;
    return sql_execute(sql, "UPDATE shelf SET stamp = $1", SQL_PARAMS(stamp), error);
}

bool skill_db_read_stamp(gint64 *stamp, SqlPool *pool, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const SqlRows *rows =
        sql_pool_query(pool, arena, "SELECT max(stamp) FROM shelf", SQL_NO_PARAMS, error);
    if (!rows)
        return false;
    *stamp = rows->cells[0].integer;
    return true;
}
