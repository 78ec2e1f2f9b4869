/* A provider's reply, read in every provider's format. A first line "429 seconds" gives the status
 * and the Retry-After header; without one the status is 200. */
#include "base/text.h"
#include "fuzz.h"
#include "llm/reply.h"
#include "tools/schema.h"

#include <string.h>

/* The agent's own. */
static const LlmTool *offered_tools(void)
{
    static Arena *arena;
    static const LlmTool *tools;
    if (!arena) {
        Pb__PlanRequest request = {0};
        arena = arena_new();
        tool_offer(&request, arena, SCREEN_WEB, true, NULL);
        tools = llm_toolset_parse(arena, &request, NULL);
    }
    return tools;
}

static HttpReply read_input(Arena *arena, const char *bytes, size_t size)
{
    HttpReply http = {200, arena_string(arena), arena_text_table(arena)};
    const char *end = size > 0 && g_ascii_isdigit(*bytes) ? memchr(bytes, '\n', size) : NULL;
    size_t head = end ? (size_t)(end - bytes) : 0;
    if (end) {
        char *wait = NULL;
        http.status = (long)(g_ascii_strtoull(text_mend(arena, bytes, head), &wait, 10) % 1000);
        g_hash_table_insert(http.headers, (char *)"retry-after", g_strstrip(wait));
    }
    g_string_append_len(http.body, bytes + head, (gssize)(size - head));
    return http;
}

/* A call that has passed the check passes it again, unchanged. */
static void check_call(Arena *arena, const LlmCall *call)
{
    json_t *arguments =
        json_doc_parse(arena, call->arguments_json, strlen(call->arguments_json), NULL);
    g_assert(json_is_object(arguments));
    g_assert(!json_object_get(arguments, "purpose"));
    json_object_set_new(arguments, "purpose", json_doc_string(call->purpose));
    json_object_set_new(arguments, "expected_outcome", json_doc_string(call->expected_outcome));
    LlmCall again;
    g_assert(llm_toolset_check(&again, arena, offered_tools(), call->tool, arguments, NULL));
    g_assert(g_str_equal(again.arguments_json, call->arguments_json));
}

FUZZ()
{
    const LlmProvider *providers[] = {&llm_anthropic, &llm_openai_chat, &llm_openai_responses};
    const HttpReply http = read_input(arena, bytes, size);
    for (size_t i = 0; i < G_N_ELEMENTS(providers); i++) {
        const LlmReply *reply = llm_reply_judge(arena, providers[i], offered_tools(), &http);
        g_assert((reply->verdict == LLM_DECIDED) == !reply->reason);
        g_assert(reply->wait_ms <= 60000);
        fuzz_assert_text(reply->reason);
        fuzz_assert_text(reply->completion.thinking);
        fuzz_assert_text(llm_reply_transcribe(arena, reply));
        if (reply->verdict == LLM_DECIDED)
            check_call(arena, &reply->call);
    }
}
