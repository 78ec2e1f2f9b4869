/* What is sent: the first request, the forced one, and their adaptations. */
#include "llm/scripted_model.h"
#include "message/message.h"

#define BETA "interleaved-thinking-2025-05-14"
#define REFUSAL(message) .status = 400, .json = "{'error': {'message': '" message "'}}"

TEST(a_budget_sends_thinking_the_beta_and_room_for_the_call)
{
    ScriptedModel *model = SCRIPTED_MODEL(.provider = "anthropic", .thinking_budget_tokens = 20000);
    SCRIPT(model->peer, .json = ANTHROPIC_TAP);
    scripted_model_respond(model);

    assert_json(scripted_model_sent(model, 0, "thinking"),
                "{'type': 'enabled', 'budget_tokens': 20000}");
    assert_text(scripted_model_header(model, 0, "anthropic-beta"), BETA);
    assert_json(scripted_model_sent(model, 0, "max_tokens"), "22048");
}

TEST(no_budget_sends_no_thinking_and_no_beta)
{
    ScriptedModel *model = SCRIPTED_MODEL(.provider = "anthropic");
    SCRIPT(model->peer, .json = ANTHROPIC_TAP);
    scripted_model_respond(model);

    assert_null(scripted_model_sent(model, 0, "thinking"));
    assert_null(scripted_model_header(model, 0, "anthropic-beta"));
    assert_json(scripted_model_sent(model, 0, "max_tokens"), "8192");
}

TEST(the_first_anthropic_request_forces_no_tool)
{
    ScriptedModel *model = SCRIPTED_MODEL(.provider = "anthropic");
    SCRIPT(model->peer, .json = ANTHROPIC_TAP);

    assert_false(scripted_model_respond(model)->forced);
    assert_json(scripted_model_sent(model, 0, "tool_choice"),
                "{'type': 'auto', 'disable_parallel_tool_use': true}");
}

TEST(openai_is_asked_with_auto_and_then_with_required)
{
    static const char *const scripts[][3] = {
        {"openai", CHAT_WORDS, CHAT_TAP},
        {"openai-responses", RESPONSES_WORDS, RESPONSES_TAP},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++) {
        ScriptedModel *model = SCRIPTED_MODEL(.provider = scripts[i][0]);
        SCRIPT(model->peer, .json = scripts[i][1]);
        SCRIPT(model->peer, .json = scripts[i][2]);

        assert_true(scripted_model_respond(model)->forced);
        assert_json(scripted_model_sent(model, 0, "tool_choice"), "'auto'");
        assert_json(scripted_model_sent(model, 1, "tool_choice"), "'required'");
    }
}

TEST(the_forced_anthropic_request_has_no_thinking_and_its_reply_is_the_one_parsed)
{
    ScriptedModel *model = SCRIPTED_MODEL(.provider = "anthropic", .thinking_budget_tokens = 1024);
    SCRIPT(model->peer, .json = ANTHROPIC_WORDS);
    SCRIPT(model->peer, .json = ANTHROPIC_TAP);
    const Pb__PlanResponse *response = scripted_model_respond(model);

    assert_json(scripted_model_sent(model, 1, "tool_choice"),
                "{'type': 'any', 'disable_parallel_tool_use': true}");
    assert_null(scripted_model_sent(model, 1, "thinking"));
    assert_null(scripted_model_header(model, 1, "anthropic-beta"));
    assert_text(response->tool_name, "tap");
    assert_null(response->rationale);
    assert_true(response->forced);
}

TEST(the_forced_request_keeps_the_prompts_and_says_what_was_wrong)
{
    ScriptedModel *model = SCRIPTED_MODEL(.provider = "openai");
    SCRIPT(model->peer,
           .json = "{'choices': [{'message': {'tool_calls': [{'function': {'name': 'fly'}}]}}]}");
    SCRIPT(model->peer, .json = CHAT_TAP);
    scripted_model_respond(model);

    const json_t *messages = scripted_model_sent(model, 1, "messages");
    const char *prompt = json_doc_text(json_array_get(messages, 1), "content");
    assert_json(json_array_get(messages, 0), "{'role': 'system', 'content': 'Drive the phone.'}");
    assert_contains(prompt, "Goal: buy tea.\n\n");
    assert_contains(prompt, "no tool named \"fly\"");
    assert_contains(prompt, "Call exactly one tool");
}

