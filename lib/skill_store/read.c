/* GetSkill and ListSkills. */
#include "base/fault.h"
#include "event/event.h"
#include "message/message.h"
#include "skill_store/database.h"
#include "skill_store/skill_store.h"
#include "skill_store/state.h"

enum { DEFAULT_PAGE = 100, LARGEST_PAGE = 1000, ROWS_PER_QUERY = 16 };

Pb__GetSkillResponse *skill_store_get(const SkillStoreCall *call,
                                      const Pb__GetSkillRequest *request, GError **error)
{
    if (!event_check_id_field("skill_id", request->skill_id, error))
        return NULL;
    const char *key = skill_db_key(call, request->skill_id);
    Pb__GetSkillResponse *response = message_new(call->arena, &pb__get_skill_response__descriptor);
    g_auto(SqlLease) lease = sql_pool_lease(call->skill_store->pool, error);
    if (!lease.sql)
        return NULL;
    response->skill = skill_db_read(lease.sql, call->arena, key, request->version, error);
    if (!response->skill)
        return NULL;
    const SqlRows *rows =
        sql_query(lease.sql, call->arena,
                  "SELECT " SKILL_DB_RECORD_COLUMNS ", skill.version" SKILL_DB_FROM_VERSIONS
                  " WHERE skill_id = $1 ORDER BY v.version DESC LIMIT 100",
                  SQL_PARAMS(sql_text(key)), error);
    if (!rows)
        return NULL;
    GPtrArray *versions = arena_list(call->arena);
    for (size_t i = 0; i < rows->count; i++) {
        g_ptr_array_add(versions, skill_db_parse_record(call->arena, sql_row(rows, i)));
        response->current_version = (guint32)sql_row(rows, i)[SKILL_DB_RECORD_WIDTH].integer;
    }
    MESSAGE_SET_LIST(response, versions, versions);
    return response;
}

/* A page token is the number of the skill that the page starts with. */
#define TOKEN_START "skills-from-"

static bool read_token(gint64 *first, const char *token, GError **error)
{
    *first = G_MAXINT64;
    if (!*token)
        return true;
    if (g_str_has_prefix(token, TOKEN_START) &&
        g_ascii_string_to_signed(token + sizeof TOKEN_START - 1, 10, 1, G_MAXINT64, first, NULL))
        return true;
    return FAULT(error, FAULT_INVALID_ARGUMENT,
                 "page_token must be a next_page_token of this same list");
}

/* Gives the next page's token. Rows are fetched a few at a time, since each may be large. */
static const char *fill_page(GPtrArray *skills, const SkillStoreCall *call, gint64 first,
                             guint limit, GError **error)
{
    for (size_t size = 0;;) {
        const SqlRows *rows =
            sql_pool_query(call->skill_store->pool, call->arena,
                           "SELECT " SKILL_DB_RECORD_COLUMNS ", body, number" SKILL_DB_FROM_VERSIONS
                           " WHERE v.version = skill.version AND project = $3 AND number <= $1"
                           " ORDER BY number DESC LIMIT $2",
                           SQL_PARAMS(sql_integer(first), sql_integer(ROWS_PER_QUERY),
                                      sql_text(skill_db_project(call))),
                           error);
        if (!rows)
            return NULL;
        for (size_t i = 0; i < rows->count; i++) {
            gint64 number = sql_row(rows, i)[SKILL_DB_RECORD_WIDTH + 1].integer;
            if (skills->len == limit || size >= SKILL_STORE_REPLY_BYTES)
                return arena_printf(call->arena, TOKEN_START "%" G_GINT64_FORMAT, number);
            Skill *skill = skill_db_parse_skill(call->arena, sql_row(rows, i), error);
            if (!skill)
                return NULL;
            g_ptr_array_add(skills, skill);
            size += protobuf_c_message_get_packed_size(&skill->base);
            first = number - 1;
        }
        if (rows->count < ROWS_PER_QUERY)
            return "";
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
