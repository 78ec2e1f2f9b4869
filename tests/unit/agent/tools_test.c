#include "check/check.h"
#include "message/message.h"
#include "tools/catalog.h"
#include "tools/request.h"
#include "tools/schema.h"
#include "tools/scope.h"

static const Pb__PlanRequest *offered(Arena *arena, ScreenKind kind, bool with_picture)
{
    Pb__PlanRequest *request = message_new(arena, &pb__plan_request__descriptor);
    tool_offer(request, arena, kind, with_picture, NULL);
    return request;
}

TEST(every_tool_but_finish_requires_a_purpose_and_an_expected_outcome)
{
    for (ScreenKind kind = SCREEN_ANDROID; kind <= SCREEN_WEB; kind++) {
        const Pb__PlanRequest *request = offered(arena, kind, true);
        assert_true(request->n_tools > 10);
        for (size_t i = 0; i < request->n_tools; i++) {
            const json_t *schema = check_json(
                arena,
                g_strdelimit(arena_strdup(arena, request->tools[i]->input_schema_json), "'", ' '));
            const char *required = json_doc_dump(arena, json_object_get(schema, "required"));
            if (g_str_equal(request->tools[i]->name, "finish"))
                assert_text(required, "[\"success\",\"summary\"]");
            else
                assert_contains(required, "\"purpose\",\"expected_outcome\"]");
        }
    }
}

static const char *names(Arena *arena, ScreenKind kind, bool with_picture)
{
    const Pb__PlanRequest *request = offered(arena, kind, with_picture);
    GString *list = arena_string(arena);
    for (size_t i = 0; i < request->n_tools; i++)
        g_string_append_printf(list, " %s ", request->tools[i]->name);
    return list->str;
}

TEST(a_platform_is_offered_only_what_it_can_do)
{
    assert_contains(names(arena, SCREEN_WEB, false), " select_option ");
    assert_lacks(names(arena, SCREEN_WEB, false), " open_app ");
    assert_contains(names(arena, SCREEN_IOS, false), " open_app ");
    assert_lacks(names(arena, SCREEN_IOS, false), " tap_point ");
    assert_contains(names(arena, SCREEN_IOS, true), " tap_point ");
}

TEST(a_device_step_is_on_the_platforms_that_have_it_and_is_never_offered)
{
    assert_non_null(tool_find_on("set_orientation", SCREEN_IOS));
    assert_null(tool_find_on("set_orientation", SCREEN_WEB));
    const char *const steps[] = {"restart_app", "clear_app", "set_permission", "set_location",
                                 "set_orientation"};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        assert_non_null(tool_find_on(steps[i], SCREEN_ANDROID));
        assert_lacks(names(arena, SCREEN_ANDROID, true), steps[i]);
    }
}

TEST(a_location_must_be_on_the_globe)
{
    const Tool *tool = tool_find("set_location");
    const Parameter *latitude = tool_parameter(tool, "latitude");
    assert_true(tool_check_argument(tool, latitude, json_doc_adopt(arena, json_real(-89.5)), NULL));
    assert_true(tool_check_argument(tool, latitude, json_doc_adopt(arena, json_integer(90)), NULL));
    assert_false(
        tool_check_argument(tool, latitude, json_doc_adopt(arena, json_real(-90.5)), NULL));
    assert_false(
        tool_check_argument(tool, latitude, json_doc_adopt(arena, json_string("1")), NULL));
}

TEST(the_rows_of_one_tool_agree_and_take_no_more_elements_than_a_call_holds)
{
    for (const Tool *tool = tool_catalog; tool->name; tool++) {
        assert_int_equal(tool->traits, tool_find(tool->name)->traits);
        assert_null(tool_parameter_of_type(tool, PARAMETER_ELEMENT, TOOL_MAX_ELEMENTS));
    }
    assert_false(tool_has("no_such_tool", TOOL_READ_ONLY));
    assert_true(tool_has("remember", TOOL_NEEDS_NO_DEVICE));
}

TEST(the_calls_that_the_host_builds_fit_their_rows)
{
    const ToolRequest requests[] = {
        tool_request_finish(arena, (ToolFinish){true, "Done", "42"}),
        tool_request_open(arena, "https://example.com"),
        tool_request_open(arena, "com.example.app"),
        tool_request_scroll(arena, "left", &(ScreenElement){.id = 3}),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(requests); i++) {
        const Tool *tool = tool_find(requests[i].name);
        assert_non_null(tool);
        for (const Parameter *parameter = tool->parameters; parameter->name; parameter++) {
            const json_t *value = json_object_get(requests[i].arguments, parameter->name);
            assert_ok(tool_check_argument(tool, parameter, value, error));
        }
    }
    ToolFinish finish;
    assert_true(tool_read_finish(&finish, requests[0].name, requests[0].arguments));
    assert_text(finish.answer, "42");
    assert_false(tool_read_finish(&finish, requests[1].name, requests[1].arguments));
}

TEST(a_scope_covers_its_apps_sites_and_schemes_and_nothing_that_only_looks_like_them)
{
    Scope scope = "com.example.app, Example.com,127.0.0.1:8080,myapp:";
    assert_ok(scope_check(scope, error));
    const char *inside[] = {
        "com.example.app",        "https://example.com", "HTTP://shop.EXAMPLE.com:81/a b?[",
        "http://127.0.0.1:8080/", "myapp://settings",    "myapp:x"};
    const char *outside[] = {"com.example.app2",
                             "com.example",
                             "https://notexample.com",
                             "https://example.com.evil.test",
                             "https://example.com@evil.test",
                             "https://evil.test\\@example.com",
                             "https://evil.test/example.com",
                             "https://evil.test#.example.com",
                             "http://127.0.0.1:8081",
                             "other://example.com",
                             "https:example.com",
                             "about:blank",
                             "",
                             NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(inside); i++)
        assert_text(scope_allows(scope, inside[i]) ? inside[i] : "refused", inside[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(outside); i++)
        assert_text(scope_allows(scope, outside[i]) ? "allowed" : outside[i], outside[i]);
    assert_true(scope_allows(NULL, NULL));
    assert_fault(scope_check("https://example.com/", error), FAULT_INVALID_ARGUMENT, "no paths");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_tool_but_finish_requires_a_purpose_and_an_expected_outcome),
        cmocka_unit_test(a_device_step_is_on_the_platforms_that_have_it_and_is_never_offered),
        cmocka_unit_test(a_location_must_be_on_the_globe),
        cmocka_unit_test(the_rows_of_one_tool_agree_and_take_no_more_elements_than_a_call_holds),
        cmocka_unit_test(the_calls_that_the_host_builds_fit_their_rows),
        cmocka_unit_test(a_platform_is_offered_only_what_it_can_do),
        cmocka_unit_test(
            a_scope_covers_its_apps_sites_and_schemes_and_nothing_that_only_looks_like_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
