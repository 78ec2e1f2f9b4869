#include "base/file.h"
#include "check/check.h"
#include "journal/journal.h"
#include "message/message.h"
#include "sql/sql.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static Journal *open_in(Arena *arena, const char *folder, GError **error)
{
    Journal *journal = journal_open(folder, "token", error);
    assert_ok(journal);
    return arena_adopt(arena, journal, (GDestroyNotify)journal_close);
}

static Event *start(Arena *arena, const char *task_id, const char *goal)
{
    Pb__TaskStarted *record = message_new(arena, &pb__task_started__descriptor);
    record->task_id = task_id;
    record->goal = goal;
    return event_new(arena, &record->base);
}

static void list_goal(const Event *event, const char *rejection, void *list)
{
    g_string_append_printf(list, "%s/%s", event->task_started->goal, rejection ? rejection : "-");
}

static const char *replay(Journal *journal, Arena *arena, const char *task_id, GError **error)
{
    GString *list = arena_string(arena);
    return journal_replay(journal, task_id, list_goal, list, error) ? list->str : NULL;
}

TEST(the_outbox_holds_only_what_the_cloud_is_to_get_until_it_is_settled)
{
    const char *folder = check_folder(arena);
    const Event *whole = start(arena, "a", "whole");
    const JournalEntry entries[] = {
        {whole, whole, NULL},
        {start(arena, "b", "local"), NULL, NULL},
        {start(arena, "c", "private"), start(arena, "c", "bare"), NULL},
    };
    assert_ok(journal_append(open_in(arena, folder, error), entries, 3, error));

    Journal *journal = open_in(arena, folder, error);
    JournalBatch batch;
    assert_ok(journal_next_batch(&batch, journal, arena, error));
    assert_int_equal(batch.events->len, 2);
    assert_text(((Event *)batch.events->pdata[1])->task_started->goal, "bare");
    assert_int_equal(journal_count_waiting(journal, false, error), 2);

    assert_ok(journal_settle(journal, &batch, (const char *[]){"refused", NULL}, error));
    assert_int_equal(journal_count_waiting(journal, false, error), 0);
    assert_text(replay(journal, arena, "a", error), "whole/refused");
    assert_text(replay(journal, arena, "c", error), "private/-");
}

TEST(a_known_task_id_is_refused_and_nothing_beside_it_is_written)
{
    Journal *journal = open_in(arena, check_folder(arena), error);
    const JournalEntry entries[] = {{start(arena, "new", ""), NULL, NULL},
                                    {start(arena, "old", ""), NULL, NULL}};
    assert_ok(journal_append(journal, entries + 1, 1, error));
    assert_fault(journal_append(journal, entries, 2, error), FAULT_ALREADY_EXISTS, "");
    assert_fault(replay(journal, arena, "new", error), FAULT_NOT_FOUND, "no task new");
}

TEST(an_agent_sends_another_tokens_task_only_once_it_has_adopted_it)
{
    const char *folder = check_folder(arena);
    const Event *event = start(arena, "t", "");
    assert_ok(journal_append(open_in(arena, folder, error), &(JournalEntry){event, event, NULL}, 1,
                             error));

    g_autoptr(Journal) other = journal_open(folder, "another token", error);
    JournalBatch batch;
    assert_ok(journal_next_batch(&batch, other, arena, error));
    assert_int_equal(batch.events->len, 0);
    assert_int_equal(journal_list_foreign_tasks(other, arena, false, error)->len, 0);
    assert_int_equal(journal_list_foreign_tasks(other, arena, true, error)->len, 1);

    assert_ok(journal_adopt(other, "t", error) && journal_next_batch(&batch, other, arena, error));
    assert_int_equal(batch.events->len, 1);
}

TEST(a_rejection_counts_only_for_the_agent_whose_task_it_is_now)
{
    const char *folder = check_folder(arena), *refused[] = {"refused"};
    const Event *event = start(arena, "t", "goal");
    Journal *first = open_in(arena, folder, error);
    g_autoptr(Journal) adopter = journal_open(folder, "another token", error);
    JournalBatch batch;
    assert_ok(journal_append(first, &(JournalEntry){event, event, NULL}, 1, error) &&
              journal_next_batch(&batch, first, arena, error) &&
              journal_give_back(first, "t", error));
    assert_int_equal(journal_count_waiting(first, false, error), 1);

    assert_ok(journal_adopt(adopter, "t", error) && journal_settle(first, &batch, refused, error));
    assert_int_equal(journal_count_waiting(adopter, false, error), 1);
    assert_ok(journal_give_back(adopter, "t", error) &&
              journal_settle(adopter, &batch, refused, error));
    assert_int_equal(journal_count_waiting(first, false, error), 1);
    assert_ok(journal_settle(first, &batch, refused, error));
    assert_text(replay(first, arena, "t", error), "goal/refused");
}

