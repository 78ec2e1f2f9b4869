/* The test data's folder of replies. Each file holds one HTTP reply and the verdict it must get. */
#include "llm/scripted_model.h"

static const char *const verdict_names[] = {
    [LLM_DECIDED] = "decision", [LLM_ASK_AGAIN] = "ask_again", [LLM_DECLINED] = "fail",
    [LLM_RETRY] = "retry",      [LLM_REJECTED] = "fail",
};

static const LlmProvider *provider_of(const json_t *sample)
{
    if (g_strcmp0(json_doc_text(json_object_get(sample, "body"), "object"), "response") == 0)
        return &llm_openai_responses;
    return llm_provider_find(json_doc_text(sample, "provider"), NULL);
}

static HttpReply *reply_of(Arena *arena, const json_t *sample)
{
    const json_t *body = json_object_get(sample, "body");
    HttpReply *http = scripted_http_reply(
        arena, (long)json_integer_value(json_object_get(sample, "status")),
        json_is_string(body) ? json_string_value(body) : json_doc_dump(arena, body));
    json_t *headers = json_object_get(sample, "headers");
    for (void *at = json_object_iter(headers); at; at = json_object_iter_next(headers, at))
        g_hash_table_insert(http->headers, (void *)json_object_iter_key(at),
                            (void *)json_string_value(json_object_iter_value(at)));
    return http;
}

static void assert_as_expected(Arena *arena, const LlmReply *reply, const json_t *expect)
{
    const json_t *after = json_object_get(expect, "after_seconds");
    assert_text(verdict_names[reply->verdict], json_doc_text(expect, "verdict"));
    assert_int_equal(reply->wait_ms, after ? (gint64)(json_number_value(after) * 1000) : -1);
    if (json_doc_text(expect, "message_contains"))
        assert_contains(reply->reason, json_doc_text(expect, "message_contains"));
    if (reply->verdict != LLM_DECIDED)
        return;

    const char *arguments = reply->call.arguments_json;
    assert_true(json_equal(json_doc_parse(arena, arguments, strlen(arguments), NULL),
                           json_object_get(expect, "arguments")));
    assert_text(reply->call.tool, json_doc_text(expect, "tool"));
    assert_text(reply->completion.text, json_doc_text(expect, "rationale"));
    assert_text(reply->completion.thinking, json_doc_text(expect, "thinking"));
    assert_text(reply->call.purpose, json_doc_text(expect, "purpose"));
    assert_text(reply->call.expected_outcome, json_doc_text(expect, "expected_outcome"));
}

static void assert_refusal_is_overcome(Arena *arena, const LlmProvider *provider,
                                       const HttpReply *refusal)
{
    bool anthropic = provider == &llm_anthropic;
    ScriptedModel *model =
        SCRIPTED_MODEL(.provider = provider->name, .thinking_budget_tokens = 2000);
    if (strstr(refusal->body->str, "tool_choice"))
        SCRIPT(model->peer, .json = anthropic ? ANTHROPIC_WORDS : CHAT_WORDS);
    SCRIPT(model->peer, .status = (unsigned)refusal->status, .body = refusal->body->str);
    SCRIPT(model->peer, .json = anthropic ? ANTHROPIC_TAP : CHAT_TAP);

    assert_text(scripted_model_respond(model)->tool_name, "tap");
    unsigned last = scripted_peer_count(model->peer) - 1;
    assert_string_not_equal(scripted_peer_request(model->peer, last)->body,
                            scripted_peer_request(model->peer, last - 1)->body);
}

static const json_t *load(Arena *arena, const char *folder, const char *name, GError **error)
{
    g_autofree char *source = NULL;
    gsize size = 0;
    if (!g_file_get_contents(arena_printf(arena, "%s/%s", folder, name), &source, &size, error))
        return NULL;
    return json_doc_parse(arena, source, size, error);
}

TEST(every_sample_reply_gets_its_verdict_and_every_refusal_is_overcome)
{
    const char *path = check_test_data(arena, "replies");
    GDir *folder = arena_adopt(arena, g_dir_open(path, 0, error), (GDestroyNotify)g_dir_close);
    unsigned count = 0;
    for (const char *name; (name = g_dir_read_name(folder));) {
        if (!g_str_has_suffix(name, ".json"))
            continue;
        print_message("%2u %s\n", ++count, name);
        const json_t *sample = load(arena, path, name, error);
        assert_ok(sample);
        const HttpReply *http = reply_of(arena, sample);
        assert_as_expected(arena, scripted_judge(arena, provider_of(sample), http),
                           json_object_get(sample, "expect"));
        if (g_str_has_suffix(name, "-refused.json"))
            assert_refusal_is_overcome(arena, provider_of(sample), http);
    }
    assert_true(count > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_sample_reply_gets_its_verdict_and_every_refusal_is_overcome),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
