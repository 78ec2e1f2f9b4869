#include "base/file.h"
#include "base/retry.h"
#include "base/text.h"
#include "check/check.h"

#define BYTES(literal) literal, sizeof(literal) - 1

TEST(nul_and_invalid_bytes_become_the_replacement_and_the_rest_is_kept)
{
    assert_text(text_mend(arena, BYTES("a\0b\xFF"
                                       "c é")),
                "a\uFFFDb\uFFFDc é");
    assert_text(text_mend(arena, NULL, 0), "");
}

TEST(shortening_cuts_between_characters_and_keeps_the_limit)
{
    assert_text(text_shorten(arena, "abc", 3, "."), "abc");
    assert_text(text_shorten(arena, "abcd", 3, "."), "ab.");
    assert_text(text_shorten(arena, "a🙂🙂", 8, "."), "a🙂.");
    assert_text(text_shorten(arena, "🙂🙂", 4, "."), ".");
}

TEST(printable_text_cannot_steer_a_terminal)
{
    assert_text(text_printable(arena, "a\x1b[2J\r\nb\xC2\x9B\u2028שלום"),
                "a\\u001b[2J\\u000d\\nb\\u009b\\u2028שלום");
}

TEST(json_escapes_for_nul_and_lone_surrogates_are_mended)
{
    const json_t *value = json_doc_parse(
        arena, BYTES("[\"a\\u0000b\\ud83dc\\ude00\", \"\\ud83d\\ude00\", \"\\\\u0000\"]"), error);
    assert_ok(value);
    assert_text(json_string_value(json_array_get(value, 0)), "a\uFFFDb\uFFFDc\uFFFD");
    assert_text(json_string_value(json_array_get(value, 1)), "😀");
    assert_text(json_string_value(json_array_get(value, 2)), "\\u0000");
}

TEST(an_unsound_byte_is_seen_wherever_it_lies_in_a_long_text)
{
    char text[200];
    for (size_t place = 0; place + 1 < sizeof text; place++) {
        memset(text, 'a', sizeof text);
        memcpy(text + place, (char[]){'\xC3', '\xA9'}, 2);
        assert_true(text_is_sound(text, sizeof text));
        text[place + 1] = 'a';
        assert_false(text_is_sound(text, sizeof text));
        text[place] = '\0';
        assert_false(text_is_sound(text, sizeof text));
    }
}

TEST(a_reason_code_stays_with_its_error_through_prefixes_and_copies)
{
    g_autoptr(GError) cause = NULL;
    g_set_error(&cause, fault_quark(), FAULT_NOT_FOUND, "gone");
    assert_null(fault_reason(cause));
    fault_set_reason(&cause, "DELETED");
    g_prefix_error(&cause, "context: ");
    g_autoptr(GError) copy = g_error_copy(cause);
    assert_true(fault_has_reason(copy, "DELETED"));
    assert_false(fault_has_reason(copy, "OTHER"));
    assert_false(fault_has_reason(NULL, "DELETED"));
}

TEST(bad_json_names_its_line)
{
    assert_fault(json_doc_parse(arena, BYTES("{\n\"a\":\n}"), error), FAULT_INVALID_ARGUMENT,
                 "line 3");
    assert_fault(json_doc_parse(arena, BYTES("\"\\"), error), FAULT_INVALID_ARGUMENT, "line 1");
}

TEST(a_text_file_may_have_a_byte_order_mark_or_be_utf16)
{
    const char *path = check_file(arena, "file", "\uFEFFé");
    assert_text(file_read_text(arena, path, 1, error), "é");
    assert_ok(g_file_set_contents(path,
                                  BYTES("\xFF\xFE"
                                        "a\0\xE9\0"),
                                  error));
    assert_text(file_read_text(arena, path, 1, error), "aé");
}

TEST(a_file_in_another_encoding_is_refused_with_its_line)
{
    assert_fault(file_read_text(arena, check_file(arena, "latin", "a\ncaf\xE9"), 1, error),
                 FAULT_INVALID_ARGUMENT, "latin: line 2");
}

TEST(a_file_that_is_missing_endless_or_a_folder_is_refused)
{
    assert_fault(file_read(arena, "/dev/zero", 1, error), FAULT_INVALID_ARGUMENT,
                 "larger than 1 MiB");
    assert_fault(file_read(arena, check_folder(arena), 1, error), FAULT_INVALID_ARGUMENT,
                 "cannot read");
    assert_fault(file_read(arena, "no-such-file", 1, error), FAULT_INVALID_ARGUMENT,
                 "no-such-file");
}

static bool always(void *context G_GNUC_UNUSED)
{
    return true;
}

TEST(a_wait_ends_at_its_deadline_or_when_cancelled)
{
    assert_ok(deadline_sleep(DEADLINE_NEVER, 1, error));
    assert_fault(deadline_sleep(deadline_within(DEADLINE_NEVER, 1), G_MAXINT, error),
                 FAULT_DEADLINE_EXCEEDED, "timed out");
    assert_fault(deadline_sleep((Deadline){G_MAXINT64, always, NULL}, G_MAXINT, error),
                 FAULT_CANCELLED, "interrupted");
}

TEST(retries_stop_at_their_limit_and_never_wait_past_the_deadline)
{
    Retry retry = {.first_ms = 1, .longest_ms = 1, .limit = 2};
    assert_true(retry_wait(&retry, DEADLINE_NEVER, RETRY_BY_POLICY));
    assert_true(retry_wait(&retry, DEADLINE_NEVER, 0));
    assert_false(retry_wait(&retry, DEADLINE_NEVER, RETRY_BY_POLICY));
    assert_false(retry_wait(&(Retry){0}, deadline_within(DEADLINE_NEVER, 3600000), 7200000));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nul_and_invalid_bytes_become_the_replacement_and_the_rest_is_kept),
        cmocka_unit_test(shortening_cuts_between_characters_and_keeps_the_limit),
        cmocka_unit_test(printable_text_cannot_steer_a_terminal),
        cmocka_unit_test(json_escapes_for_nul_and_lone_surrogates_are_mended),
        cmocka_unit_test(an_unsound_byte_is_seen_wherever_it_lies_in_a_long_text),
        cmocka_unit_test(a_reason_code_stays_with_its_error_through_prefixes_and_copies),
        cmocka_unit_test(bad_json_names_its_line),
        cmocka_unit_test(a_text_file_may_have_a_byte_order_mark_or_be_utf16),
        cmocka_unit_test(a_file_in_another_encoding_is_refused_with_its_line),
        cmocka_unit_test(a_file_that_is_missing_endless_or_a_folder_is_refused),
        cmocka_unit_test(a_wait_ends_at_its_deadline_or_when_cancelled),
        cmocka_unit_test(retries_stop_at_their_limit_and_never_wait_past_the_deadline),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
