/* PutSkill, DeleteSkill, SwitchSkill and RecordReplay. */
#include "base/fault.h"
#include "base/text.h"
#include "event/event.h"
#include "message/message.h"
#include "skill/format.h"
#include "skill_store/database.h"
#include "skill_store/skill_store.h"
#include "skill_store/state.h"
#include "skill_store/terms.h"

enum { FAILURES_TO_SET_ASIDE = 3, LONGEST_FAILURE = 2000, LONGEST_TEXT = 4000 };

typedef struct {
    const SkillStoreCall *call;
    const char *skill_id;
    const void *request;
    Skill *result;
    guint32 newest_format; /* that the caller of a put knows */
    const char *key;       /* set by apply */
} Change;

static bool apply(Change *change, bool (*body)(Sql *sql, void *context, GError **error),
                  GError **error)
{
    if (!event_check_id_field("skill_id", change->skill_id, error))
        return false;
    change->key = skill_db_key(change->call, change->skill_id);
    return skill_db_write(change->call->skill_store->pool, body, change, error);
}

static bool report_change(Sql *sql, const Change *change, const char *action, const char *detail,
                          GError **error)
{
    const SkillStoreCall *call = change->call;
    if (!call->on_change)
        return true;
    return call->on_change(sql, call, (SkillChange){action, change->skill_id, detail}, error);
}

/* Copies what a search needs into the skill's row. Deletes its vectors if its text has changed. The
 * count of failures in a row is the current version's, so it starts again. */
static bool make_current(Sql *sql, Arena *arena, const char *key, const Skill *skill,
                         GError **error)
{
    SqlValue id = sql_text(key);
    const char *text = text_shorten(arena, skill_embedding_text(arena, skill), LONGEST_TEXT, "");
    if (!sql_execute(sql,
                     "DELETE FROM skill_vector WHERE skill_id = $1"
                     " AND $2 <> (SELECT text FROM skill WHERE skill_id = $1)",
                     SQL_PARAMS(id, sql_text(text)), error))
        return false;
    if (!sql_execute(sql,
                     "UPDATE skill SET version = $2, platform = $3, app = $4, wording = $5,"
                     " goal_terms = $6, text_terms = $7, text = $8, failures_in_a_row = 0"
                     " WHERE skill_id = $1",
                     SQL_PARAMS(id, sql_integer(skill->record->version),
                                sql_text(message_enum_name(arena, &pb__platform__descriptor,
                                                           (int)skill->platform)),
                                sql_text(skill->app), sql_text(skill->wording),
                                sql_text(terms_of_text(arena, skill->goal)),
                                sql_text(terms_of_text(arena, text)), sql_text(text)),
                     error))
        return false;
    return skill_db_stamp(sql, key, error);
}

/* Works out again which version is the current one, and leaves it in the result. */
static bool choose_current(Sql *sql, Change *change, GError **error)
{
    Arena *arena = change->call->arena;
    const SqlRows *rows = sql_query(
        sql, arena,
        "SELECT coalesce(max(version) FILTER (WHERE clean_replays > 0 OR failed_replays = 0),"
        " max(version)), (SELECT version FROM skill WHERE skill_id = $1)"
        " FROM skill_version WHERE skill_id = $1",
        SQL_PARAMS(sql_text(change->key)), error);
    if (!rows)
        return false;
    gint64 chosen = rows->cells[0].integer, former = rows->cells[1].integer;
    change->result = skill_db_read(sql, arena, change->key, (guint32)chosen, error);
    if (!change->result)
        return false;
    if (chosen == former)
        return true;
    return make_current(sql, arena, change->key, change->result, error);
}

/* Runs an UPDATE of the skill's row, whose key is $1, that ends with "RETURNING 1". */
static bool change_state(Sql *sql, const Change *change, const char *action, const char *update,
                         SqlParams params, GError **error)
{
    const SqlRows *rows = sql_query(sql, change->call->arena, update, params, error);
    if (!rows)
        return false;
    if (rows->count == 0)
        return true;
    if (!report_change(sql, change, action, NULL, error))
        return false;
    return skill_db_stamp(sql, change->key, error);
}

