#include "rpc/server_state.h"

#include <string.h>

const RpcMethod *server_state_find_method(const ServerState *state, const char *path, bool *is_open)
{
    for (size_t i = 0; i < G_N_ELEMENTS(state->method_tables); i++) {
        *is_open = i > 0;
        for (const RpcMethod *method = state->method_tables[i]; method->path; method++) {
            if (g_str_equal(method->path, path))
                return method;
        }
    }
    return NULL;
}

GPtrArray *server_state_service_names(const ServerState *state, Arena *arena)
{
    GPtrArray *names = arena_list(arena);
    for (size_t i = 0; i < G_N_ELEMENTS(state->method_tables); i++) {
        for (const RpcMethod *method = state->method_tables[i]; method->path; method++) {
            char *name = arena_copy(arena, method->path + 1, strcspn(method->path + 1, "/"));
            if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
                g_ptr_array_add(names, name);
        }
    }
    return names;
}

bool server_state_is_stopping(ServerState *state)
{
    MONITOR_HOLD(&state->monitor);
    return state->stopping;
}
