/* Anthropic's Messages API. */
#include "base/text.h"
#include "llm/content_parts.h"
#include "llm/provider.h"
#include "llm/settings.h"

enum {
    ROOM_FOR_THE_CALL = 2048 /* tokens; thinking is spent from max_tokens too */
};

static const LlmVendor vendor = {
    .key_variable = "ANTHROPIC_API_KEY",
    .url_variable = "ANTHROPIC_BASE_URL",
    .key_offset = offsetof(LlmSettings, anthropic_api_key),
    .url_offset = offsetof(LlmSettings, anthropic_base_url),
    .headers_variable = "ANTHROPIC_CUSTOM_HEADERS",
    .headers_offset = offsetof(LlmSettings, anthropic_custom_headers),
    .token_variable = "ANTHROPIC_AUTH_TOKEN",
    .token_offset = offsetof(LlmSettings, anthropic_auth_token),
    .own_url = "https://api.anthropic.com",
    .default_model = "claude-sonnet-5-6",
};

static const LlmEndingName endings[] = {
    {"max_tokens", LLM_ENDED_AT_LIMIT},
    {"model_context_window_exceeded", LLM_ENDED_BROKEN},
    {"schema_enforcement_failed", LLM_ENDED_BROKEN},
    {"pause_turn", LLM_ENDED_BROKEN},
    {"refusal", LLM_ENDED_DECLINED},
    {0},
};

/* A thinking budget and a forced call exclude each other. */
static bool thinks(const LlmQuestion *question)
{
    return question->thinking_budget > 0 && !question->is_second_try;
}

static void add_headers(GPtrArray *headers, Arena *arena, const LlmAccess *access,
                        const LlmQuestion *question)
{
    g_ptr_array_add(headers, arena_printf(arena, "anthropic-version: %s", access->version));
    if (access->token)
        g_ptr_array_add(headers, arena_printf(arena, "Authorization: Bearer %s", access->token));
    else if (access->key)
        g_ptr_array_add(headers, arena_printf(arena, "x-api-key: %s", access->key));
    if (thinks(question) && !(question->adaptations & LLM_ADAPTIVE_THINKING))
        g_ptr_array_add(headers,
                        arena_strdup(arena, "anthropic-beta: interleaved-thinking-2025-05-14"));
}

static json_t *write_thinking(const LlmQuestion *question)
{
    if (question->adaptations & LLM_ADAPTIVE_THINKING)
        return json_pack("{ss ss}", "type", "adaptive", "display", "summarized");
    return json_pack("{ss sI}", "type", "enabled", "budget_tokens",
                     (json_int_t)question->thinking_budget);
}

/* The cached prefix runs through the tools to this mark. What follows changes at every step. */
static json_t *write_system(const LlmQuestion *question)
{
    return json_pack("[{ss ss s{ss}}]", "type", "text", "text", question->system_prompt,
                     "cache_control", "type", "ephemeral");
}

static json_t *write_tools(const LlmTool *tools)
{
    json_t *list = json_array();
    for (const LlmTool *tool = tools; tool->name; tool++)
        json_array_append_new(list, json_pack("{ss ss sO}", "name", tool->name, "description",
                                              tool->description, "input_schema", tool->schema));
    return list;
}

static json_t *write_content(const LlmQuestion *question)
{
    if (!question->image_type)
        return json_string(question->user_prompt);
    json_t *source = json_pack("{ss ss ss}", "type", "base64", "media_type", question->image_type,
                               "data", question->image_base64);
    return json_pack("[{ss so} {ss ss}]", "type", "image", "source", source, "type", "text", "text",
                     question->user_prompt);
}

static json_t *write_request(Arena *arena, const LlmQuestion *question)
{
    gint64 least = thinks(question) ? question->thinking_budget + ROOM_FOR_THE_CALL : 0;
    const char *choice = llm_question_forces(question) ? "any" : "auto";

    json_t *body = json_doc_adopt(arena, json_object());
    json_object_set_new(body, "model", json_string(question->model));
    json_object_set_new(body, "max_tokens", json_integer(MAX(question->max_tokens, least)));
    if (thinks(question))
        json_object_set_new(body, "thinking", write_thinking(question));
    json_object_set_new(body, "tools", write_tools(question->tools));
    json_object_set_new(body, "tool_choice",
                        json_pack("{ss sb}", "type", choice, "disable_parallel_tool_use", true));
    if (question->system_prompt)
        json_object_set_new(body, "system", write_system(question));
    json_object_set_new(body, "messages",
                        json_pack("[{ss so}]", "role", "user", "content", write_content(question)));
    return body;
}

/* Newer models send blocks that hold a signature and no text. */
static const char *first_thinking(Arena *arena, const json_t *blocks)
{
    const char *thinking = NULL;
    for (size_t i = 0; i < json_array_size(blocks) && !thinking; i++) {
        const json_t *block = json_array_get(blocks, i);
        if (llm_part_is(block, "thinking"))
            thinking = text_trim(arena, json_doc_text(block, "thinking"));
    }
    return thinking;
}

static const char *explain_refusal(Arena *arena, const json_t *details)
{
    const char *category = json_doc_text(details, "category");
    const char *explanation = json_doc_text(details, "explanation");
    return arena_printf(arena, "%s%s%s", category ? category : "refusal", explanation ? ": " : "",
                        explanation ? explanation : "");
}

static bool read_completion(LlmCompletion *completion, Arena *arena, const json_t *document)
{
    const json_t *blocks = json_object_get(document, "content");
    const json_t *call = llm_parts_find(blocks, "tool_use");
    *completion = (LlmCompletion){
        .text = llm_parts_join(arena, blocks, "text", ""),
        .thinking = first_thinking(arena, blocks),
        .tool = text_trim(arena, json_doc_text(call, "name")),
        .arguments = json_object_get(call, "input"),
    };
    llm_completion_end(completion, endings, json_doc_text(document, "stop_reason"));
    if (completion->ending == LLM_ENDED_DECLINED)
        completion->cause = explain_refusal(arena, json_object_get(document, "stop_details"));
    return json_is_array(blocks) || completion->ending != LLM_ENDED_WHOLE;
}

/* Here input_tokens leaves out what went into the cache or came from it. */
static LlmTokens count_tokens(const json_t *usage)
{
    guint32 cached = llm_part_count(usage, "cache_read_input_tokens");
    return (LlmTokens){
        .input = llm_part_count(usage, "input_tokens") +
                 llm_part_count(usage, "cache_creation_input_tokens") + cached,
        .output = llm_part_count(usage, "output_tokens"),
        .cached_input = cached,
    };
}

const LlmProvider llm_anthropic = {
    .name = "anthropic",
    .vendor = &vendor,
    .path = "/v1/messages",
    .least_thinking_budget = 1024,
    .add_headers = add_headers,
    .write = write_request,
    .read = read_completion,
    .count = count_tokens,
};
