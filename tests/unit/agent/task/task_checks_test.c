/* --check and --until. */
#include "task_fixture.h"

TEST(a_check_that_holds_at_the_end_verifies_the_task)
{
    TaskFixture *task = task_fixture_new(arena);
    task->spec.checks = task_fixture_checks(task, "shows: Order sent");
    SCRIPT(task, TAP(2), TAP(2), FINISH);
    assert_ok(task_fixture_run(task, error));
    assert_text(task_fixture_status(task), "succeeded");
    assert_true(task->world->ending->verified);
}

TEST(a_claim_of_success_fails_and_teaches_nothing_if_a_check_does_not_hold)
{
    for (int is_until = 0; is_until < 2; is_until++) {
        TaskFixture *task = task_fixture_new(arena);
        const CheckList **checks = is_until ? &task->spec.until : &task->spec.checks;
        *checks = task_fixture_checks(task, "shows: Order sent");
        SCRIPT(task, TAP(2), FINISH);
        assert_ok(task_fixture_run(task, error));
        assert_text(task_fixture_status(task), "failed");
        assert_contains(task->world->ending->summary, "does not show \"Order sent\"");
        assert_false(task->world->ending->verified);
        assert_int_equal(task->saved_skills->len, 0);
    }
}

TEST(until_ends_the_task_as_soon_as_it_holds_and_teaches_nothing)
{
    TaskFixture *task = task_fixture_new(arena);
    task->spec.until = task_fixture_checks(task, "shows: Review");
    task->spec.limits.steps = 1;
    SCRIPT(task, TAP(2), TAP(2), FINISH);
    assert_ok(task_fixture_run(task, error));
    assert_text(task_fixture_steps(task), "model tap");
    assert_int_equal(task->saved_skills->len, 0);
    assert_text(task_fixture_status(task), "succeeded");
    assert_true(task->world->ending->verified);
}

TEST(a_task_that_until_has_ended_must_still_pass_its_checks)
{
    TaskFixture *task = task_fixture_new(arena);
    task->spec.until = task_fixture_checks(task, "shows: Review");
    task->spec.checks = task_fixture_checks(task, "shows: Order sent");
    SCRIPT(task, TAP(2), TAP(2), FINISH);
    assert_ok(task_fixture_run(task, error));
    assert_text(task_fixture_status(task), "failed");
}

TEST(no_check_holds_on_a_screen_that_is_out_of_scope)
{
    TaskFixture *task = task_fixture_new(arena);
    task->spec.scope = "com.example.other";
    task->spec.until = task_fixture_checks(task, "shows: Cart");
    SCRIPT(task, FINISH);
    assert_ok(task_fixture_run(task, error));
    assert_text(task_fixture_status(task), "failed");
    assert_contains(task->world->ending->summary, RUN_OUT_OF_SCOPE);
}

static void show_the_result_late(MemoryDriver *phone)
{
    const TaskFixture *task = phone->context;
    const WorldEvent *last = world_last_event(task->world);
    if (last && last->result && phone->read_count >= 8)
        phone->source = memory_screen(phone->arena, "Payment received", NULL);
}

TEST(a_check_waits_for_its_own_timeout)
{
    for (int is_patient = 0; is_patient < 2; is_patient++) {
        TaskFixture *task = task_fixture_new(arena);
        task->phone->context = task;
        task->phone->on_read = show_the_result_late;
        task->spec.checks = task_fixture_checks(
            task, arena_printf(arena, "{shows: Payment received, timeout: %d}", 60 * is_patient));
        SCRIPT(task, FINISH);
        assert_ok(task_fixture_run(task, error));
        assert_text(task_fixture_status(task), is_patient ? "succeeded" : "failed");
    }
}

TEST(a_check_that_held_must_still_hold_when_a_later_one_does)
{
    TaskFixture *task = task_fixture_new(arena);
    task->phone->context = task;
    task->phone->on_read = show_the_result_late;
    CheckList *checks = (CheckList *)task_fixture_checks(task, "shows: Cart");
    assert_ok(check_list_parse(checks, arena, "{shows: Payment received, timeout: 1}", error));
    task->spec.checks = checks;
    SCRIPT(task, FINISH);
    assert_ok(task_fixture_run(task, error));
    assert_text(task_fixture_status(task), "failed");
}