static bool add_version(Sql *sql, const Change *change, const Skill *skill, GError **error)
{
    const SkillStoreCall *call = change->call;
    Skill flow = *skill;
    flow.record = NULL;
    ProtobufCBinaryData body = message_pack(call->arena, &flow.base);
    SqlValue id = sql_text(change->key);
    const char *origin =
        message_enum_name(call->arena, &pb__skill_origin__descriptor, (int)skill->record->origin);
    if (!sql_execute(sql,
                     "INSERT INTO skill (skill_id, project, number) VALUES ($1, $2,"
                     " (SELECT coalesce(max(number), 0) + 1 FROM skill)) ON CONFLICT DO NOTHING",
                     SQL_PARAMS(id, sql_text(skill_db_project(call))), error))
        return false;
    const SqlRows *added =
        sql_query(sql, call->arena,
                  "INSERT INTO skill_version (skill_id, version, origin, author, task_id,"
                  " created_at, body) VALUES ($1, (SELECT coalesce(max(version), 0) + 1"
                  " FROM skill_version WHERE skill_id = $1), $2, $3, $4, whytap_now(), $5)"
                  " RETURNING version",
                  SQL_PARAMS(id, sql_text(origin), sql_text(call->author),
                             sql_text(skill->record->task_id), sql_blob(body.data, body.len)),
                  error);
    if (!added)
        return false;
    const char *detail =
        arena_printf(call->arena, "version %" G_GINT64_FORMAT, added->cells[0].integer);
    return report_change(sql, change, "skill.put", detail, error);
}

/* What an agent learns again with other values is no new version. Nor does a run while the skill is
 * disabled put an unproven version over a trusted one. */
static bool is_new_version(const Skill *current, const Skill *skill, guint32 newest_format)
{
    if (!current)
        return true;
    if (skill->record->origin == PB__SKILL_ORIGIN__SKILL_ORIGIN_WRITTEN)
        return !skill_same_flow(current, skill);
    if (current->record->state == PB__SKILL_STATE__SKILL_STATE_DISABLED && current->record->trusted)
        return false;
    /* An older host learns the goal again only because it was not offered the current version. */
    if ((guint32)skill_format(current) > MAX(newest_format, SKILL_FIRST_FORMAT))
        return false;
    return !skill_same_actions(current, skill);
}

/* Whether a put may bring a skill back depends on who makes it, and not on the origin it claims. */
static bool put(Sql *sql, void *context, GError **error)
{
    Change *change = context;
    const Skill *skill = change->request;
    g_autoptr(GError) cause = NULL;
    const Skill *current = skill_db_read(sql, change->call->arena, change->key, 0, &cause);
    if (!current && !fault_is(cause, FAULT_NOT_FOUND))
        return fault_pass(error, &cause);
    if (is_new_version(current, skill, change->newest_format) &&
        !add_version(sql, change, skill, error))
        return false;
    if (change->call->is_operator &&
        !change_state(sql, change, "skill.enable",
                      "UPDATE skill SET state = 'active', failures_in_a_row = 0 WHERE skill_id = $1"
                      " AND state <> 'disabled' AND (state <> 'active' OR failures_in_a_row > 0)"
                      " RETURNING 1",
                      SQL_PARAMS(sql_text(change->key)), error))
        return false;
    return choose_current(sql, change, error);
}

/* The record is not counted against the size limit, so that any stored skill can be put again. */
static bool complete(Skill *skill, Arena *arena, GError **error)
{
    Pb__SkillRecord *record = g_steal_pointer(&skill->record);
    if (!skill_complete(skill, arena, error))
        return false;
    skill->record = record = record ? record : message_new(arena, &pb__skill_record__descriptor);
    if (!record->origin)
        record->origin = PB__SKILL_ORIGIN__SKILL_ORIGIN_WRITTEN;
    if (!message_enum_name(arena, &pb__skill_origin__descriptor, (int)record->origin))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "record.origin has a value that this version does not know");
    return !record->task_id || event_check_id_field("record.task_id", record->task_id, error);
}

Pb__PutSkillResponse *skill_store_put(const SkillStoreCall *call,
                                      const Pb__PutSkillRequest *request, GError **error)
{
    if (!request->skill)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT, "skill is required");
    ProtobufCBinaryData packed = message_pack(call->arena, &request->skill->base);
    Skill *skill = message_unpack(call->arena, &pb__skill__descriptor, packed, error);
    if (!skill || !complete(skill, call->arena, error))
        return NULL;
    Change change = {call, skill->skill_id, skill, .newest_format = request->newest_format};
    if (!apply(&change, put, error))
        return NULL;
    if (call->skill_store->backlog)
        backlog_embed_now(call->skill_store->backlog, change.key, call->deadline);
    Pb__PutSkillResponse *response = message_new(call->arena, &pb__put_skill_response__descriptor);
    response->skill = change.result;
    return response;
}