TEST(a_reply_cut_off_at_the_limit_is_asked_for_again_with_a_higher_one)
{
    ScriptedModel *model = SCRIPTED_MODEL(.provider = "openai", .max_tokens = 300);
    SCRIPT(model->peer,
           .json = "{'choices': [{'finish_reason': 'length', 'message': {" CHAT_CALL "}}]}");
    SCRIPT(model->peer, .json = CHAT_TAP);
    scripted_model_respond(model);

    assert_json(scripted_model_sent(model, 0, "max_tokens"), "300");
    assert_json(scripted_model_sent(model, 1, "max_tokens"), "600");
}

/* Sends one tool and an image, and returns the request. */
static const ScriptedRequest *send_picture(Arena *arena, const char *provider, const char *reply)
{
    ScriptedModel *model = SCRIPTED_MODEL(.provider = provider, .model = "scripted");
    model->request->n_tools = 1;
    model->request->tools[0]->input_schema_json = "{\"type\": \"object\"}";
    model->request->image = message_new(arena, &pb__image__descriptor);
    model->request->image->media_type = "image/png";
    model->request->image->data = (ProtobufCBinaryData){3, (uint8_t *)"\0\1\2"};
    SCRIPT(model->peer, .json = reply);
    scripted_model_respond(model);
    return scripted_peer_request(model->peer, 0);
}

TEST(an_anthropic_request_holds_the_image_and_marks_its_prefix_for_caching)
{
    const ScriptedRequest *sent = send_picture(arena, "anthropic", ANTHROPIC_TAP);
    assert_text(sent->path, "/v1/messages");
    assert_text(scripted_request_header(sent, "x-api-key"), KEY);
    assert_text(scripted_request_header(sent, "anthropic-version"), "2023-06-01");
    assert_json(sent->json,
                "{'model': 'scripted', 'max_tokens': 8192,"
                " 'tools': [{'name': 'tap', 'description': 'Does it.',"
                "            'input_schema': {'type': 'object'}}],"
                " 'tool_choice': {'type': 'auto', 'disable_parallel_tool_use': true},"
                " 'system': [{'type': 'text', 'text': 'Drive the phone.',"
                "             'cache_control': {'type': 'ephemeral'}}],"
                " 'messages': [{'role': 'user', 'content': ["
                "   {'type': 'image',"
                "    'source': {'type': 'base64', 'media_type': 'image/png', 'data': 'AAEC'}},"
                "   {'type': 'text', 'text': 'Goal: buy tea.'}]}]}");
}

TEST(a_chat_request_holds_the_image_as_a_data_url)
{
    const ScriptedRequest *sent = send_picture(arena, "openai", CHAT_TAP);
    assert_text(sent->path, "/v1/chat/completions");
    assert_text(scripted_request_header(sent, "authorization"), "Bearer " KEY);
    assert_json(sent->json,
                "{'model': 'scripted', 'max_tokens': 8192,"
                " 'tools': [{'type': 'function', 'function': {'name': 'tap',"
                "            'description': 'Does it.', 'parameters': {'type': 'object'}}}],"
                " 'tool_choice': 'auto', 'parallel_tool_calls': false,"
                " 'messages': [{'role': 'system', 'content': 'Drive the phone.'},"
                "              {'role': 'user', 'content': ["
                "   {'type': 'image_url', 'image_url': {'url': 'data:image/png;base64,AAEC'}},"
                "   {'type': 'text', 'text': 'Goal: buy tea.'}]}]}");
}

