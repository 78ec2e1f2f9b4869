/* GetSkill and ListSkills. */
#include "base/fault.h"
#include "message/message.h"
#include "message/timestamp.h"
#include "skill_store/parts.h"

enum { DEFAULT_PAGE = 100, LARGEST_PAGE = 1000, ROWS_PER_QUERY = 16 };

#define RECORD_COLUMNS                                                                             \
    "v.version, origin, author, task_id, created_at, clean_replays, failed_replays, last_failure," \
    " state"
#define FROM_VERSIONS " FROM skill JOIN skill_version v USING (skill_id)"
enum { RECORD_WIDTH = 9 };

static Pb__SkillRecord *read_record(Arena *arena, const SqlValue *row)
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

/* From the record's columns, followed by the body. */
static Skill *read_skill(Arena *arena, const SqlValue *row, GError **error)
{
    ProtobufCBinaryData body = {row[RECORD_WIDTH].size, (uint8_t *)row[RECORD_WIDTH].bytes};
    Skill *skill = message_unpack(arena, &pb__skill__descriptor, body, NULL);
    if (!skill)
        return FAULT_NULL(error, FAULT_DATA_LOSS, "a stored skill is damaged");
    skill->record = read_record(arena, row);
    return skill;
}

Skill *skill_store_read(Sql *sql, Arena *arena, const char *skill_id, guint32 version,
                        GError **error)
{
    const SqlRows *rows =
        sql_query(sql, arena,
                  "SELECT " RECORD_COLUMNS ", body" FROM_VERSIONS
                  " WHERE skill_id = $1 AND v.version = coalesce(nullif($2, 0), skill.version)",
                  SQL_PARAMS(sql_text(skill_id), sql_integer(version)), error);
    if (rows && rows->count == 0)
        return FAULT_NULL(error, FAULT_NOT_FOUND, "there is no %sskill %s",
                          version ? arena_printf(arena, "version %u of the ", version) : "",
                          skill_id);
    return rows ? read_skill(arena, rows->cells, error) : NULL;
}

Pb__GetSkillResponse *skill_store_get(const SkillStoreCall *call,
                                      const Pb__GetSkillRequest *request, GError **error)
{
    if (!skill_store_check_id("skill_id", request->skill_id, error))
        return NULL;
    Pb__GetSkillResponse *response = message_new(call->arena, &pb__get_skill_response__descriptor);
    g_auto(SqlLease) lease = sql_pool_lease(call->skill_store->pool, error);
    if (lease.sql)
        response->skill =
            skill_store_read(lease.sql, call->arena, request->skill_id, request->version, error);
    const SqlRows *rows = response->skill
                              ? sql_query(lease.sql, call->arena,
                                          "SELECT " RECORD_COLUMNS ", skill.version" FROM_VERSIONS
                                          " WHERE skill_id = $1 ORDER BY v.version DESC LIMIT 100",
                                          SQL_PARAMS(sql_text(request->skill_id)), error)
                              : NULL;
    if (!rows)
        return NULL;
    GPtrArray *versions = arena_list(call->arena);
    for (size_t i = 0; i < rows->count; i++) {
        g_ptr_array_add(versions, read_record(call->arena, sql_row(rows, i)));
        response->current_version = (guint32)sql_row(rows, i)[RECORD_WIDTH].integer;
    }
    MESSAGE_SET_LIST(response, versions, versions);
    return response;
}

/* A page token is the number of the skill that the page starts with. */
#define TOKEN_START "skills-from-"

static bool read_token(gint64 *first, const char *token, GError **error)
{
    *first = G_MAXINT64;
    return !*token ||
           (g_str_has_prefix(token, TOKEN_START) &&
            g_ascii_string_to_signed(token + sizeof TOKEN_START - 1, 10, 1, G_MAXINT64, first,
                                     NULL)) ||
           FAULT(error, FAULT_INVALID_ARGUMENT,
                 "page_token must be a next_page_token of this same list");
}

/* Gives the next page's token. Rows are fetched a few at a time, since each may be large. */
static const char *fill_page(GPtrArray *skills, const SkillStoreCall *call, gint64 first,
                             guint limit, GError **error)
{
    for (size_t size = 0;;) {
        const SqlRows *rows =
            sql_pool_query(call->skill_store->pool, call->arena,
                           "SELECT " RECORD_COLUMNS ", body, number" FROM_VERSIONS
                           " WHERE v.version = skill.version AND number <= $1"
                           " ORDER BY number DESC LIMIT $2",
                           SQL_PARAMS(sql_integer(first), sql_integer(ROWS_PER_QUERY)), error);
        for (size_t i = 0; rows && i < rows->count; i++) {
            gint64 number = sql_row(rows, i)[RECORD_WIDTH + 1].integer;
            if (skills->len == limit || size >= SKILL_STORE_REPLY_BYTES)
                return arena_printf(call->arena, TOKEN_START "%" G_GINT64_FORMAT, number);
            Skill *skill = read_skill(call->arena, sql_row(rows, i), error);
            if (!skill)
                return NULL;
            g_ptr_array_add(skills, skill);
            size += protobuf_c_message_get_packed_size(&skill->base);
            first = number - 1;
        }
        if (!rows || rows->count < ROWS_PER_QUERY)
            return rows ? "" : NULL;
    }
}

Pb__ListSkillsResponse *skill_store_list(const SkillStoreCall *call,
                                         const Pb__ListSkillsRequest *request, GError **error)
{
    if (request->page_size < 0)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT, "page_size must not be negative");
    gint64 first = 0;
    if (!read_token(&first, request->page_token, error))
        return NULL;
    guint limit = request->page_size ? MIN(request->page_size, LARGEST_PAGE) : DEFAULT_PAGE;
    GPtrArray *skills = arena_list(call->arena);
    Pb__ListSkillsResponse *response =
        message_new(call->arena, &pb__list_skills_response__descriptor);
    response->next_page_token = fill_page(skills, call, first, limit, error);
    MESSAGE_SET_LIST(response, skills, skills);
    return response->next_page_token ? response : NULL;
}
