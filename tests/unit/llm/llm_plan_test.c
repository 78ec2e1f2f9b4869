/* One decision from end to end: misses, retries, deadlines, connections and credentials. */
#include "llm/error_advice.h"
#include "llm/openai.h"
#include "llm/scripted_model.h"

#define AT_ONCE .headers = SCRIPTED_HEADERS("Retry-After: 0")

TEST(a_decision_carries_its_words_model_and_usage)
{
    ScriptedModel *model = SCRIPTED_MODEL(.provider = "openai");
    SCRIPT(model->peer,
           .json =
               "{'model': 'scripted-2', 'usage': {'prompt_tokens': 50, 'completion_tokens': 6},"
               " 'choices': [{'message': {'content': 'Go.', 'reasoning': 'Hm.', " CHAT_CALL "}}]}");
    const Pb__PlanResponse *response = scripted_model_respond(model);

    assert_text(response->rationale, "Go.");
    assert_text(response->thinking, "Hm.");
    assert_text(response->model, "scripted-2");
    assert_int_equal(response->usage->input_tokens, 50);
    assert_int_equal(response->usage->output_tokens, 6);
    assert_null(response->failure);
}

TEST(only_one_forced_request_follows_and_both_replies_are_kept)
{
    ScriptedModel *model = SCRIPTED_MODEL(.provider = "anthropic", .model = "scripted");
    SCRIPT(model->peer, .json = ANTHROPIC_WORDS);
    SCRIPT(model->peer, .json =
                            "{'usage': {'output_tokens': 4}, 'content': [{'type': 'text', 'text':"
                            " 'So.'}, {'type': 'tool_use', 'name': 'tap', 'input': {'a': 1}}]}");
    const Pb__PlanResponse *response = scripted_model_respond(model);

    assert_text(response->tool_name, "");
    assert_contains(response->failure, "purpose is missing");
    assert_int_equal(response->n_misses, 2);
    assert_int_equal(response->misses[0]->attempt, 1);
    assert_text(response->misses[0]->reason, "the reply holds no tool call");
    assert_text(response->misses[0]->reply, "I would tap the cart.");
    assert_text(response->misses[0]->model, "scripted");
    assert_int_equal(response->misses[1]->attempt, 2);
    assert_text(response->misses[1]->reply, "So.\ntap({\"a\":1})");
    assert_int_equal(response->misses[1]->usage->output_tokens, 4);
}

TEST(a_model_that_declines_is_not_asked_again)
{
    ScriptedModel *model = SCRIPTED_MODEL(.provider = "openai");
    SCRIPT(model->peer, .json = "{'choices': [{'message': {'refusal': 'Not that.'}}]}");
    const Pb__PlanResponse *response = scripted_model_respond(model);

    assert_contains(response->failure, "Not that.");
    assert_int_equal(response->n_misses, 1);
    assert_null(response->misses[0]->reply);
}

static const char *repeated(Arena *arena, char letter, size_t count)
{
    return arena_adopt(arena, g_strnfill(count, letter), g_free);
}

TEST(a_long_miss_is_shortened_and_outlives_an_error_that_follows)
{
    ScriptedModel *model = SCRIPTED_MODEL(.provider = "openai");
    SCRIPT(model->peer, .json = arena_printf(arena, "{'choices': [{'message': {'content': '%s'}}]}",
                                             repeated(arena, 'a', 50000)));
    SCRIPT(model->peer, .status = 401, .body = repeated(arena, 'b', 50000));
    const Pb__PlanResponse *response = scripted_model_respond(model);

    assert_int_equal(response->n_misses, 1);
    assert_int_equal(strlen(response->misses[0]->reply), 16384);
    assert_contains(response->failure, "b…; check OPENAI_API_KEY");
    assert_true(strlen(response->failure) < 1000);
}

TEST(passing_faults_are_retried_with_the_same_request)
{
    ScriptedModel *model = SCRIPTED_MODEL(.provider = "anthropic");
    SCRIPT(model->peer, .conduct = SCRIPTED_DROP);
    SCRIPT(model->peer, .status = 529, AT_ONCE);
    SCRIPT(model->peer, .body = "\n\n", AT_ONCE);
    SCRIPT(model->peer, .json = ANTHROPIC_TAP);
    const Pb__PlanResponse *response = scripted_model_respond(model);

    assert_false(response->forced);
    assert_int_equal(response->n_misses, 0);
    assert_text(scripted_peer_request(model->peer, 3)->body,
                scripted_peer_request(model->peer, 0)->body);
}

TEST(retries_come_to_an_end)
{
    ScriptedModel *model = SCRIPTED_MODEL(.provider = "openai");
    SCRIPT(model->peer, .status = 503, .body = "Too busy.", AT_ONCE, .repeats = true);
    assert_fault(scripted_model_plan(model, error), FAULT_FAILED_PRECONDITION,
                 "HTTP 503: Too busy.; try again later");
    assert_int_equal(scripted_peer_count(model->peer), 5);
}