TEST(a_responses_request_holds_the_image_and_asks_not_to_be_stored)
{
    const ScriptedRequest *sent = send_picture(arena, "openai-responses", RESPONSES_TAP);
    assert_text(sent->path, "/v1/responses");
    assert_json(sent->json,
                "{'model': 'scripted', 'max_output_tokens': 8192, 'store': false,"
                " 'reasoning': {'summary': 'auto'}, 'prompt_cache_options': {'mode': 'explicit'},"
                " 'tools': [{'type': 'function', 'name': 'tap', 'description': 'Does it.',"
                "            'parameters': {'type': 'object'}, 'strict': false}],"
                " 'tool_choice': 'auto', 'parallel_tool_calls': false,"
                " 'input': [{'role': 'developer', 'content': ["
                "   {'type': 'input_text', 'text': 'Drive the phone.',"
                "    'prompt_cache_breakpoint': {'mode': 'explicit'}}]},"
                " {'role': 'user', 'content': ["
                "   {'type': 'input_image', 'image_url': 'data:image/png;base64,AAEC',"
                "    'detail': 'auto'},"
                "   {'type': 'input_text', 'text': 'Goal: buy tea.'}]}]}");
}

TEST(a_bad_request_is_refused_before_anything_is_sent)
{
    ScriptedModel *model = SCRIPTED_MODEL(.provider = "openai");
    Pb__PlanRequest *request = model->request;
    request->image = message_new(arena, &pb__image__descriptor);
    assert_fault(scripted_model_plan(model, error), FAULT_INVALID_ARGUMENT, "image");
    request->user_prompt = " ";
    assert_fault(scripted_model_plan(model, error), FAULT_INVALID_ARGUMENT, "user_prompt");
    request->tools[2]->input_schema_json = "{\"type\": \"object\", \"required\": [\"x\"]}";
    assert_fault(scripted_model_plan(model, error), FAULT_INVALID_ARGUMENT, "finish: entry 1");
    request->tools[2]->input_schema_json = "[]";
    assert_fault(scripted_model_plan(model, error), FAULT_INVALID_ARGUMENT, "finish: its type");
    request->tools[2]->input_schema_json = "{";
    assert_fault(scripted_model_plan(model, error), FAULT_INVALID_ARGUMENT, "finish: line 1");
    request->tools[1]->name = "tap";
    assert_fault(scripted_model_plan(model, error), FAULT_INVALID_ARGUMENT, "a name of its own");
    request->n_tools = 0;
    assert_fault(scripted_model_plan(model, error), FAULT_INVALID_ARGUMENT, "no tool");
    assert_int_equal(scripted_peer_count(model->peer), 0);
}

static void note(const char *domain G_GNUC_UNUSED, GLogLevelFlags level G_GNUC_UNUSED,
                 const char *message, void *log)
{
    g_string_append_printf(log, "%s\n", message);
}

TEST(a_refused_budget_becomes_adaptive_thinking_which_is_said_once_and_remembered)
{
    ScriptedModel *model = SCRIPTED_MODEL(.provider = "anthropic", .thinking_budget_tokens = 2000);
    SCRIPT(model->peer, REFUSAL("No thinking.type.enabled on this model."));
    SCRIPT(model->peer, .json = ANTHROPIC_TAP, .repeats = true);
    GString *log = arena_string(arena);
    guint handler = g_log_set_handler(NULL, G_LOG_LEVEL_MESSAGE, note, log);
    const Pb__PlanResponse *response = scripted_model_plan(model, NULL);
    scripted_model_plan(model, NULL);
    g_log_remove_handler(NULL, handler);

    assert_non_null(response);
    assert_false(response->forced);
    assert_int_equal(response->n_misses, 0);
    assert_int_equal(scripted_peer_count(model->peer), 3);
    for (unsigned i = 1; i < 3; i++) {
        assert_json(scripted_model_sent(model, i, "thinking"),
                    "{'type': 'adaptive', 'display': 'summarized'}");
        assert_null(scripted_model_header(model, i, "anthropic-beta"));
    }
    assert_contains(log->str, "add adaptive-thinking to AI_PLANNER_ADAPTATIONS");
    assert_ptr_equal(strchr(log->str, '\n'), log->str + log->len - 1);
}