static void add_ended_task(Journal *journal, Arena *arena, const char *id, bool is_reported,
                           GError **error)
{
    Pb__TaskFinished *record = message_new(arena, &pb__task_finished__descriptor);
    record->task_id = id;
    const Event *first = start(arena, id, id), *last = event_new(arena, &record->base);
    const JournalEntry entries[] = {{first, first, NULL}, {last, is_reported ? last : NULL, NULL}};
    assert_ok(journal_append(journal, entries, 2, error));
}

static void count_event(const Event *event G_GNUC_UNUSED, const char *rejection G_GNUC_UNUSED,
                        void *count)
{
    ++*(int *)count;
}

TEST(pruning_removes_only_old_tasks_that_the_cloud_has_in_full)
{
    Journal *journal = open_in(arena, check_folder(arena), error);
    add_ended_task(journal, arena, "refused", true, error);
    add_ended_task(journal, arena, "delivered", true, error);
    add_ended_task(journal, arena, "local", false, error);
    JournalBatch batch;
    assert_ok(journal_next_batch(&batch, journal, arena, error));
    assert_ok(journal_settle(journal, &batch, (const char *[5]){"no"}, error));
    add_ended_task(journal, arena, "waiting", true, error);

    int count = 0;
    assert_ok(journal_prune(journal, 3600000, error) &&
              journal_replay(journal, "delivered", count_event, &count, error));
    assert_ok(journal_prune(journal, 0, error));
    assert_fault(journal_replay(journal, "delivered", count_event, &count, error), FAULT_NOT_FOUND,
                 "");
    const char *kept[] = {"refused", "local", "waiting"};
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++)
        assert_ok(journal_replay(journal, kept[i], count_event, &count, error));
    assert_int_equal(count, 8);
}

TEST(the_journal_is_private_to_its_user)
{
    const char *folder = arena_printf(arena, "%s/state", check_folder(arena));
    open_in(arena, folder, error);
    const char *names[] = {".", "journal.db", "journal.db-wal", "journal.lock"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        GStatBuf status;
        assert_int_equal(g_stat(arena_printf(arena, "%s/%s", folder, names[i]), &status), 0);
        assert_int_equal(status.st_mode & 077, 0);
    }
}

TEST(a_task_is_held_from_its_start_to_its_end)
{
    const char *folder = check_folder(arena);
    Journal *runner = open_in(arena, folder, error), *other = open_in(arena, folder, error);
    const JournalEntry first = {start(arena, "t", ""), NULL, NULL};
    assert_ok(journal_append(runner, &first, 1, error));
    assert_fault(journal_hold_task(other, "t", error), FAULT_ALREADY_EXISTS,
                 "still running task t");
    assert_ok(journal_hold_task(runner, "t", error) && journal_hold_task(other, "u", error));

    add_ended_task(runner, arena, "ended", false, error);
    assert_ok(journal_hold_task(other, "ended", error));
}

TEST(a_hold_ends_with_the_process_that_has_it)
{
    const char *folder = check_folder(arena);
    pid_t child = fork();
    if (child == 0) {
        journal_hold_task(journal_open(folder, NULL, NULL), "t", NULL);
        raise(SIGSTOP);
    }
    waitpid(child, NULL, WUNTRACED);
    Journal *journal = open_in(arena, folder, error);
    bool was_free = journal_hold_task(journal, "t", NULL);
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    assert_false(was_free);
    assert_ok(journal_hold_task(journal, "t", error));
}

static void run_script(Arena *arena, const char *folder, const char *script, GError **error)
{
    g_autoptr(Sql) sql = sql_connect(arena_printf(arena, "%s/journal.db", folder), error);
    assert_ok(sql && sql_script(sql, script, error));
}

