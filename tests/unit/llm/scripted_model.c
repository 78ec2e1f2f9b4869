#include "llm/scripted_model.h"

#include "message/message.h"

#define NOTES "'purpose': {'type': 'string'}, 'expected_outcome': {'type': 'string'}"

static const struct {
    const char *name, *schema;
} tools[] = {
    {"tap", "{'type': 'object', 'properties': {'element': {'type': 'integer'}, " NOTES "},"
            " 'required': ['element', 'purpose', 'expected_outcome']}"},
    {"type_text", "{'type': 'object', 'properties': {'element': {'type': 'integer'},"
                  " 'text': {'type': 'string'}, " NOTES "},"
                  " 'required': ['element', 'text', 'purpose', 'expected_outcome']}"},
    {"finish", "{'type': 'object', 'properties': {'success': {'type': 'boolean'},"
               " 'summary': {'type': 'string'}}, 'required': ['success', 'summary']}"},
};

const char *scripted_json(Arena *arena, const char *source)
{
    return json_doc_dump(arena, check_json(arena, source));
}

Pb__PlanRequest *scripted_plan_request(Arena *arena)
{
    Pb__PlanRequest *request = message_new(arena, &pb__plan_request__descriptor);
    request->system_prompt = "Drive the phone.";
    request->user_prompt = "Goal: buy tea.";
    request->n_tools = G_N_ELEMENTS(tools);
    request->tools = ARENA_NEW(arena, Pb__Tool *, request->n_tools);
    for (size_t i = 0; i < request->n_tools; i++) {
        request->tools[i] = message_new(arena, &pb__tool__descriptor);
        request->tools[i]->name = tools[i].name;
        request->tools[i]->description = "Does it.";
        request->tools[i]->input_schema_json = scripted_json(arena, tools[i].schema);
    }
    return request;
}

Llm *scripted_llm(Arena *arena, LlmSettings settings, GError **error)
{
    return arena_adopt(arena, llm_new(&settings, error), (GDestroyNotify)llm_free);
}

ScriptedModel *scripted_model_start(Arena *arena, LlmSettings settings)
{
    ScriptedModel *model = ARENA_NEW(arena, ScriptedModel, 1);
    model->arena = arena;
    model->peer = scripted_peer_start(arena);
    model->request = scripted_plan_request(arena);

    settings.anthropic_api_key = settings.openai_api_key = KEY;
    settings.anthropic_base_url = scripted_peer_url(model->peer);
    settings.openai_base_url = arena_printf(arena, "%s/v1", scripted_peer_url(model->peer));
    model->llm = scripted_llm(arena, settings, NULL);
    assert_non_null(model->llm);
    return model;
}

Pb__PlanResponse *scripted_model_plan(ScriptedModel *model, GError **error)
{
    return llm_plan(model->llm, model->arena, model->request, DEADLINE_NEVER, error);
}

Pb__PlanResponse *scripted_model_respond(ScriptedModel *model)
{
    GError *problem = NULL;
    GError **error = &problem;
    Pb__PlanResponse *response = scripted_model_plan(model, error);
    assert_ok(response);
    assert_true(scripted_peer_finished(model->peer));
    return response;
}

const json_t *scripted_model_sent(ScriptedModel *model, unsigned index, const char *key)
{
    return json_object_get(scripted_peer_request(model->peer, index)->json, key);
}

const char *scripted_model_header(ScriptedModel *model, unsigned index, const char *name)
{
    return scripted_request_header(scripted_peer_request(model->peer, index), name);
}

HttpReply *scripted_http_reply(Arena *arena, long status, const char *body)
{
    HttpReply *http = ARENA_NEW(arena, HttpReply, 1);
    http->status = status;
    http->body = g_string_append(arena_string(arena), body);
    http->headers = arena_adopt(arena, g_hash_table_new(g_str_hash, g_str_equal),
                                (GDestroyNotify)g_hash_table_unref);
    return http;
}

LlmReply *scripted_judge(Arena *arena, const LlmProvider *provider, const HttpReply *http)
{
    const LlmTool *offered = llm_toolset_parse(arena, scripted_plan_request(arena), NULL);
    return llm_reply_judge(arena, provider, offered, http);
}
