/* OpenAI's Responses API. */
#include "base/text.h"
#include "llm/content_parts.h"
#include "llm/openai.h"

static const LlmEndingName endings[] = {
    {"max_output_tokens", LLM_ENDED_AT_LIMIT},
    {"content_filter", LLM_ENDED_DECLINED},
    {0},
};

static json_t *write_tools(const LlmTool *tools)
{
    json_t *list = json_array();
    for (const LlmTool *tool = tools; tool->name; tool++) {
        json_t *function = llm_openai_write_function(tool);
        json_object_set_new(function, "type", json_string("function"));
        /* Strict mode would make every optional argument a required one. */
        json_object_set_new(function, "strict", json_false());
        json_array_append_new(list, function);
    }
    return list;
}

static json_t *write_input(const LlmQuestion *question)
{
    json_t *parts = json_array();
    if (question->image_type)
        json_array_append_new(parts, json_pack("{ss so ss}", "type", "input_image", "image_url",
                                               llm_openai_write_image(question), "detail", "auto"));
    json_array_append_new(
        parts, json_pack("{ss ss}", "type", "input_text", "text", question->user_prompt));
    return json_pack("[{ss so}]", "role", "user", "content", parts);
}

/* From GPT-5.6, the server's own breakpoint is at the last message, which differs at every step. It
 * would charge extra to write a cache that is never read. `instructions` can take no breakpoint. */
static void add_cached_system_prompt(json_t *body, const char *prompt)
{
    json_t *message =
        json_pack("{ss s[{ss ss s{ss}}]}", "role", "developer", "content", "type", "input_text",
                  "text", prompt, "prompt_cache_breakpoint", "mode", "explicit");
    json_array_insert_new(json_object_get(body, "input"), 0, message);
    json_object_set_new(body, "prompt_cache_options", json_pack("{ss}", "mode", "explicit"));
}

static json_t *write_request(Arena *arena, const LlmQuestion *question)
{
    json_t *body = llm_openai_begin_request(arena, question);
    json_object_set_new(body, "max_output_tokens", json_integer(question->max_tokens));
    json_object_set_new(body, "store", json_false()); /* screens are private */
    if (!(question->adaptations & LLM_NO_REASONING_SUMMARY))
        json_object_set_new(body, "reasoning", json_pack("{ss}", "summary", "auto"));
    json_object_set_new(body, "tools", write_tools(question->tools));
    json_object_set_new(body, "input", write_input(question));
    if (!question->system_prompt)
        return body;
    if (question->adaptations & LLM_NO_CACHE_BREAKPOINT)
        json_object_set_new(body, "instructions", json_string(question->system_prompt));
    else
        add_cached_system_prompt(body, question->system_prompt);
    return body;
}

/* OpenAI discloses a summary, and servers of open models the reasoning itself. */
static const char *read_reasoning(Arena *arena, const json_t *item)
{
    const char *summary =
        llm_parts_join(arena, json_object_get(item, "summary"), "summary_text", "\n\n");
    if (summary)
        return summary;
    return llm_parts_join(arena, json_object_get(item, "content"), "reasoning_text", "");
}

static void read_items(LlmCompletion *completion, Arena *arena, const json_t *items)
{
    GString *text = arena_string(arena);
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        const json_t *parts = json_object_get(item, "content");
        const char *refusal = json_doc_text(llm_parts_find(parts, "refusal"), "refusal");
        if (llm_part_is(item, "reasoning") && !completion->thinking)
            completion->thinking = read_reasoning(arena, item);
        if (llm_part_is(item, "message"))
            llm_parts_append(text, parts, "output_text", "");
        if (refusal) {
            completion->ending = LLM_ENDED_DECLINED;
            completion->cause = refusal;
        }
    }
    completion->text = text_trim(arena, text->str);
}

static void read_status(LlmCompletion *completion, const json_t *object)
{
    const char *status = json_doc_text(object, "status");
    if (status && !g_str_equal(status, "completed")) {
        completion->ending = LLM_ENDED_BROKEN;
        completion->cause = status;
    }
}

static bool read_completion(LlmCompletion *completion, Arena *arena, const json_t *document)
{
    const json_t *items = json_object_get(document, "output");
    const json_t *call = llm_parts_find(items, "function_call");
    *completion = (LlmCompletion){
        .tool = text_trim(arena, json_doc_text(call, "name")),
        .arguments = json_object_get(call, "arguments"),
    };
    /* From the vaguest account of the ending to the most exact, each replacing the last. */
    read_status(completion, call);
    read_status(completion, document);
    llm_completion_end(completion, endings,
                       json_doc_text(json_object_get(document, "incomplete_details"), "reason"));
    read_items(completion, arena, items);
    return json_is_array(items);
}

static LlmTokens count_tokens(const json_t *usage)
{
    const json_t *details = json_object_get(usage, "input_tokens_details");
    return (LlmTokens){
        .input = llm_part_count(usage, "input_tokens"),
        .output = llm_part_count(usage, "output_tokens"),
        .cached_input = llm_part_count(details, "cached_tokens"),
    };
}

const LlmProvider llm_openai_responses = {
    .name = "openai-responses",
    .vendor = &llm_openai,
    .path = "/responses",
    .add_headers = llm_openai_add_headers,
    .write = write_request,
    .read = read_completion,
    .count = count_tokens,
};