TEST(a_damaged_record_is_kept_and_blocks_nothing)
{
    const char *folder = check_folder(arena);
    Journal *journal = open_in(arena, folder, error);
    add_ended_task(journal, arena, "damaged", true, error);
    add_ended_task(journal, arena, "sound", true, error);
    run_script(arena, folder, "UPDATE event SET body = iif(id = 1, x'ff', x'') WHERE id <= 2",
               error);

    JournalBatch batch;
    assert_ok(journal_next_batch(&batch, journal, arena, error));
    assert_int_equal(batch.events->len, 2);
    assert_text(event_task_id(batch.events->pdata[0]), "sound");
    assert_int_equal(journal_count_waiting(journal, true, error), 2);
    assert_ok(journal_prune(journal, 0, error));
    assert_fault(replay(journal, arena, "damaged", error), FAULT_DATA_LOSS, "damaged event");
}

static const GString *read_set_aside(Arena *arena, const char *folder, GError **error)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    const char *name = "";
    while (!g_str_has_prefix(name, "damaged-"))
        assert_non_null(name = g_dir_read_name(entries));
    return file_read(arena, arena_printf(arena, "%s/%s/journal.db", folder, name), 1, error);
}

TEST(a_file_that_is_no_journal_is_set_aside_as_it_is)
{
    const char *content = "These words are not a database, and must not be overwritten.";
    g_autofree char *folder = g_path_get_dirname(check_file(arena, "journal.db", content));
    Journal *journal = open_in(arena, folder, error);
    add_ended_task(journal, arena, "t", true, error);
    assert_text(read_set_aside(arena, folder, error)->str, content);
    assert_fault(journal_check_whole(journal, error), FAULT_DATA_LOSS, "/damaged-");
}

/* Spoils a page from the middle of the one long run of `letter`, and gives the file's bytes. */
static const GString *spoil_page(Arena *arena, const char *folder, char letter, GError **error)
{
    enum { PAGE = 4096 };
    const char *path = arena_printf(arena, "%s/journal.db", folder);
    GString *bytes = file_read(arena, path, 1, error);
    char *page = bytes->str;
    while (page[4] != letter || page[PAGE - 1] != letter)
        page += PAGE;
    memset(page, 0xFF, PAGE);
    assert_ok(g_file_set_contents(path, bytes->str, (gssize)bytes->len, error));
    return bytes;
}

TEST(damage_that_one_agent_meets_is_set_aside_by_the_next_with_the_sound_tasks_copied)
{
    const char *folder = check_folder(arena);
    g_autofree char *goal = g_strnfill(20000, 'x');
    const Event *spoiled = start(arena, "spoiled", goal), *sound = start(arena, "sound", "kept");
    Journal *first = journal_open(folder, "token", error);
    assert_ok(journal_append(
        first, (JournalEntry[]){{spoiled, spoiled, NULL}, {sound, sound, NULL}}, 2, error));
    journal_close(first);
    const GString *before = spoil_page(arena, folder, 'x', error);

    Journal *finder = journal_open(folder, "token", error);
    Journal *bystander = journal_open(folder, "token", error);
    assert_fault(replay(finder, arena, "spoiled", error), FAULT_DATA_LOSS, "malformed");
    assert_ok(journal_check_whole(finder, error));
    journal_close(finder);
    assert_fault(journal_open(folder, "token", error), FAULT_DATA_LOSS, "stop every host-agent");
    journal_close(bystander);

    Journal *next = open_in(arena, folder, error);
    assert_true(g_string_equal(read_set_aside(arena, folder, error), before));
    assert_text(replay(next, arena, "sound", error), "kept/-");
    assert_int_equal(journal_count_waiting(next, false, error), 1);
    assert_fault(replay(next, arena, "spoiled", error), FAULT_NOT_FOUND, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_outbox_holds_only_what_the_cloud_is_to_get_until_it_is_settled),
        cmocka_unit_test(a_known_task_id_is_refused_and_nothing_beside_it_is_written),
        cmocka_unit_test(an_agent_sends_another_tokens_task_only_once_it_has_adopted_it),
        cmocka_unit_test(a_rejection_counts_only_for_the_agent_whose_task_it_is_now),
        cmocka_unit_test(pruning_removes_only_old_tasks_that_the_cloud_has_in_full),
        cmocka_unit_test(the_journal_is_private_to_its_user),
        cmocka_unit_test(a_task_is_held_from_its_start_to_its_end),
        cmocka_unit_test(a_hold_ends_with_the_process_that_has_it),
        cmocka_unit_test(a_damaged_record_is_kept_and_blocks_nothing),
        cmocka_unit_test(a_file_that_is_no_journal_is_set_aside_as_it_is),
        cmocka_unit_test(
            damage_that_one_agent_meets_is_set_aside_by_the_next_with_the_sound_tasks_copied),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