TEST(a_refused_forced_choice_does_not_use_up_the_retry)
{
    ScriptedModel *model = SCRIPTED_MODEL(.provider = "openai");
    SCRIPT(model->peer, .json = CHAT_WORDS);
    SCRIPT(model->peer, REFUSAL("That tool_choice cannot be had."));
    SCRIPT(model->peer, .json = CHAT_TAP);
    const Pb__PlanResponse *response = scripted_model_respond(model);

    assert_true(response->forced);
    assert_int_equal(response->n_misses, 1);
    assert_json(scripted_model_sent(model, 2, "tool_choice"), "'auto'");
    assert_contains(scripted_peer_request(model->peer, 2)->body, "Call exactly one tool");
}

TEST(refusals_in_a_row_each_add_an_adaptation)
{
    ScriptedModel *model = SCRIPTED_MODEL(.provider = "openai");
    SCRIPT(model->peer, REFUSAL("Unknown field max_tokens."));
    SCRIPT(model->peer, REFUSAL("Tools need another reasoning_effort."));
    SCRIPT(model->peer, REFUSAL("Unknown field parallel_tool_calls."));
    SCRIPT(model->peer, REFUSAL("Turn enable_thinking off."));
    SCRIPT(model->peer, .json = CHAT_TAP);
    scripted_model_respond(model);

    assert_null(scripted_model_sent(model, 4, "max_tokens"));
    assert_json(scripted_model_sent(model, 4, "max_completion_tokens"), "8192");
    assert_json(scripted_model_sent(model, 4, "reasoning_effort"), "'none'");
    assert_null(scripted_model_sent(model, 4, "parallel_tool_calls"));
    assert_json(scripted_model_sent(model, 4, "enable_thinking"), "false");
}

TEST(a_refused_reasoning_summary_is_left_out)
{
    ScriptedModel *model = SCRIPTED_MODEL(.provider = "openai-responses");
    SCRIPT(model->peer, .status = 400,
           .json = "{'error': {'message': 'Verify first.', 'param': 'reasoning.summary'}}");
    SCRIPT(model->peer, .json = RESPONSES_TAP);
    scripted_model_respond(model);
    assert_null(scripted_model_sent(model, 1, "reasoning"));
}

TEST(an_adaptation_that_does_not_help_is_tried_once_and_forgotten)
{
    ScriptedModel *model = SCRIPTED_MODEL(.provider = "openai");
    SCRIPT(model->peer, REFUSAL("Bad reasoning_effort and bad tool_choice."), .repeats = true);
    for (unsigned i = 0; i < 2; i++)
        assert_fault(scripted_model_plan(model, error), FAULT_FAILED_PRECONDITION,
                     "AI_PLANNER_PROVIDER=openai-responses");
    assert_int_equal(scripted_peer_count(model->peer), 4);
    assert_null(scripted_model_sent(model, 2, "reasoning_effort"));
}

TEST(a_setting_names_the_form_up_front)
{
    ScriptedModel *model = SCRIPTED_MODEL(.provider = "anthropic", .thinking_budget_tokens = 2000,
                                          .adaptations = "adaptive-thinking, no-forced-choice");
    SCRIPT(model->peer, .json = ANTHROPIC_WORDS);
    SCRIPT(model->peer, .json = ANTHROPIC_TAP);
    scripted_model_respond(model);

    assert_text(json_doc_text(scripted_model_sent(model, 0, "thinking"), "type"), "adaptive");
    assert_text(json_doc_text(scripted_model_sent(model, 1, "tool_choice"), "type"), "auto");
}

TEST(a_refused_cache_breakpoint_is_left_out)
{
    ScriptedModel *model = SCRIPTED_MODEL(.provider = "openai-responses");
    SCRIPT(model->peer, REFUSAL("Unknown parameter: prompt_cache_options."));
    SCRIPT(model->peer, .json = RESPONSES_TAP);
    scripted_model_respond(model);
    assert_lacks(scripted_peer_request(model->peer, 1)->body, "prompt_cache");
    assert_non_null(scripted_model_sent(model, 1, "instructions"));
}