static void fail_the_payment(void *context, const World *world G_GNUC_UNUSED, const Event *event)
{
    MemoryDriver *phone = context;
    if (event->event_case == PB__REPORT_REQUEST__EVENT_DECISION)
        phone->source = memory_screen(phone->arena, "Payment failed", NULL);
}

TEST(checks_see_what_appeared_while_the_model_thought)
{
    TaskFixture *task = task_fixture_new(arena);
    task->context.resources.recorder.on_event = fail_the_payment;
    task->context.resources.recorder.context = task->phone;
    task->spec.checks = task_fixture_checks(task, "hides: Payment failed");
    SCRIPT(task, FINISH);
    assert_ok(task_fixture_run(task, error));
    assert_text(task_fixture_status(task), "failed");
}

TEST(a_check_that_could_never_see_its_secret_is_refused)
{
    TaskFixture *task = task_fixture_new(arena);
    task->context.resources.device_settings.secrets =
        (const ScreenSecret[]){{"hunter22", "{{secret:PIN}}"}, {0}};
    task->spec.checks = task_fixture_checks(task, "hides: PIN hunter22");
    assert_fault(runner_check(&task->context, &task->spec, error), FAULT_INVALID_ARGUMENT,
                 "the value of a secret");
    task->spec.checks = task_fixture_checks(task, "hides: '{{secret:PNI}}'");
    assert_fault(runner_check(&task->context, &task->spec, error), FAULT_INVALID_ARGUMENT,
                 "WHYTAP_SECRET_PNI is not set");
    task->spec.checks = task_fixture_checks(task, "hides: '{{secret:PIN}}'");
    assert_ok(runner_check(&task->context, &task->spec, error));
    assert_fault(check_list_parse(arena_list(arena), arena, "hides: '{{Item}}'", error),
                 FAULT_INVALID_ARGUMENT, "{{Item}} is not among");
}

TEST(only_the_variables_that_a_check_uses_are_journalled)
{
    CheckList *checks = arena_list(arena);
    const json_t *values = check_json(arena, "{'item': 'tea', 'count': '2', 'password': 'x'}");
    const YamlNode *node = yaml_parse(arena, "{value: '{{count}}', target: '{{item}}'}", error);
    assert_ok(check_list_read(checks, arena, node, values, error));
    const Pb__TaskSpec *stored = task_spec_encode(arena, &(TaskSpec){.checks = checks});
    assert_text(stored->checks[0]->values_json, "{\"count\":\"2\",\"item\":\"tea\"}");
}

static bool holds(Arena *arena, const char *check, const Screen *screen)
{
    CheckList *checks = arena_list(arena);
    assert_true(check_list_parse(checks, arena, check, NULL));
    return !check_list_find_mismatch(arena, checks, screen);
}

TEST(the_numbers_in_a_pages_name_count)
{
    const Screen step = {.page = "Step 2 of 3"}, inbox = {.page = "Inbox (3)"};
    assert_true(holds(arena, "page: step 2 of 3", &step));
    assert_false(holds(arena, "page: Step 3 of 3", &step));
    assert_false(holds(arena, "page: Step 3 of 2", &step));
    assert_true(holds(arena, "page: Inbox", &inbox));
    assert_true(holds(arena, "page: Inbox (3)", &inbox));
    assert_false(holds(arena, "page: Inbox (2)", &inbox));
}

static const Screen *screen_with(Arena *arena, const char *nodes)
{
    const char *source = memory_screen_of(arena, nodes);
    const Screen *screen = screen_parse(arena, source, strlen(source), NULL, NULL);
    assert_non_null(screen);
    return screen;
}