TEST(a_wait_that_would_pass_the_deadline_is_not_begun)
{
    ScriptedModel *model = SCRIPTED_MODEL(.provider = "openai", .timeout_seconds = 40);
    SCRIPT(model->peer, .status = 429, .headers = SCRIPTED_HEADERS("Retry-After: 50"));
    assert_fault(scripted_model_plan(model, error), FAULT_FAILED_PRECONDITION, "HTTP 429");
    assert_true(scripted_peer_finished(model->peer));
}

TEST(an_unreachable_model_is_named_with_its_address_and_what_to_try)
{
    const char *url = scripted_unreachable_url(arena);
    Llm *llm = scripted_llm(arena, (LlmSettings){.model = "m", .openai_base_url = url}, error);
    assert_null(llm_plan(llm, arena, scripted_plan_request(arena), DEADLINE_NEVER, error));
    assert_contains((*error)->message, arena_printf(arena, "the model m (openai) at %s", url));
    assert_fault(false, FAULT_FAILED_PRECONDITION, "is running and that OPENAI_BASE_URL is right");
}

TEST(an_unknown_model_error_names_the_variable)
{
    for (unsigned status = 400; status <= 404; status += 4) {
        ScriptedModel *model = SCRIPTED_MODEL(.provider = "openai");
        SCRIPT(model->peer, .status = status, .json = "{'error': {'message': 'No such model.'}}");
        assert_fault(scripted_model_plan(model, error), FAULT_FAILED_PRECONDITION,
                     "AI_PLANNER_MODEL");
    }
}

TEST(a_silent_model_runs_out_of_time)
{
    ScriptedModel *model = SCRIPTED_MODEL(.provider = "openai", .timeout_seconds = 1);
    SCRIPT(model->peer, .conduct = SCRIPTED_STALL);
    assert_fault(scripted_model_plan(model, error), FAULT_FAILED_PRECONDITION,
                 "AI_PLANNER_TIMEOUT_SECONDS");
}

TEST(a_reply_over_the_size_limit_fails)
{
    ScriptedModel *model = SCRIPTED_MODEL(.provider = "openai");
    SCRIPT(model->peer, .body = repeated(arena, ' ', 17 << 20));
    assert_fault(scripted_model_plan(model, error), FAULT_FAILED_PRECONDITION, "over the limit");
}

static bool was_asked(void *peer)
{
    return scripted_peer_count(peer) > 0;
}

TEST(cancellation_ends_a_request_in_flight)
{
    ScriptedModel *model = SCRIPTED_MODEL(.provider = "openai");
    SCRIPT(model->peer, .conduct = SCRIPTED_STALL);
    Deadline deadline = {.at = G_MAXINT64, .cancelled = was_asked, .context = model->peer};
    assert_fault(llm_plan(model->llm, arena, model->request, deadline, error), FAULT_CANCELLED, "");
}

TEST(one_connection_serves_decisions_in_a_row)
{
    ScriptedModel *model = SCRIPTED_MODEL(.provider = "openai");
    SCRIPT(model->peer, .json = CHAT_TAP, .repeats = true);
    scripted_model_respond(model);
    scripted_model_respond(model);
    assert_int_equal(scripted_peer_request(model->peer, 0)->connection,
                     scripted_peer_request(model->peer, 1)->connection);
}

static void *plan_in_thread(void *context)
{
    const ScriptedModel *model = context;
    g_autoptr(Arena) arena = arena_new();
    return llm_plan(model->llm, arena, model->request, DEADLINE_NEVER, NULL) ? context : NULL;
}

TEST(concurrent_decisions_do_not_wait_for_each_other)
{
    ScriptedModel *model = SCRIPTED_MODEL(.provider = "openai");
    SCRIPT(model->peer, .conduct = SCRIPTED_STALL, .json = CHAT_TAP, .repeats = true);
    GThread *threads[12];
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        threads[i] = g_thread_new("plan", plan_in_thread, model);
    while (scripted_peer_count(model->peer) < G_N_ELEMENTS(threads))
        g_usleep(1000);
    scripted_peer_release(model->peer);
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        assert_non_null(g_thread_join(threads[i]));
}

TEST(a_key_that_an_error_echoes_is_removed_even_where_the_text_is_cut)
{
    for (size_t padding = 560; padding < 600; padding += 4) {
        ScriptedModel *model = SCRIPTED_MODEL(.provider = "anthropic");
        SCRIPT(model->peer, .status = 401,
               .body =
                   arena_printf(arena, "%s%s, again %s", repeated(arena, '.', padding), KEY, KEY));
        assert_null(scripted_model_plan(model, error));
        assert_lacks((*error)->message, "sk-");
        assert_fault(false, FAULT_FAILED_PRECONDITION, "check ANTHROPIC_API_KEY");
    }
}