TEST(custom_headers_are_added_or_take_the_place_of_ours)
{
    ScriptedModel *model =
        SCRIPTED_MODEL(.provider = "openai",
                       .openai_custom_headers = "X-Team: qa\r\n\nauthorization: Basic abc\n",
                       .anthropic_custom_headers = "X-Other: 1");
    SCRIPT(model->peer, .json = CHAT_TAP);
    scripted_model_respond(model);
    assert_text(scripted_model_header(model, 0, "x-team"), "qa");
    assert_text(scripted_model_header(model, 0, "authorization"), "Basic abc");
    assert_null(scripted_model_header(model, 0, "x-other"));
}

TEST(a_bearer_token_replaces_the_key_and_no_error_quotes_it_or_a_header)
{
    ScriptedModel *model =
        SCRIPTED_MODEL(.provider = "anthropic", .anthropic_auth_token = "token-canary-1",
                       .anthropic_custom_headers = "X-Gateway: Bearer gate-canary-2");
    SCRIPT(model->peer, .status = 401,
           .json = "{'error': {'message': 'Bad token-canary-1 or gate-canary-2'}}");
    assert_fault(scripted_model_plan(model, error), FAULT_FAILED_PRECONDITION,
                 "Bad [redacted] or [redacted]; check ANTHROPIC_AUTH_TOKEN");
    assert_text(scripted_model_header(model, 0, "authorization"), "Bearer token-canary-1");
    assert_null(scripted_model_header(model, 0, "x-api-key"));
}

TEST(a_key_that_needs_a_workspace_is_told_so)
{
    ScriptedModel *model = SCRIPTED_MODEL(.provider = "anthropic");
    SCRIPT(model->peer, REFUSAL("anthropic-workspace-id is required with this key."));
    assert_fault(scripted_model_plan(model, error), FAULT_FAILED_PRECONDITION,
                 "set ANTHROPIC_CUSTOM_HEADERS to \"anthropic-workspace-id: ID\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_budget_sends_thinking_the_beta_and_room_for_the_call),
        cmocka_unit_test(no_budget_sends_no_thinking_and_no_beta),
        cmocka_unit_test(the_first_anthropic_request_forces_no_tool),
        cmocka_unit_test(openai_is_asked_with_auto_and_then_with_required),
        cmocka_unit_test(
            the_forced_anthropic_request_has_no_thinking_and_its_reply_is_the_one_parsed),
        cmocka_unit_test(the_forced_request_keeps_the_prompts_and_says_what_was_wrong),
        cmocka_unit_test(a_reply_cut_off_at_the_limit_is_asked_for_again_with_a_higher_one),
        cmocka_unit_test(an_anthropic_request_holds_the_image_and_marks_its_prefix_for_caching),
        cmocka_unit_test(a_chat_request_holds_the_image_as_a_data_url),
        cmocka_unit_test(a_responses_request_holds_the_image_and_asks_not_to_be_stored),
        cmocka_unit_test(a_bad_request_is_refused_before_anything_is_sent),
        cmocka_unit_test(
            a_refused_budget_becomes_adaptive_thinking_which_is_said_once_and_remembered),
        cmocka_unit_test(a_refused_forced_choice_does_not_use_up_the_retry),
        cmocka_unit_test(refusals_in_a_row_each_add_an_adaptation),
        cmocka_unit_test(a_refused_reasoning_summary_is_left_out),
        cmocka_unit_test(an_adaptation_that_does_not_help_is_tried_once_and_forgotten),
        cmocka_unit_test(a_setting_names_the_form_up_front),
        cmocka_unit_test(a_refused_cache_breakpoint_is_left_out),
        cmocka_unit_test(custom_headers_are_added_or_take_the_place_of_ours),
        cmocka_unit_test(a_bearer_token_replaces_the_key_and_no_error_quotes_it_or_a_header),
        cmocka_unit_test(a_key_that_needs_a_workspace_is_told_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
