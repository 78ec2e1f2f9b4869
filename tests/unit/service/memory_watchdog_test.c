#include "api/memory_watchdog.h"
#include "check/check.h"

enum { LIMIT = 6000, FEW = 2 };

static atomic_size_t heap;
static atomic_int measurements;

static size_t scripted_heap_size(void)
{
    const size_t size = heap;
    measurements++;
    return size;
}

/* A stream is the count of the times that it was ended. */
static void count_ending(void *stream)
{
    ++*(atomic_int *)stream;
}

static MemoryWatchdog *start(Arena *arena, size_t heap_size)
{
    heap = heap_size;
    MemoryWatchdog *watchdog = memory_watchdog_start(
        (MemoryWatchdogSettings){LIMIT, FEW, scripted_heap_size, count_ending});
    return arena_adopt(arena, watchdog, (GDestroyNotify)memory_watchdog_stop);
}

static atomic_int *watch(MemoryWatchdog *watchdog, Arena *arena, const char *owner,
                         bool is_unreserved)
{
    atomic_int *endings = ARENA_NEW(arena, atomic_int, 1);
    *memory_watchdog_watch(watchdog, arena, owner, endings) = is_unreserved;
    return endings;
}

/* Returns once the watchdog has measured it and acted. */
static void set_heap(size_t size)
{
    heap = size;
    for (const int wanted = measurements + 3; measurements < wanted;)
        g_usleep(1000);
}

TEST(a_burst_ends_only_the_unreserved_streams_of_an_owner_that_has_many)
{
    MemoryWatchdog *watchdog = start(arena, 100);
    const char *const busy = "busy", *const quiet = "quiet";
    const atomic_int *unreserved = NULL;
    for (int i = 0; i <= FEW; i++)
        unreserved = watch(watchdog, arena, busy, true);
    const atomic_int *reserved = watch(watchdog, arena, busy, false);
    const atomic_int *other = watch(watchdog, arena, quiet, true);
    set_heap(100);
    set_heap(100 + 2 * LIMIT);
    assert_int_equal(*unreserved, 1);
    assert_int_equal(*reserved, 0);
    assert_int_equal(*other, 0);
}

TEST(if_the_heap_grows_on_without_that_owner_the_others_streams_are_ended)
{
    MemoryWatchdog *watchdog = start(arena, 0);
    const char *const owners = "abc";
    const atomic_int *streams[] = {watch(watchdog, arena, owners, true),
                                   watch(watchdog, arena, owners + 1, true),
                                   watch(watchdog, arena, owners + 2, true)};
    Arena *calls = arena_new();
    for (int i = 0; i <= FEW; i++)
        watch(watchdog, calls, owners + 3, true);
    set_heap(0);
    set_heap(2 * LIMIT);
    arena_free(calls);
    assert_int_equal(*streams[0], 0);
    set_heap(3 * LIMIT);
    for (size_t i = 0; i < G_N_ELEMENTS(streams); i++)
        assert_int_equal(*streams[i], 1);
}

TEST(a_large_heap_is_no_burst_and_growth_counts_from_its_lowest_size)
{
    MemoryWatchdog *watchdog = start(arena, 10 * LIMIT);
    const char *const owner = "busy";
    const atomic_int *stream = NULL;
    for (int i = 0; i <= FEW; i++)
        stream = watch(watchdog, arena, owner, true);
    set_heap(10 * LIMIT);
    set_heap(11 * LIMIT);
    set_heap(LIMIT);
    assert_int_equal(*stream, 0);
    set_heap(3 * LIMIT);
    assert_int_equal(*stream, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_burst_ends_only_the_unreserved_streams_of_an_owner_that_has_many),
        cmocka_unit_test(a_large_heap_is_no_burst_and_growth_counts_from_its_lowest_size),
        cmocka_unit_test(if_the_heap_grows_on_without_that_owner_the_others_streams_are_ended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
