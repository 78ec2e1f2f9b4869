/* From a reply's bytes to a verdict, with no socket. */
#include "base/retry.h"
#include "llm/scripted_model.h"

#define TOOL_USE "{'type': 'tool_use', 'name': 'tap', 'input': " TAP "}"

static const LlmReply *judge(Arena *arena, const LlmProvider *provider, const char *body)
{
    return scripted_judge(arena, provider,
                          scripted_http_reply(arena, 200, scripted_json(arena, body)));
}

/* `members` are those of the message, beside a sound call. */
static const LlmCompletion *chat(Arena *arena, const char *members)
{
    const char *body =
        arena_printf(arena, "{'choices': [{'message': {%s, %s}}]}", members, CHAT_CALL);
    return &judge(arena, &llm_openai_chat, body)->completion;
}

static void assert_said(const LlmCompletion *said, const char *thinking, const char *text)
{
    assert_text(said->thinking, thinking);
    assert_text(said->text, text);
}

TEST(the_first_thinking_with_text_and_every_text_block_are_kept)
{
    const LlmReply *reply = judge(arena, &llm_anthropic,
                                  "{'content': [{'type': 'redacted_thinking', 'data': 'zz'},"
                                  " {'type': 'thinking', 'thinking': ' '},"
                                  " {'type': 'text', 'text': 'Tea is '},"
                                  " {'type': 'thinking', 'thinking': 'Cart is 7.'},"
                                  " {'type': 'thinking', 'thinking': 'Or 8.'}, " TOOL_USE ","
                                  " {'type': 'text', 'text': 'added.'}]}");
    assert_int_equal(reply->verdict, LLM_DECIDED);
    assert_text(reply->call.tool, "tap");
    assert_said(&reply->completion, "Cart is 7.", "Tea is added.");
}

TEST(a_bare_call_leaves_thinking_and_text_null)
{
    const LlmReply *reply = judge(arena, &llm_anthropic, ANTHROPIC_TAP);
    assert_int_equal(reply->verdict, LLM_DECIDED);
    assert_said(&reply->completion, NULL, NULL);
}

TEST(the_first_choice_gives_reasoning_content_and_content)
{
    const LlmReply *reply =
        judge(arena, &llm_openai_chat,
              "{'choices': [{'message': {'reasoning_content': 'Cart is 7.', 'reasoning': 'No.',"
              " 'content': 'Tea is added.', " CHAT_CALL "}}, {'message': {'content': 'Other.'}}]}");
    assert_int_equal(reply->verdict, LLM_DECIDED);
    assert_said(&reply->completion, "Cart is 7.", "Tea is added.");
}

TEST(thinking_is_found_in_each_dialect_of_chat)
{
    assert_said(chat(arena, "'reasoning_content': '', 'reasoning': 'a', 'content': null"), "a",
                NULL);
    assert_said(chat(arena, "'content': [{'type': 'thinking', 'thinking': [{'type': 'text',"
                            " 'text': 'a'}]}, {'type': 'text', 'text': 'b'}]"),
                "a", "b");
    assert_said(chat(arena, "'content': ' <think>a</think> b'"), "a", "b");
    assert_said(chat(arena, "'content': 'a</think>b'"), "a", "b");
    assert_said(chat(arena, "'content': '<think>a'"), "a", NULL);
    assert_said(chat(arena, "'content': '<think></think>'"), NULL, NULL);
    assert_said(chat(arena, "'content': 'It says <think>x</think>.'"), NULL,
                "It says <think>x</think>.");
}

TEST(a_responses_summary_is_the_thinking_and_its_messages_the_text)
{
    const LlmReply *reply = judge(
        arena, &llm_openai_responses,
        "{'status': 'completed', 'error': null, 'output': [{'type': 'reasoning', 'summary': []},"
        " {'type': 'reasoning', 'summary': [{'type': 'summary_text', 'text': 'One.'},"
        "                                   {'type': 'summary_text', 'text': 'Two.'}]},"
        " {'type': 'message', 'content': [{'type': 'output_text', 'text': 'Go.'}]}, " RESPONSES_CALL
        "]}");
    assert_int_equal(reply->verdict, LLM_DECIDED);
    assert_said(&reply->completion, "One.\n\nTwo.", "Go.");
}

static void assert_tokens(const LlmReply *reply, guint input, guint output, guint cached)
{
    assert_int_equal(reply->tokens.input, input);
    assert_int_equal(reply->tokens.output, output);
    assert_int_equal(reply->tokens.cached_input, cached);
}