static bool delete_skill(Sql *sql, void *context, GError **error)
{
    const Change *change = context;
    Arena *arena = change->call->arena;
    SqlParams id = SQL_PARAMS(sql_text(change->key));
    const char *const tables[] = {"skill", "skill_version", "skill_replay", "skill_vector"};
    const SqlRows *found =
        sql_query(sql, arena, "SELECT 1 FROM skill WHERE skill_id = $1", id, error);
    if (!found)
        return false;
    if (found->count == 0)
        return FAULT(error, FAULT_NOT_FOUND, "there is no skill %s", change->skill_id);
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        if (!sql_execute(sql, arena_printf(arena, "DELETE FROM %s WHERE skill_id = $1", tables[i]),
                         id, error))
            return false;
    }
    if (!report_change(sql, change, "skill.delete", NULL, error))
        return false;
    return skill_db_stamp(sql, change->key, error);
}

Pb__DeleteSkillResponse *skill_store_delete(const SkillStoreCall *call,
                                            const Pb__DeleteSkillRequest *request, GError **error)
{
    if (!apply(&(Change){call, request->skill_id, .request = request}, delete_skill, error))
        return NULL;
    return message_new(call->arena, &pb__delete_skill_response__descriptor);
}

static bool switch_state(Sql *sql, void *context, GError **error)
{
    Change *change = context;
    const Pb__SwitchSkillRequest *request = change->request;
    if (!change_state(
            sql, change, request->active ? "skill.enable" : "skill.disable",
            "UPDATE skill SET state = $2, failures_in_a_row = 0 WHERE skill_id = $1 RETURNING 1",
            SQL_PARAMS(sql_text(change->key), sql_text(request->active ? "active" : "disabled")),
            error))
        return false;
    change->result = skill_db_read(sql, change->call->arena, change->key, 0, error);
    return change->result != NULL;
}

Pb__SwitchSkillResponse *skill_store_switch(const SkillStoreCall *call,
                                            const Pb__SwitchSkillRequest *request, GError **error)
{
    Change change = {call, request->skill_id, .request = request};
    if (!apply(&change, switch_state, error))
        return NULL;
    Pb__SwitchSkillResponse *response =
        message_new(call->arena, &pb__switch_skill_response__descriptor);
    response->skill = change.result;
    return response;
}

static bool count_replay(Sql *sql, const Change *change, const char *failure, GError **error)
{
    const Pb__RecordReplayRequest *request = change->request;
    SqlValue id = sql_text(change->key);
    SqlValue failed = sql_integer(request->failure != NULL);
    if (!sql_execute(sql,
                     "UPDATE skill_version SET clean_replays = clean_replays + 1 - $3,"
                     " failed_replays = failed_replays + $3,"
                     " last_failure = coalesce($4, last_failure)"
                     " WHERE skill_id = $1 AND version = $2",
                     SQL_PARAMS(id, sql_integer(request->version), failed, sql_text(failure)),
                     error))
        return false;
    if (!sql_execute(sql,
                     "UPDATE skill SET failures_in_a_row = (failures_in_a_row + 1) * $2"
                     " WHERE skill_id = $1 AND version = $3",
                     SQL_PARAMS(id, failed, sql_integer(request->version)), error))
        return false;
    return change_state(sql, change, "skill.set_aside",
                        "UPDATE skill SET state = 'set_aside' WHERE skill_id = $1"
                        " AND state = 'active' AND failures_in_a_row >= $2 RETURNING 1",
                        SQL_PARAMS(id, sql_integer(FAILURES_TO_SET_ASIDE)), error);
}

static bool record_replay(Sql *sql, void *context, GError **error)
{
    Change *change = context;
    const Pb__RecordReplayRequest *request = change->request;
    if (!skill_db_read(sql, change->call->arena, change->key, request->version, error))
        return false;
    const char *failure =
        request->failure ? text_shorten(change->call->arena, request->failure, LONGEST_FAILURE, "…")
                         : NULL;
    const SqlRows *added =
        sql_query(sql, change->call->arena,
                  "INSERT INTO skill_replay (task_id, skill_id, version, failure, recorded_at)"
                  " VALUES ($1, $2, $3, $4, whytap_now()) ON CONFLICT DO NOTHING RETURNING 1",
                  SQL_PARAMS(sql_text(request->task_id), sql_text(change->key),
                             sql_integer(request->version), sql_text(failure)),
                  error);
    if (!added)
        return false;
    if (added->count == 0)
        return true; /* this task's replay has been counted already */
    if (!count_replay(sql, change, failure, error))
        return false;
    return choose_current(sql, change, error);
}

Pb__RecordReplayResponse *skill_store_record_replay(const SkillStoreCall *call,
                                                    const Pb__RecordReplayRequest *request,
                                                    GError **error)
{
    if (request->version == 0)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT, "version is required, and counts from 1");
    if (!event_check_id_field("task_id", request->task_id, error))
        return NULL;
    if (!apply(&(Change){call, request->skill_id, .request = request}, record_replay, error))
        return NULL;
    return message_new(call->arena, &pb__record_replay_response__descriptor);
}
