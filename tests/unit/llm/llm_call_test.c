/* Which calls are let through, and in what form. */
#include "llm/scripted_model.h"

static bool check(LlmCall *call, Arena *arena, const char *tool, const json_t *arguments,
                  GError **error)
{
    const LlmTool *tools = llm_toolset_parse(arena, scripted_plan_request(arena), error);
    return llm_toolset_check(call, arena, tools, tool, arguments, error);
}

/* The executable arguments when a tool whose one argument, x, is `property` is given `value`. */
static const json_t *fit(Arena *arena, const char *required, const char *property,
                         const char *value, GError **error)
{
    const char *schema =
        arena_printf(arena, "{'properties': {'x': %s}, 'required': [%s]}", property, required);
    const LlmTool tools[] = {{"try", "", check_json(arena, schema)}, {0}};
    const json_t *given = check_json(arena, arena_printf(arena, "{'x': %s, 'extra': 1}", value));
    LlmCall call;
    return llm_toolset_check(&call, arena, tools, "try", given, error)
               ? check_json(arena, call.arguments_json)
               : NULL;
}

TEST(purpose_and_expected_outcome_leave_the_arguments)
{
    ScriptedModel *model = SCRIPTED_MODEL(.provider = "anthropic");
    SCRIPT(model->peer, .json = ANTHROPIC_TAP);
    const Pb__PlanResponse *response = scripted_model_respond(model);

    assert_text(response->arguments_json, "{\"element\":7}");
    assert_text(response->purpose, "Open the cart");
    assert_text(response->expected_outcome, "The cart shows");
}

TEST(a_call_with_a_missing_or_blank_note_is_no_call)
{
    LlmCall call;
    const json_t *given = check_json(arena, "{'element': 1, 'expected_outcome': ' '}");
    assert_fault(check(&call, arena, "tap", given, error), FAULT_INVALID_ARGUMENT,
                 "purpose is missing and expected_outcome is blank");
}

TEST(a_note_that_the_tool_did_not_ask_for_is_split_off_too)
{
    LlmCall call;
    const json_t *given = check_json(arena, "{'purpose': 'End', 'summary': 's', 'success': true}");
    assert_ok(check(&call, arena, "finish", given, error));
    assert_text(call.arguments_json, "{\"success\":true,\"summary\":\"s\"}");
    assert_text(call.purpose, "End");
    assert_null(call.expected_outcome);
}

TEST(an_unknown_tool_is_no_call)
{
    LlmCall call;
    assert_fault(check(&call, arena, "Tap", check_json(arena, TAP), error), FAULT_INVALID_ARGUMENT,
                 "no tool named \"Tap\"");
}

TEST(arguments_may_be_encoded_once_or_twice)
{
    LlmCall call;
    json_t *given = check_json(arena, TAP);
    for (int i = 0; i < 2; i++) {
        given = json_doc_adopt(arena, json_string(json_doc_dump(arena, given)));
        assert_ok(check(&call, arena, "tap", given, error));
        assert_text(call.arguments_json, "{\"element\":7}");
    }
    assert_fault(check(&call, arena, "tap", check_json(arena, "'{7'"), error),
                 FAULT_INVALID_ARGUMENT, "not a JSON object");
    assert_fault(check(&call, arena, "tap", check_json(arena, "''"), error), FAULT_INVALID_ARGUMENT,
                 "element is missing");
}

TEST(a_value_is_converted_by_its_declared_type_and_undeclared_ones_are_dropped)
{
    static const char *const rows[][3] = {
        {"{'type': 'integer'}", "' 12'", "12"},
        {"{'type': 'integer'}", "12.0", "12"},
        {"{'type': 'number'}", "'0.5'", "0.5"},
        {"{'type': 'boolean'}", "'False'", "false"},
        {"{'type': 'string'}", "'007'", "'007'"},
        {"{'type': 'string'}", "' true '", "' true '"},
        {"{'type': 'string'}", "42", "'42'"},
        {"{'type': 'string'}", "19.99", "'19.99'"},
        {"{'type': 'string'}", "-0.00001", "'-0.00001'"},
        {"{'type': 'string'}", "2.0", "'2.0'"},
        {"{'type': 'string'}", "false", "'false'"},
        {"{'type': ['string', 'integer']}", "3.0", "3"},
        {"{'type': 'string', 'minLength': 0}", "''", "''"},
        {"{'type': 'array'}", "'[1]'", "[1]"},
        {"{'type': ['string', 'integer']}", "3", "3"},
        {"{}", "'3'", "'3'"},
        {"{'type': 'string', 'enum': ['up', 'Down']}", "'DOWN'", "'Down'"},
        {"{'enum': ['a', 'A']}", "'A'", "'A'"},
        {"{'type': 'integer', 'enum': [1, 2]}", "'2'", "2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        assert_json(fit(arena, "'x'", rows[i][0], rows[i][1], error),
                    arena_printf(arena, "{'x': %s}", rows[i][2]));
}

TEST(a_null_a_blank_or_an_unknown_choice_fails_if_required_and_is_dropped_if_optional)
{
    static const char *const rows[][3] = {
        {"{'type': 'integer'}", "null", "is missing"},
        {"{'type': 'integer'}", "' '", "is blank"},
        {"{'type': 'string', 'enum': ['up']}", "'left'", "must be one of [\"up\"]"},
        {"{'type': 'string', 'enum': ['up']}", "[]", "must be of type"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        assert_fault(fit(arena, "'x'", rows[i][0], rows[i][1], error), FAULT_INVALID_ARGUMENT,
                     rows[i][2]);
        assert_json(fit(arena, "", rows[i][0], rows[i][1], error), "{}");
    }
}

TEST(a_value_that_does_not_fit_is_no_call_even_if_optional)
{
    static const char *const rows[][3] = {
        {"{'type': 'integer'}", "'#3'", "must be of type"},
        {"{'type': 'integer'}", "1.5", "must be of type \"integer\""},
        {"{'type': 'integer'}", "1e30", "must be of type"},
        {"{'type': 'integer'}", "'3 or 4'", "must be of type"},
        {"{'type': 'integer'}", "true", "must be of type"},
        {"{'type': 'boolean'}", "1", "must be of type"},
        {"{'type': 'string'}", "[1]", "must be of type"},
        {"{'type': 'object'}", "[]", "must be of type"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        assert_fault(fit(arena, "'x'", rows[i][0], rows[i][1], error), FAULT_INVALID_ARGUMENT,
                     rows[i][2]);
        assert_fault(fit(arena, "", rows[i][0], rows[i][1], error), FAULT_INVALID_ARGUMENT,
                     rows[i][2]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(purpose_and_expected_outcome_leave_the_arguments),
        cmocka_unit_test(a_call_with_a_missing_or_blank_note_is_no_call),
        cmocka_unit_test(a_note_that_the_tool_did_not_ask_for_is_split_off_too),
        cmocka_unit_test(an_unknown_tool_is_no_call),
        cmocka_unit_test(arguments_may_be_encoded_once_or_twice),
        cmocka_unit_test(a_value_is_converted_by_its_declared_type_and_undeclared_ones_are_dropped),
        cmocka_unit_test(
            a_null_a_blank_or_an_unknown_choice_fails_if_required_and_is_dropped_if_optional),
        cmocka_unit_test(a_value_that_does_not_fit_is_no_call_even_if_optional),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
