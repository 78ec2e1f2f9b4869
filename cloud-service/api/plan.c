/* HostService/Plan. It holds no database connection, so a slow model delays nothing else. */
#include "api/handlers.h"
#include "base/fault.h"

static Llm *find_model(Arena *arena, const GPtrArray *models, const char *name, GError **error)
{
    if (models->len == 0)
        return FAULT_NULL(error, FAULT_FAILED_PRECONDITION,
                          "cloud-service has no model: start it with ANTHROPIC_API_KEY, "
                          "OPENAI_API_KEY or OPENAI_BASE_URL set, or give the host "
                          "AI_PLANNER_TRANSPORT=direct and a key of its own");
    GString *allowed = arena_string(arena);
    for (guint i = 0; i < models->len; i++) {
        if (!*name || g_str_equal(name, llm_model(models->pdata[i])))
            return models->pdata[i];
        g_string_append_printf(allowed, "%s%s", i ? ", " : "", llm_model(models->pdata[i]));
    }
    return FAULT_NULL(
        error, FAULT_INVALID_ARGUMENT,
        "model must be one that the service allows (%s); change the host's AI_PLANNER_MODEL, "
        "or the service's AI_PLANNER_ALLOWED_MODELS",
        allowed->str);
}

static void count_tokens(Metrics *metrics, const Llm *llm, const Pb__Usage *usage)
{
    if (!usage)
        return;
    g_autoptr(Arena) arena = arena_new();
    const char *model = metrics_label(arena, "model", llm_model(llm));
    metrics_record(metrics, METRIC_MODEL_TOKENS,
                   arena_printf(arena, "direction=\"input\",%s", model), usage->input_tokens);
    metrics_record(metrics, METRIC_MODEL_TOKENS,
                   arena_printf(arena, "direction=\"output\",%s", model), usage->output_tokens);
}

void *api_plan(RpcExchange *exchange, const void *message, GError **error)
{
    Api *api = call_api(exchange);
    const Pb__PlanRequest *request = message;
    Llm *llm = find_model(exchange->arena, api->config.models, request->model, error);
    if (!llm)
        return NULL;

    if (++api->plans_in_flight > api->config.max_plans) {
        api->plans_in_flight--;
        return FAULT_NULL(error, FAULT_RESOURCE_EXHAUSTED,
                          "the limit of %d model requests in flight (--max-plans) is reached",
                          (int)api->config.max_plans);
    }
    Pb__PlanResponse *response = llm_plan(llm, exchange->arena, request, exchange->deadline, error);
    api->plans_in_flight--;
    if (fault_is(*error, FAULT_FAILED_PRECONDITION))
        g_warning("%s", (*error)->message);
    if (!response)
        return NULL;
    count_tokens(api->config.metrics, llm, response->usage);
    for (size_t i = 0; i < response->n_misses; i++)
        count_tokens(api->config.metrics, llm, response->misses[i]->usage);
    return response;
}
