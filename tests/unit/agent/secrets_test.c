#include "check/check.h"
#include "secrets/secrets.h"

#define ENVIRONMENT(...) ((char **)(const char *[]){__VA_ARGS__, NULL})

TEST(only_the_secrets_that_the_goal_mentions_expand_but_all_are_masked)
{
    const char *goal = "sign in with {{secret:PIN}}";
    const ScreenSecret *secrets = secrets_load(
        arena, ENVIRONMENT("WHYTAP_SECRET_PIN=1234", "WHYTAP_SECRET_PIN2=other"), error);
    assert_ok(secrets);
    assert_text(
        secrets_expand(arena, secrets, goal, "{{secret:PIN}}-{{secret:PIN2}}-{{secret:NONE}}"),
        "1234-{{secret:PIN2}}-{{secret:NONE}}");
    assert_text(secret_mask(arena, secrets, "1234 other"), "{{secret:PIN}} {{secret:PIN2}}");
}

TEST(a_secret_in_a_file_keeps_its_spaces_and_loses_its_line_break)
{
    const char *variable =
        arena_printf(arena, "WHYTAP_SECRET_A_FILE=%s", check_file(arena, "a", " p w \r\n"));
    const ScreenSecret *secrets = secrets_load(arena, ENVIRONMENT(variable), error);
    assert_ok(secrets);
    assert_text(secrets[0].text, " p w ");
    assert_fault(secrets_load(arena, ENVIRONMENT(variable, "WHYTAP_SECRET_A=x"), error),
                 FAULT_INVALID_ARGUMENT, "both set");
}

TEST(a_secret_that_is_mentioned_but_unset_is_named)
{
    assert_fault(secrets_check(secrets_load(arena, ENVIRONMENT("WHYTAP_SECRET_PIN="), error),
                               "the goal", "use {{secret:PIN}}", error),
                 FAULT_INVALID_ARGUMENT, "WHYTAP_SECRET_PIN is not set");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_secrets_that_the_goal_mentions_expand_but_all_are_masked),
        cmocka_unit_test(a_secret_in_a_file_keeps_its_spaces_and_loses_its_line_break),
        cmocka_unit_test(a_secret_that_is_mentioned_but_unset_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
