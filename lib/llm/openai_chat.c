/* OpenAI's Chat Completions API, and the dialects of the servers that copy it. */
#include "base/text.h"
#include "llm/content_parts.h"
#include "llm/openai.h"

#include <string.h>

#define THINK_OPEN "<think>"
#define THINK_CLOSE "</think>"

static const LlmEndingName endings[] = {
    {"length", LLM_ENDED_AT_LIMIT},
    {"model_length", LLM_ENDED_BROKEN},
    {"insufficient_system_resource", LLM_ENDED_BROKEN},
    {"error", LLM_ENDED_BROKEN},
    {"content_filter", LLM_ENDED_DECLINED},
    {0},
};

static json_t *write_tools(const LlmTool *tools)
{
    json_t *list = json_array();
    for (const LlmTool *tool = tools; tool->name; tool++)
        json_array_append_new(list, json_pack("{ss so}", "type", "function", "function",
                                              llm_openai_write_function(tool)));
    return list;
}

static json_t *write_content(const LlmQuestion *question)
{
    if (!question->image_type)
        return json_string(question->user_prompt);
    return json_pack("[{ss s{so}} {ss ss}]", "type", "image_url", "image_url", "url",
                     llm_openai_write_image(question), "type", "text", "text",
                     question->user_prompt);
}

static json_t *write_messages(const LlmQuestion *question)
{
    json_t *messages = json_array();
    if (question->system_prompt)
        json_array_append_new(
            messages, json_pack("{ss ss}", "role", "system", "content", question->system_prompt));
    json_array_append_new(messages,
                          json_pack("{ss so}", "role", "user", "content", write_content(question)));
    return messages;
}

static json_t *write_request(Arena *arena, const LlmQuestion *question)
{
    /* The older name comes first, because some servers ignore the newer one without a word. */
    const char *limit =
        question->adaptations & LLM_MAX_COMPLETION_TOKENS ? "max_completion_tokens" : "max_tokens";

    json_t *body = llm_openai_begin_request(arena, question);
    json_object_set_new(body, limit, json_integer(question->max_tokens));
    if (question->adaptations & LLM_NO_REASONING)
        json_object_set_new(body, "reasoning_effort", json_string("none"));
    if (question->adaptations & LLM_NO_THINKING)
        json_object_set_new(body, "enable_thinking", json_false());
    json_object_set_new(body, "tools", write_tools(question->tools));
    json_object_set_new(body, "messages", write_messages(question));
    return body;
}

static const char *read_thinking(Arena *arena, const json_t *message)
{
    const char *thinking = text_trim(arena, json_doc_text(message, "reasoning_content"));
    if (!thinking)
        thinking = text_trim(arena, json_doc_text(message, "reasoning"));
    if (thinking)
        return thinking;

    GString *joined = arena_string(arena);
    const json_t *parts = json_object_get(message, "content");
    for (size_t i = 0; i < json_array_size(parts); i++)
        llm_parts_append(joined, json_object_get(json_array_get(parts, i), "thinking"), "text", "");
    return text_trim(arena, joined->str);
}

/* A server with no parser for thinking leaves it at the start of the text. The opening tag is
 * missing if the chat template wrote it, and the closing one if the model went on to its call. */
static void split_think_tags(LlmCompletion *completion, Arena *arena)
{
    const char *text = completion->text;
    const char *close = strstr(text, THINK_CLOSE);
    if (g_str_has_prefix(text, THINK_OPEN))
        text += strlen(THINK_OPEN);
    else if (!close || completion->thinking || g_strstr_len(text, close - text, THINK_OPEN))
        return;

    size_t length = close ? (size_t)(close - text) : strlen(text);
    if (!completion->thinking)
        completion->thinking = text_trim(arena, arena_copy(arena, text, length));
    completion->text = close ? text_trim(arena, close + strlen(THINK_CLOSE)) : NULL;
}

static bool read_completion(LlmCompletion *completion, Arena *arena, const json_t *document)
{
    const json_t *choice = json_array_get(json_object_get(document, "choices"), 0);
    const json_t *message = json_object_get(choice, "message");
    const json_t *call = json_array_get(json_object_get(message, "tool_calls"), 0);
    const json_t *function = json_object_get(call, "function");
    *completion = (LlmCompletion){
        .text = llm_parts_join(arena, json_object_get(message, "content"), "text", ""),
        .thinking = read_thinking(arena, message),
        .tool = text_trim(arena, json_doc_text(function, "name")),
        .arguments = json_object_get(function, "arguments"),
    };
    if (completion->text)
        split_think_tags(completion, arena);

    llm_completion_end(completion, endings, json_doc_text(choice, "finish_reason"));
    const char *refusal = text_trim(arena, json_doc_text(message, "refusal"));
    if (refusal) {
        completion->ending = LLM_ENDED_DECLINED;
        completion->cause = refusal;
    }
    return json_is_object(message) || completion->ending != LLM_ENDED_WHOLE;
}

static LlmTokens count_tokens(const json_t *usage)
{
    const json_t *details = json_object_get(usage, "prompt_tokens_details");
    return (LlmTokens){
        .input = llm_part_count(usage, "prompt_tokens"),
        .output = llm_part_count(usage, "completion_tokens"),
        .cached_input = llm_part_count(details, "cached_tokens"),
    };
}

const LlmProvider llm_openai_chat = {
    .name = "openai",
    .vendor = &llm_openai,
    .path = "/chat/completions",
    .add_headers = llm_openai_add_headers,
    .write = write_request,
    .read = read_completion,
    .count = count_tokens,
};
