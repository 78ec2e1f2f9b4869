/* What changes by itself: timers in labels, and elements that keep changing. */
#include "check/check.h"
#include "fakes/memory_driver.h"
#include "screen_diff/screen_diff.h"
#include "screen_diff/timer.h"
#include "screen_diff/volatility.h"

enum { REACTION_MS = 2000 };

/* A page with one changing text, read on a clock that the test moves. */
typedef struct {
    Arena *arena;
    Volatility *volatility;
    gint64 now_ms;
} Page;

static Page page_new(Arena *arena)
{
    Volatility *volatility = volatility_new(REACTION_MS);
    return (Page){arena, arena_adopt(arena, volatility, (GDestroyNotify)volatility_free), 0};
}

static const Screen *read_page(Page *page, gint64 after_ms, const char *text, bool follows_action)
{
    const char *source = memory_screen(page->arena, "Title", text, "Lap", NULL);
    Screen *screen = screen_parse(page->arena, source, strlen(source), NULL, NULL);
    assert_non_null(screen);
    page->now_ms += after_ms;
    volatility_observe(page->volatility, screen, page->now_ms, follows_action);
    return screen;
}

/* Reads each of the texts, which are joined by '|', with no action. Returns the last screen. */
static const Screen *watch(Page *page, gint64 interval_ms, const char *texts)
{
    g_auto(GStrv) parts = g_strsplit(texts, "|", -1);
    const Screen *screen = NULL;
    for (char **part = parts; *part; part++)
        screen = read_page(page, interval_ms, *part, false);
    return screen;
}

static bool is_volatile(const Screen *screen)
{
    return screen_element(screen, 2)->state & ELEMENT_VOLATILE;
}

TEST(a_timer_is_told_from_a_price_or_a_count)
{
    const struct {
        const char *before, *after;
        TimerEvidence evidence;
    } cases[] = {
        {"Accept (60 s)", "Accept (57 s)", TIMER_CERTAIN},
        {"Noch 10 Sekunden", "Noch 7 Sekunden", TIMER_CERTAIN},
        {"60秒后重发", "57秒后重发", TIMER_CERTAIN},
        {"Pay $12 in 1:01", "Pay $12 in 0:58", TIMER_POSSIBLE},
        {"Book 14:30", "Book 14:27", TIMER_POSSIBLE},
        {"Clip 45 s", "Clip 12 s", TIMER_POSSIBLE},
        {"1990s", "1980s", TIMER_NO},
        {"00:01.20", "00:04.20", TIMER_POSSIBLE},
        {"Skip in 5", "Skip in 2", TIMER_POSSIBLE},
        {"Pay $12 in 1:01", "Pay $15 in 0:58", TIMER_NO},
        {"Pay $60", "Pay $57", TIMER_NO},
        {"Pay 60 €", "Pay 57 €", TIMER_NO},
        {"Pay 60 SEK", "Pay 57 SEK", TIMER_NO},
        {"Buy at 60.25", "Buy at 57.25", TIMER_NO},
        {"Book 6 seats", "Book 9 seats", TIMER_NO},
        {"Buy 60 sections", "Buy 30 sections", TIMER_NO},
        {"Leave at 10:30", "Leave at 10:15", TIMER_NO},
        {"Accept (60 s)", "Refuse (57 s)", TIMER_NO},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        if (timer_compare(cases[i].before, cases[i].after, 3000) != cases[i].evidence)
            fail_msg("wrong for %s", cases[i].after);
    }
}

TEST(a_stopwatch_is_no_change_and_no_progress_until_it_shows_something_else)
{
    Page page = page_new(arena);
    const Screen *before = watch(&page, 30, "00:01.00|00:01.03|00:01.06");
    const Screen *after = read_page(&page, 100, "00:01.16", true);
    assert_false(screen_diff_has_change(before, after));
    assert_text(screen_diff_stable_view(arena, before), screen_diff_stable_view(arena, after));
    assert_true(screen_diff_has_change(after, read_page(&page, 30, "Time is up", false)));
}

TEST(a_stopwatch_that_has_stopped_counts_again)
{
    Page page = page_new(arena);
    watch(&page, 30, "00:01.00|00:01.03|00:01.06");
    const Screen *stopped = read_page(&page, 3000, "00:01.06", false);
    assert_true(screen_diff_has_change(stopped, read_page(&page, 30, "00:00.00", true)));
}

TEST(a_live_price_or_a_rotating_banner_is_volatile)
{
    Page page = page_new(arena);
    assert_true(is_volatile(watch(&page, 700, "$10.12|$10.31|$9.98|$10.02")));
    page = page_new(arena);
    assert_true(is_volatile(watch(&page, 700, "Sale|News|Sale|News|Sale")));
}

TEST(an_animated_reaction_or_work_in_progress_is_not_volatile)
{
    Page page = page_new(arena);
    assert_false(is_volatile(watch(&page, 100, "Total 0|Total 12|Total 30|Total 38|Total 40")));
    page = page_new(arena);
    assert_false(is_volatile(watch(&page, 1000, "Sent 5%|Sent 20%|Sent 45%|Sent 60%|Sent 90%")));
    page = page_new(arena);
    assert_false(is_volatile(watch(&page, 1000, "Queued|Sending|Checking|Signing|Storing")));
}

TEST(a_count_that_follows_each_action_late_is_watched_once_and_is_not_volatile)
{
    Page page = page_new(arena);
    int watched = 0;
    for (int count = 0; count < 10; count++) {
        const char *next = arena_printf(arena, "Count %d", count + 1);
        read_page(&page, 1000, arena_printf(arena, "Count %d", count), true);
        assert_false(is_volatile(read_page(&page, 200, next, false)));
        watched += volatility_needs_more_reads(page.volatility);
        read_page(&page, 2 * REACTION_MS, next, false);
        assert_false(volatility_needs_more_reads(page.volatility));
    }
    assert_int_equal(watched, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_timer_is_told_from_a_price_or_a_count),
        cmocka_unit_test(a_stopwatch_is_no_change_and_no_progress_until_it_shows_something_else),
        cmocka_unit_test(a_stopwatch_that_has_stopped_counts_again),
        cmocka_unit_test(a_live_price_or_a_rotating_banner_is_volatile),
        cmocka_unit_test(an_animated_reaction_or_work_in_progress_is_not_volatile),
        cmocka_unit_test(a_count_that_follows_each_action_late_is_watched_once_and_is_not_volatile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
