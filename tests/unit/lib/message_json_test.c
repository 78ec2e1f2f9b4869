#include "check/check.h"
#include "message/json.h"
#include "message/message.h"
#include "message/rfc3339.h"
#include "whytap/v1/host_service.pb-c.h"

static Pb__ReportRequest *read_event(Arena *arena, const char *source, GError **error)
{
    return message_from_json(arena, &pb__report_request__descriptor, check_json(arena, source),
                             error);
}

TEST(absent_is_null_and_empty_is_empty_both_ways)
{
    const Pb__ReportRequest *event = read_event(
        arena, "{'model_miss': {'reply': '', 'model': null, 'latency_ms': 4294967295.0}}", error);
    assert_ok(event);
    assert_json(message_to_json(arena, message_copy(arena, &event->base)),
                "{'model_miss': {'task_id': '', 'step_index': 0, 'attempt': 0, 'reason': '',"
                " 'reply': '', 'model': null, 'usage': null, 'latency_ms': 4294967295}}");
}

TEST(a_wrong_value_is_refused_by_its_path)
{
    const char *const cases[][2] = {
        {"[]", "it must be an object"},
        {"{'decision': {'taskId': 'a'}}", "\"decision.taskId\" is not a field"},
        {"{'decision': {}, 'step_result': {}}", "step_result cannot stand beside decision"},
        {"{'decision': {'page': 1}}", "decision.page must be a string"},
        {"{'decision': {'forced': 'true'}}", "decision.forced must be true or false"},
        {"{'decision': {'step_index': 1.5}}", "decision.step_index must be a whole number"},
        {"{'decision': {'step_index': 2147483648}}", "to 2147483647"},
        {"{'decision': {'usage': {'input_tokens': -1}}}", "decision.usage.input_tokens must be"},
        {"{'decision': {'source': 'model'}}", "one of SOURCE_UNSPECIFIED, SOURCE_MODEL"},
        {"{'decision': {'decided_at': '2030-01-31T12:00:00'}}", "decided_at must be a time"},
        {"{'decision': {'decided_at': '2030-02-30T12:00:00Z'}}", "decided_at must be a time"},
        {"{'decision': {'decided_at': '0001-01-01T00:00:00+01:00'}}", "decided_at must be a time"},
        {"{'step_screenshot': {'image': {'data': 'AP-A_w=='}}}", "image.data must be base64"},
        {"{'step_screenshot': {'image': {'data': 'AP+A/w'}}}", "image.data must be base64"},
        {"{'step_tools': {'tools': {}}}", "step_tools.tools must be a list"},
        {"{'step_tools': {'tools': [{}, null]}}", "step_tools.tools[1] must be an object"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_fault(read_event(arena, cases[i][0], error), FAULT_INVALID_ARGUMENT, cases[i][1]);
}

TEST(a_time_is_read_in_any_zone_and_written_in_utc)
{
    const Pb__Timestamp *time = rfc3339_parse(arena, "0987-01-01T00:30:00.25+01:00", error);
    assert_ok(time);
    assert_text(rfc3339_format(arena, time), "0986-12-31T23:30:00.250000Z");
}

TEST(any_time_comes_back_to_the_microsecond)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    for (int i = 0; i < 20000; i++) {
        gint64 second = (gint64)g_rand_double_range(random, -62135596800.0, 253402300799.0);
        gint64 time = second * G_USEC_PER_SEC + g_rand_int_range(random, 0, G_USEC_PER_SEC);
        const Pb__Timestamp *read =
            rfc3339_parse(arena, rfc3339_format(arena, timestamp_new(arena, time)), error);
        assert_ok(read);
        assert_int_equal(timestamp_microseconds(read), time);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(absent_is_null_and_empty_is_empty_both_ways),
        cmocka_unit_test(a_wrong_value_is_refused_by_its_path),
        cmocka_unit_test(a_time_is_read_in_any_zone_and_written_in_utc),
        cmocka_unit_test(any_time_comes_back_to_the_microsecond),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
