#include "llm/openai.h"

#include "llm/settings.h"

const LlmVendor llm_openai = {
    .key_variable = "OPENAI_API_KEY",
    .url_variable = "OPENAI_BASE_URL",
    .key_offset = offsetof(LlmSettings, openai_api_key),
    .url_offset = offsetof(LlmSettings, openai_base_url),
    .headers_variable = "OPENAI_CUSTOM_HEADERS",
    .headers_offset = offsetof(LlmSettings, openai_custom_headers),
    .own_url = "https://api.openai.com/v1",
    .default_model = "gpt-5.6-terra",
};

void llm_openai_add_headers(GPtrArray *headers, Arena *arena, const LlmAccess *access,
                            const LlmQuestion *question G_GNUC_UNUSED)
{
    if (access->key)
        g_ptr_array_add(headers, arena_printf(arena, "Authorization: Bearer %s", access->key));
}

json_t *llm_openai_begin_request(Arena *arena, const LlmQuestion *question)
{
    json_t *body = json_pack("{ss ss}", "model", question->model, "tool_choice",
                             llm_question_forces(question) ? "required" : "auto");
    if (!(question->adaptations & LLM_NO_PARALLEL_FLAG))
        json_object_set_new(body, "parallel_tool_calls", json_false());
    return json_doc_adopt(arena, body);
}

json_t *llm_openai_write_function(const LlmTool *tool)
{
    return json_pack("{ss ss sO}", "name", tool->name, "description", tool->description,
                     "parameters", tool->schema);
}

json_t *llm_openai_write_image(const LlmQuestion *question)
{
    return json_sprintf("data:%s;base64,%s", question->image_type, question->image_base64);
}
