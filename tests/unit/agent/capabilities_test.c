#include "check/check.h"
#include "driver/capabilities.h"

static json_t *read_file(Arena *arena, const char *json, GError **error)
{
    const char *content = g_strdelimit(arena_strdup(arena, json), "'", '"');
    return capabilities_read(arena, check_file(arena, "phone.json", content), error);
}

TEST(every_usual_shape_of_file_gives_the_same_capabilities)
{
    const char *shapes[] = {
        "{'platformName': 'iOS', 'appium:udid': 'u'}",
        "\uFEFF{'platformName': 'iOS',\r\n 'udid': 'u'}",
        "{'alwaysMatch': {'platformName': 'iOS', 'udid': 'u'}}",
        "{'capabilities': {'alwaysMatch': {'platformName': 'iOS'}, 'firstMatch': [{'udid': 'u'}]}}",
        "{'desiredCapabilities': {'platformName': 'iOS', 'udid': 'u'}}",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
        assert_json(read_file(arena, shapes[i], error),
                    "{'platformName': 'iOS', 'appium:udid': 'u'}");
}

TEST(a_bad_file_is_named_with_its_line_or_its_fault)
{
    const char *cases[][2] = {
        {"{\n'platformName': 'iOS',\n}", "phone.json: line 3"},
        {"{'platformName': 'a',\n'platformName': 'b'}", "phone.json: line 2"},
        {"{'platformName': 'é',\r\n}", "remove the comma after the last item"},
        {"{'platformName': 'a', 'list': [1, ]}", "remove the comma after the last item"},
        {"{'platformName': 'é' // the old one\n}", "remove the comment"},
        {"# Pixel\n{'platformName': 'a'}", "remove the comment"},
        {"{'desk_phone': {'platformName': 'iOS'}}", "are under the name \"desk_phone\""},
        {"", "phone.json: line 1"},
        {"[]", "phone.json: the capabilities must be a JSON object"},
        {"{'udid': 'u'}", "platformName is missing"},
        {"{'platformName': 'a', 'udid': 'u', 'appium:udid': 'v'}", "appium:udid is given twice"},
        {"{'platformName': 'a', 'newCommandTimeout': 'n/a'}", "must be a number of seconds"},
        {"{'firstMatch': [{}, {}]}", "at most one device"},
        {"{'platformName': 'iOS', 'automationName': 'xcuitest', 'browserName': 'Safari'}",
         "drive Safari as an app"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_fault(read_file(arena, cases[i][0], error), FAULT_INVALID_ARGUMENT, cases[i][1]);
}

TEST(a_timeout_in_quotes_is_read_as_its_number)
{
    assert_json(read_file(arena, "{'platformName': 'a', 'newCommandTimeout': '600'}", error),
                "{'platformName': 'a', 'appium:newCommandTimeout': 600}");
}

TEST(an_error_does_not_quote_the_file)
{
    g_autoptr(GError) fault = NULL;
    assert_null(read_file(arena, "{'accessKey' 'canary'}", &fault));
    assert_lacks(fault->message, "canary");
}

static const json_t *requested(Arena *arena, const char *capabilities)
{
    const json_t *request = capabilities_request(arena, check_json(arena, capabilities), 300);
    return json_object_get(json_object_get(request, "capabilities"), "alwaysMatch");
}

TEST(the_session_is_asked_to_outlast_the_models_thinking)
{
    assert_json(requested(arena, "{'appium:newCommandTimeout': 2}"),
                "{'appium:newCommandTimeout': 300}");
    assert_json(requested(arena, "{'appium:newCommandTimeout': 0}"),
                "{'appium:newCommandTimeout': 0}");
    assert_json(requested(arena, "{'appium:options': {'newCommandTimeout': 2}}"),
                "{'appium:options': {'newCommandTimeout': 300}}");
    assert_json(requested(arena, "{'appium:options': {'appium:newCommandTimeout': 2}}"),
                "{'appium:options': {'appium:newCommandTimeout': 300}}");
    assert_json(requested(arena, "{'browserName': 'chrome'}"),
                "{'browserName': 'chrome', 'appium:newCommandTimeout': 300,"
                " 'unhandledPromptBehavior': 'ignore'}");
}

TEST(a_capability_in_the_options_overrules_the_one_at_the_top)
{
    const char *shapes[] = {
        "{'appium:udid': 'u', 'appium:options': {}}",
        "{'appium:udid': 'top', 'appium:options': {'udid': 'u'}}",
        "{'appium:options': {'appium:udid': 'u'}}",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
        assert_text(capabilities_text(check_json(arena, shapes[i]), "udid"), "u");
}

TEST(a_browser_that_only_its_driver_names_leaves_dialogs_open)
{
    const json_t *wanted = requested(arena, "{'appium:options': {'automationName': 'Gecko'}}");
    assert_text(json_doc_text(wanted, "unhandledPromptBehavior"), "ignore");
}

TEST(the_users_own_setting_wins_wherever_it_is_written)
{
    const char *const own[] = {
        "'appium:settings[waitForIdleTimeout]': 0",
        "'appium:settings': {'waitForIdleTimeout': 0}",
        "'appium:options': {'settings': {'waitForIdleTimeout': 0}}",
        "'appium:options': {'settings[waitForIdleTimeout]': 0}",
        "'appium:waitForIdleTimeout': 0",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++) {
        const json_t *wanted =
            requested(arena, arena_printf(arena, "{'platformName': 'iOS', %s}", own[i]));
        assert_json(json_object_get(wanted, "appium:settings[waitForIdleTimeout]"), "0");
        assert_json(json_object_get(wanted, "appium:settings[snapshotMaxDepth]"), "62");
    }
}

TEST(another_driver_gets_no_settings)
{
    const json_t *wanted =
        requested(arena, "{'platformName': 'Android', 'appium:automationName': 'Espresso'}");
    assert_lacks(json_doc_dump(arena, wanted), "settings");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_usual_shape_of_file_gives_the_same_capabilities),
        cmocka_unit_test(a_bad_file_is_named_with_its_line_or_its_fault),
        cmocka_unit_test(a_timeout_in_quotes_is_read_as_its_number),
        cmocka_unit_test(an_error_does_not_quote_the_file),
        cmocka_unit_test(the_session_is_asked_to_outlast_the_models_thinking),
        cmocka_unit_test(a_capability_in_the_options_overrules_the_one_at_the_top),
        cmocka_unit_test(a_browser_that_only_its_driver_names_leaves_dialogs_open),
        cmocka_unit_test(the_users_own_setting_wins_wherever_it_is_written),
        cmocka_unit_test(another_driver_gets_no_settings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
