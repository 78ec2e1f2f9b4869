/* SkillService. Each handler calls the skill store. */
#include "api/handlers.h"
#include "store/audit.h"

static bool audit_change(Sql *sql, const SkillStoreCall *call, SkillChange change, GError **error)
{
    return audit_write(
        sql,
        (AuditEntry){call->project, call->author, change.action, change.skill_id, change.detail},
        error);
}

static const SkillStoreCall *skill_store_call(RpcExchange *exchange)
{
    const Caller *caller = exchange->caller;
    SkillStoreCall *call = ARENA_NEW(exchange->arena, SkillStoreCall, 1);
    *call = (SkillStoreCall){
        .skill_store = call_api(exchange)->config.skill_store,
        .arena = exchange->arena,
        .deadline = exchange->deadline,
        .author = caller->name,
        .is_operator = caller->role == ROLE_OPERATOR,
        .project = caller->project,
        .on_change = audit_change,
    };
    return call;
}

void *api_search_skills(RpcExchange *exchange, const void *message, GError **error)
{
    return skill_store_search(skill_store_call(exchange), message, error);
}

static void *list_skills(RpcExchange *exchange, const void *message, GError **error)
{
    return skill_store_list(skill_store_call(exchange), message, error);
}

void *api_list_skills(RpcExchange *exchange, const void *message, GError **error)
{
    return call_read(exchange, list_skills, message, error);
}

void *api_get_skill(RpcExchange *exchange, const void *message, GError **error)
{
    return skill_store_get(skill_store_call(exchange), message, error);
}

void *api_list_skill_tasks(RpcExchange *exchange, const void *message, GError **error)
{
    return skill_store_list_tasks(skill_store_call(exchange), message, error);
}

void *api_put_skill(RpcExchange *exchange, const void *message, GError **error)
{
    return skill_store_put(skill_store_call(exchange), message, error);
}

void *api_delete_skill(RpcExchange *exchange, const void *message, GError **error)
{
    const Pb__DeleteSkillRequest *request = message;
    void *response = skill_store_delete(skill_store_call(exchange), request, error);
    if (response)
        g_message("%s deleted skill %s", call_name(exchange), request->skill_id);
    return response;
}

void *api_switch_skill(RpcExchange *exchange, const void *message, GError **error)
{
    return skill_store_switch(skill_store_call(exchange), message, error);
}

void *api_record_replay(RpcExchange *exchange, const void *message, GError **error)
{
    return skill_store_record_replay(skill_store_call(exchange), message, error);
}
