/* SkillService, which is the shelf. */
#include "api/handlers.h"

static const ShelfCall *shelf_call(RpcExchange *exchange)
{
    const Caller *caller = exchange->caller;
    ShelfCall *call = ARENA_NEW(exchange->arena, ShelfCall, 1);
    *call = (ShelfCall){call_api(exchange)->parts.shelf, exchange->arena, exchange->deadline,
                        caller->name, caller->role == ROLE_OPERATOR};
    return call;
}

void *api_search_skills(RpcExchange *exchange, const void *message, GError **error)
{
    return shelf_search(shelf_call(exchange), message, error);
}

void *api_list_skills(RpcExchange *exchange, const void *message, GError **error)
{
    return shelf_list(shelf_call(exchange), message, error);
}

void *api_get_skill(RpcExchange *exchange, const void *message, GError **error)
{
    return shelf_get(shelf_call(exchange), message, error);
}

void *api_put_skill(RpcExchange *exchange, const void *message, GError **error)
{
    return shelf_put(shelf_call(exchange), message, error);
}

void *api_delete_skill(RpcExchange *exchange, const void *message, GError **error)
{
    const Pb__DeleteSkillRequest *request = message;
    void *response = shelf_delete(shelf_call(exchange), request, error);
    if (response)
        g_message("%s deleted skill %s", call_name(exchange), request->skill_id);
    return response;
}

void *api_switch_skill(RpcExchange *exchange, const void *message, GError **error)
{
    return shelf_switch(shelf_call(exchange), message, error);
}

void *api_record_replay(RpcExchange *exchange, const void *message, GError **error)
{
    return shelf_record_replay(shelf_call(exchange), message, error);
}