TEST(the_credentials_of_a_url_are_sent_but_never_shown)
{
    ScriptedPeer *peer = scripted_peer_start(arena);
    const char *url = arena_printf(arena, "http://ann:p%%40ss@%s/v1/?key=q7",
                                   scripted_peer_url(peer) + strlen("http://"));
    Llm *llm = scripted_llm(arena, (LlmSettings){.openai_base_url = url}, error);
    SCRIPT(peer, .expect = "POST /v1/chat/completions?key=q7", .status = 403,
           .body = "p@ss p%40ss YW5uOnBAc3M= ?key=q7 seq7");

    assert_fault(llm_plan(llm, arena, scripted_plan_request(arena), DEADLINE_NEVER, error),
                 FAULT_FAILED_PRECONDITION,
                 arena_printf(arena,
                              "at %s/v1/ could not be used: HTTP 403: [redacted] [redacted] "
                              "[redacted] ?key=[redacted] seq7",
                              scripted_peer_url(peer)));
    assert_text(scripted_request_header(scripted_peer_request(peer, 0), "authorization"),
                "Basic YW5uOnBAc3M=");
}

TEST(a_key_in_an_answer_is_removed_and_a_call_that_holds_one_is_not_run)
{
    ScriptedModel *model = SCRIPTED_MODEL(.provider = "anthropic");
    SCRIPT(model->peer, .json = "{'content': [{'type': 'tool_use', 'name': 'finish',"
                                " 'input': {'success': true, 'summary': '" KEY "'}}]}");
    SCRIPT(model->peer,
           .json =
               "{'model': '" KEY "', 'content': [{'type': 'text', 'text': '" KEY "'},"
               " {'type': 'thinking', 'thinking': '" KEY "'}, {'type': 'tool_use', 'name': 'tap',"
               " 'input': {'element': 1, 'purpose': '" KEY "', 'expected_outcome': '" KEY "'}}]}");
    const Pb__PlanResponse *response = scripted_model_respond(model);

    const char *texts[] = {response->misses[0]->reply, response->model,
                           response->rationale,        response->thinking,
                           response->purpose,          response->expected_outcome};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        assert_contains(texts[i], "[redacted]");
        assert_lacks(texts[i], KEY);
    }
}

TEST(a_placeholder_key_does_not_censor_the_model)
{
    ScriptedPeer *peer = scripted_peer_start(arena);
    LlmSettings settings = {.openai_api_key = "cart", .openai_base_url = scripted_peer_url(peer)};
    SCRIPT(peer, .json = CHAT_TAP);
    const Pb__PlanResponse *response =
        llm_plan(scripted_llm(arena, settings, error), arena, scripted_plan_request(arena),
                 DEADLINE_NEVER, error);
    assert_ok(response);
    assert_text(response->purpose, "Open the cart");
}

TEST(a_refused_certificate_is_not_taken_for_a_server_that_is_down)
{
    const LlmReply reply = {.breakdown = LLM_BAD_CERTIFICATE};
    assert_text(
        llm_advise(arena, &(LlmEndpoint){.provider = &llm_openai_chat}, &reply),
        "check OPENAI_BASE_URL, and that the system trusts the authority of its certificate");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_decision_carries_its_words_model_and_usage),
        cmocka_unit_test(only_one_forced_request_follows_and_both_replies_are_kept),
        cmocka_unit_test(a_model_that_declines_is_not_asked_again),
        cmocka_unit_test(a_long_miss_is_shortened_and_outlives_an_error_that_follows),
        cmocka_unit_test(passing_faults_are_retried_with_the_same_request),
        cmocka_unit_test(retries_come_to_an_end),
        cmocka_unit_test(a_wait_that_would_pass_the_deadline_is_not_begun),
        cmocka_unit_test(an_unreachable_model_is_named_with_its_address_and_what_to_try),
        cmocka_unit_test(an_unknown_model_error_names_the_variable),
        cmocka_unit_test(a_silent_model_runs_out_of_time),
        cmocka_unit_test(a_reply_over_the_size_limit_fails),
        cmocka_unit_test(cancellation_ends_a_request_in_flight),
        cmocka_unit_test(one_connection_serves_decisions_in_a_row),
        cmocka_unit_test(concurrent_decisions_do_not_wait_for_each_other),
        cmocka_unit_test(a_key_that_an_error_echoes_is_removed_even_where_the_text_is_cut),
        cmocka_unit_test(the_credentials_of_a_url_are_sent_but_never_shown),
        cmocka_unit_test(a_key_in_an_answer_is_removed_and_a_call_that_holds_one_is_not_run),
        cmocka_unit_test(a_placeholder_key_does_not_censor_the_model),
        cmocka_unit_test(a_refused_certificate_is_not_taken_for_a_server_that_is_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