TEST(input_tokens_include_the_cached_ones_for_every_provider)
{
    assert_tokens(judge(arena, &llm_anthropic,
                        "{'usage': {'input_tokens': 1, 'cache_creation_input_tokens': 20,"
                        " 'cache_read_input_tokens': 300, 'output_tokens': 9}}"),
                  321, 9, 300);
    assert_tokens(judge(arena, &llm_openai_chat,
                        "{'usage': {'prompt_tokens': 321, 'completion_tokens': 9,"
                        " 'prompt_tokens_details': {'cached_tokens': 300}}}"),
                  321, 9, 300);
    assert_tokens(judge(arena, &llm_openai_responses,
                        "{'usage': {'input_tokens': 321, 'output_tokens': -9,"
                        " 'input_tokens_details': {'cached_tokens': 300}}}"),
                  321, 0, 300);
}

TEST(a_call_is_never_run_from_a_reply_that_did_not_end_whole)
{
    static const struct {
        const LlmProvider *provider;
        LlmVerdict verdict;
        const char *body;
    } rows[] = {
        {&llm_anthropic, LLM_ASK_AGAIN, "{'stop_reason': 'max_tokens', 'content': [" TOOL_USE "]}"},
        {&llm_anthropic, LLM_ASK_AGAIN,
         "{'stop_reason': 'model_context_window_exceeded', 'content': [" TOOL_USE "]}"},
        {&llm_anthropic, LLM_DECLINED, "{'stop_reason': 'refusal', 'content': [" TOOL_USE "]}"},
        {&llm_openai_chat, LLM_ASK_AGAIN,
         "{'choices': [{'finish_reason': 'length', 'message': {" CHAT_CALL "}}]}"},
        {&llm_openai_chat, LLM_DECLINED,
         "{'choices': [{'finish_reason': 'content_filter', 'message': {" CHAT_CALL "}}]}"},
        {&llm_openai_responses, LLM_ASK_AGAIN,
         "{'status': 'incomplete', 'output': [" RESPONSES_CALL "]}"},
        {&llm_openai_responses, LLM_DECLINED,
         "{'incomplete_details': {'reason': 'content_filter'}, 'output': [" RESPONSES_CALL "]}"},
        {&llm_openai_responses, LLM_DECLINED,
         "{'output': [{'content': [{'type': 'refusal', 'refusal': 'No.'}]}, " RESPONSES_CALL "]}"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        assert_int_equal(judge(arena, rows[i].provider, rows[i].body)->verdict, rows[i].verdict);
}

TEST(errors_are_retried_by_their_status_and_code)
{
    static const struct {
        long status;
        LlmVerdict verdict;
        const char *body;
    } rows[] = {
        {301, LLM_REJECTED, "{}"},
        {401, LLM_REJECTED, "{'error': 'no'}"},
        {408, LLM_RETRY, "{}"},
        {409, LLM_RETRY, "{}"},
        {429, LLM_RETRY, "{'error': {'details': {'error_code': 'ramp_limit_exceeded'}}}"},
        {429, LLM_REJECTED, "{'error': {'code': 'credit_balance_exhausted'}}"},
        {429, LLM_REJECTED, "[{'error': {'type': 'insufficient_quota'}}]"},
        {503, LLM_RETRY, "'busy'"},
        {400, LLM_ASK_AGAIN, "{'error': {'code': 'tool_use_failed'}}"},
        {200, LLM_RETRY, "{'choices': []}"},
        {200, LLM_RETRY, "{'error': {'code': 502}}"},
        {200, LLM_REJECTED, "{'error': {'code': 402}}"},
        {200, LLM_RETRY, "{'error': {'code': 'server_error'}}"},
        {200, LLM_REJECTED, "{'error': {'code': 'invalid_prompt'}}"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        HttpReply *http =
            scripted_http_reply(arena, rows[i].status, scripted_json(arena, rows[i].body));
        assert_int_equal(scripted_judge(arena, &llm_openai_chat, http)->verdict, rows[i].verdict);
    }
}

static HttpReply *with_header(HttpReply *http, const char *name, const char *value)
{
    g_hash_table_insert(http->headers, (void *)name, (void *)value);
    return http;
}

TEST(x_should_retry_overrules_the_status)
{
    HttpReply *yes = with_header(scripted_http_reply(arena, 400, ""), "x-should-retry", "true");
    HttpReply *no = with_header(scripted_http_reply(arena, 503, ""), "x-should-retry", "false");
    assert_int_equal(scripted_judge(arena, &llm_anthropic, yes)->verdict, LLM_RETRY);
    assert_int_equal(scripted_judge(arena, &llm_anthropic, no)->verdict, LLM_REJECTED);
}

TEST(the_wait_that_a_server_asks_for_is_read_in_each_form_and_capped)
{
    static const struct {
        const char *after;
        gint64 wait_ms;
    } rows[] = {
        {"0", 0},
        {"1.5", 1500},
        {"1e999", 60000},
        {"Tue, 01 Jan 2999 00:00:00 GMT", 60000},
        {"Sat, 01 Jan 2000 00:00:00 GMT", RETRY_BY_POLICY},
        {"-4", RETRY_BY_POLICY},
        {"nan", RETRY_BY_POLICY},
    };
    HttpReply *http = scripted_http_reply(arena, 429, "");
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        with_header(http, "retry-after", rows[i].after);
        assert_int_equal(scripted_judge(arena, &llm_anthropic, http)->wait_ms, rows[i].wait_ms);
    }
    with_header(with_header(http, "retry-after", "9"), "retry-after-ms", "250");
    assert_int_equal(scripted_judge(arena, &llm_anthropic, http)->wait_ms, 250);
}

TEST(a_nul_or_invalid_byte_is_replaced_and_the_rest_kept)
{
    const char *body = "{\"choices\": [{\"message\": {\"content\": \"a\\u0000b\xff!\","
                       " \"tool_calls\": [{\"function\": {\"name\": \"finish\", \"arguments\":"
                       " \"{\\\"success\\\": true, \\\"summary\\\": \\\"c\\\\u0000d\\\"}\"}}]}}]}";
    const LlmReply *reply =
        scripted_judge(arena, &llm_openai_chat, scripted_http_reply(arena, 200, body));
    assert_text(reply->completion.text, "a\uFFFDb\uFFFD!");
    assert_text(reply->call.arguments_json, "{\"success\":true,\"summary\":\"c\uFFFDd\"}");
}

static const char *const strangers[] = {"null", "-1", "1e300", "''", "'text'", "[]", "[[]]", "{}"};

/* Swaps about one value in twelve for one of another kind. */
static json_t *mutated(Arena *arena, GRand *random, json_t *value)
{
    if (g_rand_int_range(random, 0, 12) == 0)
        return check_json(arena, strangers[g_rand_int(random) % G_N_ELEMENTS(strangers)]);
    for (size_t i = 0; i < json_array_size(value); i++)
        json_array_set(value, i, mutated(arena, random, json_array_get(value, i)));
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        json_object_iter_set(value, at, mutated(arena, random, json_object_iter_value(at)));
    return value;
}

static void assert_sound(Arena *arena, const LlmReply *reply)
{
    const char *transcript = llm_reply_transcribe(arena, reply);
    assert_true(!transcript || g_utf8_validate(transcript, -1, NULL));
    if (reply->verdict != LLM_DECIDED) {
        assert_true(reply->reason && g_utf8_validate(reply->reason, -1, NULL));
        return;
    }
    assert_true(reply->call.purpose && reply->call.expected_outcome);
    const json_t *arguments = check_json(arena, reply->call.arguments_json);
    assert_true(json_is_integer(json_object_get(arguments, "element")));
}

TEST(a_mutated_reply_gets_a_sound_verdict)
{
    static const LlmProvider *const providers[] = {&llm_anthropic, &llm_openai_chat,
                                                   &llm_openai_responses};
    static const char *const seed =
        "{'model': 'm', 'usage': {'input_tokens': 1, 'prompt_tokens': 1}, 'error': null,"
        " 'content': [{'type': 'thinking', 'thinking': 'a'}, " TOOL_USE "],"
        " 'choices': [{'message': {'content': '<think>é</think>b', " CHAT_CALL "}}],"
        " 'output': [{'type': 'reasoning', 'summary': [{'type': 'summary_text', 'text': 'a'}]},"
        " " RESPONSES_CALL "]}";
    GRand *random = arena_adopt(arena, g_rand_new_with_seed(1), (GDestroyNotify)g_rand_free);
    for (unsigned round = 0; round < 3000; round++) {
        g_autoptr(Arena) scratch = arena_new();
        const json_t *document = mutated(scratch, random, check_json(scratch, seed));
        HttpReply *http =
            scripted_http_reply(scratch, round % 7 ? 200 : 400, json_doc_dump(scratch, document));
        if (round % 2)
            http->body->str[g_rand_int(random) % http->body->len] = (char)g_rand_int(random);
        assert_sound(scratch, scripted_judge(scratch, providers[round % 3], http));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_thinking_with_text_and_every_text_block_are_kept),
        cmocka_unit_test(a_bare_call_leaves_thinking_and_text_null),
        cmocka_unit_test(the_first_choice_gives_reasoning_content_and_content),
        cmocka_unit_test(thinking_is_found_in_each_dialect_of_chat),
        cmocka_unit_test(a_responses_summary_is_the_thinking_and_its_messages_the_text),
        cmocka_unit_test(input_tokens_include_the_cached_ones_for_every_provider),
        cmocka_unit_test(a_call_is_never_run_from_a_reply_that_did_not_end_whole),
        cmocka_unit_test(errors_are_retried_by_their_status_and_code),
        cmocka_unit_test(x_should_retry_overrules_the_status),
        cmocka_unit_test(the_wait_that_a_server_asks_for_is_read_in_each_form_and_capped),
        cmocka_unit_test(a_nul_or_invalid_byte_is_replaced_and_the_rest_kept),
        cmocka_unit_test(a_mutated_reply_gets_a_sound_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
