/* What is refused before a flow runs, and the bundles that carry one. */
#include "base/file.h"
#include "flow_fixture.h"
#include "suite/folder.h"

static void assert_refused(Arena *arena, const char *text, const char *words)
{
    g_autoptr(GError) cause = NULL;
    GError **error = &cause;
    FlowFixture *flow = flow_fixture_new(arena, text);
    flow_fixture_put(flow, "parts/a.yaml", "steps:\n- tap: A\n- run: b.yaml");
    flow_fixture_put(flow, "parts/b.yaml", "- run: ../parts/./a.yaml");
    flow_fixture_put(flow, "hello.yaml", "variables: {name: }\nsteps:\n- tap: '{{name}}'");
    assert_fault(flow_fixture_read(flow, error), FAULT_INVALID_ARGUMENT, words);
}

TEST(a_mistake_is_refused_with_its_file_its_line_and_a_suggestion)
{
    const char *const mistakes[][2] = {
        {"- tpa: Save", "suite.yaml, line 3: unknown step \"tpa\"; did you mean `tap`?"},
        {"- chek: {shows: A}", "did you mean `check`?"},
        {"- tapOn: Save", "did you mean `tap: TARGET`?"},
        {"- shows: Saved", "did you mean `check: {shows: TEXT}`?"},
        {"- finish: true", "unknown step \"finish\""},
        {"- tap: {lable: Save}", "line 3: unknown key \"lable\" (did you mean \"label\"?)"},
        {"- tap: Save\n  timeout: 3", "line 4: \"timeout\" stands beside tap"},
        {"- tap", "tap lacks its target"},
        {"- type_text: Milk", "type_text lacks its text"},
        {"- press_key: shift", "line 3: "},
        {"- set_location: {latitude: 91, longitude: 0}", "latitude"},
        {"- tap: Order #99", "put the whole text in quotes"},
        {"- do: Open order #99", "put the whole text in quotes"},
        {"- tap: '{{custmer}}'",
         "{{custmer}} is not among the variables; did you mean {{customer}}?"},
        {"- tap: '{{today+x}}'", "is not among the variables"},
        {"- check: {hides: '{{customer}'}", "line 3: write {{customer}}, with two braces"},
        {"- check: {absent: '${customer}'}", "write {{customer}}"},
        {"- type_text: {target: A, text: '{secret:PIN}}'}", "write {{secret:PIN}}"},
        {"- check: []", "check needs a check"},
        {"- check: {matches: '('}", "line 3: "},
        {"- read: Invoice was added", "this pattern sets no variable"},
        {"- read: 'No. {{a}}{{b}}'", "nothing shows where {{a}} ends"},
        {"- read: '{{a}}'", "any text matches {{a}}"},
        {"- {if: {shows: A}, then: [read: 'No. {{n}}']}\n- tap: '{{n}}'",
         "line 4: {{n}} is not among the variables"},
        {"- if: {shows: A}", "`if` needs `then`"},
        {"- {if: {platform: palm}, then: [tap: A]}", "platform must be android, ios or web"},
        {"- {repeat: 1001, steps: [tap: A]}", "1000"},
        {"- {repeat: 1000, steps: [{repeat: 1000, steps: [tap: A]}]}", "at most 10000 steps"},
        {"- run: missing.yaml", "line 3: cannot read missing.yaml"},
        {"- run: parts/a.yaml",
         "suite.yaml, line 3: parts/a.yaml, line 3: parts/b.yaml, line 1: parts/a.yaml includes "
         "itself"},
        {"- run: hello.yaml", "hello.yaml, line 1: name has no value"},
        {"- run: {file: hello.yaml, set: {name: A, nme: B}}", "hello.yaml has no variable nme"},
        {"interruptions: [{when: {absent: A}, steps: [tap: B]}]", "`when` looks at one screen"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        const char *first = *mistakes[i][0] == '-' ? "" : " [tap: A]";
        assert_refused(
            arena,
            arena_printf(arena, "variables: {customer: Acme}\nsteps:%s\n%s", first, mistakes[i][0]),
            mistakes[i][1]);
    }
}

TEST(a_text_from_a_screen_cannot_choose_a_file_an_app_or_a_site)
{
    const char *const steps[][2] = {
        {"run: '{{x}}'", "without variables"},
        {"upload_file: {target: A, file: '{{x}}'}", "file cannot use a text that was read"},
        {"open_app: '{{x}}'", "app cannot use a text that was read"},
        {"press_key: '{{x}}'", "key cannot use a text that was read"},
        {"open_url: '{{x}}'", "can only follow a URL's host"},
        {"open_url: 'https://example.com{{x}}/'", "can only follow a URL's host"},
        {"{repeat: '{{x}}', steps: [tap: A]}", "line 3: repeat"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
        assert_refused(arena,
                       arena_printf(arena, "steps:\n- read: 'Code {{x}}'\n- %s", steps[i][0]),
                       steps[i][1]);
}

TEST(includes_have_a_limit_on_their_depth_and_on_what_they_multiply_to)
{
    const struct {
        int files, runs;
        const char *words;
    } chains[] = {{9, 1, "nested at most 8 deep"}, {8, 10, "at most 2000 steps"}};
    for (size_t i = 0; i < G_N_ELEMENTS(chains); i++) {
        FlowFixture *flow = flow_fixture_new(arena, "steps: [run: 1.yaml]");
        for (int file = 1; file <= chains[i].files; file++) {
            GString *text = g_string_append(arena_string(arena), "- tap: A\n");
            for (int run = 0; file < chains[i].files && run < chains[i].runs; run++)
                g_string_append_printf(text, "- run: %d.yaml\n", file + 1);
            flow_fixture_put(flow, arena_printf(arena, "%d.yaml", file), text->str);
        }
        assert_fault(flow_fixture_read(flow, error), FAULT_INVALID_ARGUMENT, chains[i].words);
    }
}

TEST(what_the_device_lacks_is_refused_before_the_run)
{
    const char *const steps[][2] = {
        {"select_option: {target: A, option: B}", "line 3: there is no select_option on android"},
        {"press_key: escape", "line 3: "},
        {"type_text: {target: A, text: '{{secret:PIN}}'}", "line 3: this step mentions the secret"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        FlowFixture *flow =
            flow_fixture_new(arena, arena_printf(arena, "steps:\n- tap: A\n- %s", steps[i][0]));
        assert_fault(flow_fixture_check(flow, error), FAULT_INVALID_ARGUMENT, steps[i][1]);
        flow_fixture_put(
            flow, "suite.yaml",
            arena_printf(arena, "steps: [{if: {platform: web}, then: [%s]}]", steps[i][0]));
        assert_ok(flow_fixture_check(flow, error));
    }
    FlowFixture *flow = flow_fixture_new(arena, "steps: [upload_file: {target: A, file: scan}]");
    assert_fault(flow_fixture_check(flow, error), FAULT_INVALID_ARGUMENT,
                 "line 1: no file has the name \"scan\"");
    flow_fixture_put(flow, "suite.yaml", "steps: [set_orientation: landscape]");
    assert_ok(flow_fixture_check(flow, error));
    flow->task->context.resources.device_settings.capabilities =
        check_json(arena, "{'platformName': 'linux', 'browserName': 'chrome'}");
    assert_fault(flow_fixture_check(flow, error), FAULT_INVALID_ARGUMENT,
                 "there is no set_orientation on web");
}

TEST(a_bundle_has_all_that_its_case_needs_and_reaches_no_other_file)
{
    const char *folder = check_folder(arena);
    const char *const files[][2] = {
        {"tests/suite.yaml", "files: {scan: ../scan.pdf}\nsteps: [run: ../parts/open.yaml]"},
        {"parts/open.yaml", "\uFEFF- do: Open the mail"},
        {"tests/suite.skills/_parts-open-yaml--open-the-mail.ios.yaml",
         "{goal: Open the mail, steps: [{tool: tap, target: Mail}]}"},
        {"scan.pdf", "%PDF\xff"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        assert_ok(
            file_write(arena_printf(arena, "%s/%s", folder, files[i][0]), files[i][1], -1, error));
    const json_t *none = check_json(arena, "{}");
    const Suite *sent =
        folder_read_suite(arena, arena_printf(arena, "%s/%s", folder, files[0][0]), none, error);
    assert_ok(sent);
    const GPtrArray *bundle = bundle_pack(arena, sent->cases->pdata[0], error);
    assert_ok(bundle);
    assert_int_equal(bundle->len, G_N_ELEMENTS(files));

    const Suite *received =
        suite_read(arena, bundle_open(arena, bundle), "suite.yaml", none, error);
    assert_ok(received);
    const char *path = NULL;
    {
        g_autoptr(Arena) task_arena = arena_new();
        const UploadFile *uploads = NULL;
        assert_ok(suite_add_uploads(&uploads, task_arena, received, error));
        path = arena_strdup(arena, uploads[0].path);
        assert_true(g_str_has_suffix(path, "/scan.pdf") && !g_str_has_prefix(path, folder));
        assert_text(file_read(arena, path, 1, NULL)->str, files[3][1]);
    }
    assert_false(g_file_test(path, G_FILE_TEST_EXISTS));

    FlowFixture *flow =
        flow_fixture_new(arena, arena_printf(arena, "steps: [run: %s/%s]", folder, files[1][0]));
    assert_fault(flow_fixture_read(flow, error), FAULT_INVALID_ARGUMENT, "was not sent");
}

TEST(a_plain_goals_check_cannot_hold_because_of_a_missing_brace)
{
    const char *const checks[] = {"hides: '{{name}'", "absent: '${name}'",
                                  "{count: 0, target: '{name}}'}"};
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++) {
        const char *text = arena_printf(
            arena, "variables: {name: Milk}\ncases: [{goal: Delete it, checks: [%s]}]", checks[i]);
        assert_refused(arena, text, "line 2: write {{name}}");
    }
    FlowFixture *flow = flow_fixture_new(
        arena, "variables: {name: Milk}\ncases: [{goal: Open it, checks: [shows: 'Hi {name}']}]");
    assert_ok(flow_fixture_read(flow, error));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mistake_is_refused_with_its_file_its_line_and_a_suggestion),
        cmocka_unit_test(a_text_from_a_screen_cannot_choose_a_file_an_app_or_a_site),
        cmocka_unit_test(includes_have_a_limit_on_their_depth_and_on_what_they_multiply_to),
        cmocka_unit_test(what_the_device_lacks_is_refused_before_the_run),
        cmocka_unit_test(a_bundle_has_all_that_its_case_needs_and_reaches_no_other_file),
        cmocka_unit_test(a_plain_goals_check_cannot_hold_because_of_a_missing_brace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