TEST(checks_read_the_whole_screen_and_not_the_models_list)
{
    GString *nodes = arena_string(arena);
    const char *filler = arena_adopt(arena, g_strnfill(400, 'w'), g_free);
    g_string_printf(nodes, "<node text='%s. We couldn’t pay.' bounds='[0,0][1000,5]'/>", filler);
    for (int i = 1; i <= 300; i++)
        g_string_append_printf(nodes, "<node text='Row %d' bounds='[0,%d][1000,%d]'/>", i, i * 6,
                               i * 6 + 5);
    g_string_append(nodes, "<android.widget.Toast text='Wrong PIN'/>");
    const Screen *screen = screen_with(arena, nodes->str);
    assert_true(screen->omitted > 0);
    const char *const texts[] = {"We couldn't pay", "Row 300", "Wrong PIN"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        assert_true(holds(arena, arena_printf(arena, "shows: %s", texts[i]), screen));
        assert_false(holds(arena, arena_printf(arena, "hides: %s", texts[i]), screen));
    }
    assert_true(holds(arena, "hides: Row 301", screen));
}

TEST(an_empty_screen_does_not_show_that_a_text_is_gone)
{
    assert_false(holds(arena, "hides: Unpaid", &(Screen){.page = "Invoices"}));
}

TEST(a_screen_that_is_still_loading_does_not_show_that_a_text_is_gone)
{
    TaskFixture *task = task_fixture_new(arena);
    task->phone->source = memory_screen_of(
        arena, "<android.widget.ProgressBar enabled='true' bounds='[400,900][600,1100]'/>");
    task->spec.until = task_fixture_checks(task, "hides: Unpaid");
    SCRIPT(task, "finish {'success': false, 'summary': 'It never loaded'}");
    assert_ok(task_fixture_run(task, error));
    assert_text(task_fixture_status(task), "failed");
}

TEST(a_check_that_yaml_would_misread_is_refused)
{
    CheckList *checks = arena_list(arena);
    const char *const texts[] = {"Buy milk", "shows: Total: 40", "shows: Order #99 placed",
                                 "shows: Größe # 9", ""};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_fault(check_list_parse(checks, arena, texts[i], error), FAULT_INVALID_ARGUMENT,
                     "double quotes");
    assert_fault(check_list_parse(checks, arena, "show: milk", error), FAULT_INVALID_ARGUMENT,
                 "shows");
    assert_ok(check_list_parse(checks, arena, "shows: \"Order #99: placed\"", error));
    assert_text(((Check *)checks->pdata[0])->sign->text, "Order #99: placed");
}

TEST(a_file_may_have_a_comment_after_a_check_but_no_number_sign_in_its_unquoted_text)
{
    CheckList *checks = arena_list(arena);
    const json_t *values = check_json(arena, "{}");
    const YamlNode *list = yaml_parse(
        arena, "- shows: Größe 🙂  # of the shirt\r\n- shows: Order #99 placed\r\n", error);
    assert_fault(check_list_read(checks, arena, list, values, error), FAULT_INVALID_ARGUMENT,
                 "line 2: YAML ends this text at the #");
    assert_int_equal(checks->len, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_check_that_holds_at_the_end_verifies_the_task),
        cmocka_unit_test(a_claim_of_success_fails_and_teaches_nothing_if_a_check_does_not_hold),
        cmocka_unit_test(until_ends_the_task_as_soon_as_it_holds_and_teaches_nothing),
        cmocka_unit_test(a_task_that_until_has_ended_must_still_pass_its_checks),
        cmocka_unit_test(no_check_holds_on_a_screen_that_is_out_of_scope),
        cmocka_unit_test(a_check_waits_for_its_own_timeout),
        cmocka_unit_test(a_check_that_held_must_still_hold_when_a_later_one_does),
        cmocka_unit_test(checks_see_what_appeared_while_the_model_thought),
        cmocka_unit_test(a_check_that_could_never_see_its_secret_is_refused),
        cmocka_unit_test(only_the_variables_that_a_check_uses_are_journalled),
        cmocka_unit_test(the_numbers_in_a_pages_name_count),
        cmocka_unit_test(checks_read_the_whole_screen_and_not_the_models_list),
        cmocka_unit_test(an_empty_screen_does_not_show_that_a_text_is_gone),
        cmocka_unit_test(a_screen_that_is_still_loading_does_not_show_that_a_text_is_gone),
        cmocka_unit_test(a_check_that_yaml_would_misread_is_refused),
        cmocka_unit_test(
            a_file_may_have_a_comment_after_a_check_but_no_number_sign_in_its_unquoted_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
