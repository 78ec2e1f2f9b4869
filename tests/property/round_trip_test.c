#include "arbitrary.h"
#include "base/text.h"
#include "event/event.h"
#include "journal/journal.h"
#include "whytap/v1/skill_service.pb-c.h"
#include "whytap/v1/task_service.pb-c.h"

enum { CASES = 300 };

TEST(any_bytes_mend_to_text_that_needs_no_more_mending_and_survives_json)
{
    GRand *source = arbitrary_source(arena);
    for (int i = 0; i < CASES; i++) {
        const char *text = arbitrary_text(source, arena, 12);
        assert_true(g_utf8_validate(text, -1, NULL));
        assert_text(text_mend(arena, text, strlen(text)), text);
        const char *json = json_doc_dump(arena, json_doc_adopt(arena, json_pack("[s]", text)));
        const json_t *parsed = json_doc_parse(arena, json, strlen(json), error);
        assert_text(json_string_value(json_array_get(parsed, 0)), text);
    }
}

TEST(shortened_text_is_a_start_of_the_text_and_within_the_limit)
{
    GRand *source = arbitrary_source(arena);
    for (int i = 0; i < CASES; i++) {
        const char *text = arbitrary_text(source, arena, 20);
        size_t limit = 2 + arbitrary_below(source, 40);
        const char *cut = text_shorten(arena, text, limit, "~");
        assert_true(g_utf8_validate(cut, -1, NULL) && strlen(cut) <= limit);
        assert_memory_equal(cut, text, strlen(text) <= limit ? strlen(text) + 1 : strlen(cut) - 1);
    }
}

TEST(every_message_of_the_api_unpacks_to_what_was_packed)
{
    const ProtobufCServiceDescriptor *services[] = {&pb__host_service__descriptor,
                                                    &pb__skill_service__descriptor,
                                                    &pb__task_service__descriptor};
    GRand *source = arbitrary_source(arena);
    for (int i = 0; i < 3 * CASES; i++) {
        const ProtobufCServiceDescriptor *service = services[i % G_N_ELEMENTS(services)];
        const ProtobufCMethodDescriptor *method =
            &service->methods[arbitrary_below(source, (int)service->n_methods)];
        const ProtobufCMessage *message =
            arbitrary_message(source, arena, i % 2 ? method->input : method->output);
        assert_true(arbitrary_is_same(message_copy(arena, message), message));
    }
}

/* Takes a batch out of the outbox, or, as after a lost acknowledgement, only reads it. */
static guint deliver(Journal *journal, const GPtrArray *written, guint settled, bool is_settled,
                     GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    JournalBatch batch;
    assert_ok(journal_next_batch(&batch, journal, arena, error));
    assert_in_range(batch.events->len, settled < written->len, written->len - settled);
    for (guint i = 0; i < batch.events->len; i++)
        assert_true(arbitrary_is_same(batch.events->pdata[i], written->pdata[settled + i]));
    if (!is_settled)
        return settled;
    assert_ok(journal_settle(journal, &batch, ARENA_NEW(arena, const char *, written->len), error));
    return settled + batch.events->len;
}

TEST(the_outbox_gives_each_event_in_order_until_it_is_settled_across_restarts)
{
    GRand *source = arbitrary_source(arena);
    const char *folder = check_folder(arena);
    g_autoptr(Journal) journal = journal_open(folder, "token", error);
    GPtrArray *written = arena_list(arena);
    guint settled = 0;
    for (int i = 0; i < CASES; i++) {
        ProtobufCMessage *record = arbitrary_message(
            source, arena,
            i == 0 ? &pb__task_started__descriptor : &pb__planner_decision_record__descriptor);
        *(const char **)message_member(record, record->descriptor->fields) = "t";
        Event *event = event_new(arena, record);
        assert_ok(journal_append(journal, &(JournalEntry){event, event, NULL}, 1, error));
        g_ptr_array_add(written, event);
        if (arbitrary_below(source, 30) == 0) {
            journal_close(journal);
            assert_ok(journal = journal_open(folder, "token", error));
        }
        if (arbitrary_below(source, 30) == 0)
            settled = deliver(journal, written, settled, g_rand_boolean(source), error);
    }
    while (settled < written->len)
        settled = deliver(journal, written, settled, true, error);
    assert_int_equal(journal_count_waiting(journal, true, error), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_bytes_mend_to_text_that_needs_no_more_mending_and_survives_json),
        cmocka_unit_test(shortened_text_is_a_start_of_the_text_and_within_the_limit),
        cmocka_unit_test(every_message_of_the_api_unpacks_to_what_was_packed),
        cmocka_unit_test(the_outbox_gives_each_event_in_order_until_it_is_settled_across_restarts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
