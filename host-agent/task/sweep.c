#include "task/sweep.h"

#include "base/fault.h"
#include "flow/scroll_area.h"
#include "screen_diff/screen_diff.h"
#include "task/side_step.h"

typedef struct {
    const SweepOptions *options;
    Arena *arena;
    SweepResult result;
    GHashTable *swept; /* the signatures of the lists that are done */
    int scrolls;
    GError *error;
} Sweep;

/* The page or a list, as it can be found again on each new screen. */
typedef struct {
    bool is_page;
    const char *test_id;
    Rect rect;
    ScreenMore axes; /* the sides that it had at the start, for a list that does not report ends */
    ScreenMore ends; /* the sides at which a scroll has just had no effect */
} Area;

typedef struct {
    ScreenMore side;
    const char *name;
} Direction;

typedef struct {
    Direction forward, back;
} Axis;

static const Axis vertical = {{SCREEN_MORE_BELOW, "down"}, {SCREEN_MORE_ABOVE, "up"}};
static const Axis horizontal = {{SCREEN_MORE_RIGHT, "right"}, {SCREEN_MORE_LEFT, "left"}};

/* What to do at each place that an area is scrolled to. */
typedef void Visit(Sweep *sweep, Area *area);

static const Screen *screen_of(const Sweep *sweep)
{
    return run_screen(sweep->options->wait->run);
}

static bool is_over(const Sweep *sweep)
{
    return sweep->result.is_found || sweep->result.gap || sweep->error;
}

static Area area_of(Sweep *sweep, const ScreenElement *list)
{
    return (Area){
        .test_id = arena_strdup(sweep->arena, list->test_id),
        .rect = list->rect,
        .axes = scroll_area_sides(screen_of(sweep), list),
    };
}

/* Sets `list` to NULL for the page. False if the sweep is over. */
static bool locate(const ScreenElement **list, Sweep *sweep, Area *area)
{
    *list = NULL;
    if (is_over(sweep))
        return false;
    if (area->is_page)
        return true;
    *list = scroll_area_find(screen_of(sweep), area->test_id, area->rect);
    if (!*list) {
        sweep->result.gap = "a list went away while it was scrolled";
        return false;
    }
    area->rect = (*list)->rect;
    return true;
}

static ScreenMore open_sides(const Sweep *sweep, const Area *area, const ScreenElement *list)
{
    if (scroll_area_reports_ends(screen_of(sweep), list))
        return scroll_area_sides(screen_of(sweep), list);
    return area->axes & ~area->ends;
}

static void look(Sweep *sweep)
{
    sweep->result.is_found = sweep->options->is_found(sweep->options->context, screen_of(sweep));
}

/* Returns whether the area moved. */
static bool scroll_once(Sweep *sweep, Area *area, Direction direction)
{
    const ScreenElement *list = NULL;
    if (!locate(&list, sweep, area) || !(open_sides(sweep, area, list) & direction.side))
        return false;
    if (sweep->scrolls++ == SWEEP_MOST_SCROLLS) {
        sweep->result.gap =
            arena_printf(sweep->arena, "it takes more than %d scrolls", SWEEP_MOST_SCROLLS);
        return false;
    }
    const bool has_promised_more = scroll_area_reports_ends(screen_of(sweep), list);
    g_autoptr(Arena) arena = arena_new();
    const Screen *before = screen_copy(arena, screen_of(sweep));
    const char *failure = NULL;
    if (!side_step_scroll(&failure, sweep->options->wait, direction.name, list,
                          sweep->options->purpose, &sweep->error))
        return false;
    if (failure) {
        sweep->result.gap = arena_printf(sweep->arena, "a scroll failed: %s", failure);
        return false;
    }

    look(sweep);
    const Screen *after = screen_of(sweep);
    const bool has_moved = before->kind == SCREEN_WEB ? before->scroll != after->scroll
                                                      : screen_diff_has_change(before, after);
    if (!has_moved && has_promised_more)
        sweep->result.gap = arena_printf(sweep->arena, "%s has more, but does not scroll %s",
                                         area->is_page ? "the page" : "a list", direction.name);
    area->ends = has_moved ? 0 : area->ends | direction.side;
    return has_moved;
}

/* Visits each place on the way, and returns how many there were. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as lists are nested
static int scroll_to_end(Sweep *sweep, Area *area, Direction direction, Visit *visit)
{
    int count = 0;
    for (; scroll_once(sweep, area, direction); count++)
        visit(sweep, area);
    /* A list that was put off as cut by this edge will show no more of itself. */
    if (area->ends & direction.side)
        visit(sweep, area);
    return count;
}

// NOLINTNEXTLINE(misc-no-recursion)
static void sweep_axis(Sweep *sweep, Area *area, const Axis *axis, Visit *visit)
{
    visit(sweep, area);
    const int forward = scroll_to_end(sweep, area, axis->forward, visit);
    const int back = scroll_to_end(sweep, area, axis->back, visit);
    for (int i = forward; i < back; i++)
        scroll_once(sweep, area, axis->forward);
}

static void sweep_area(Sweep *sweep, Area *area);

/* NULL if each of them is done, or is left for when more of it shows. */
static const ScreenElement *next_inner_list(Sweep *sweep, const Area *area,
                                            const ScreenElement *list)
{
    const Screen *screen = screen_of(sweep);
    const GPtrArray *lists = scroll_area_inner_lists(sweep->arena, screen, list);
    for (guint i = 0; i < lists->len; i++) {
        const ScreenElement *inner = lists->pdata[i];
        if (scroll_area_is_cut(screen, list, inner, open_sides(sweep, area, list)))
            continue;
        if (g_hash_table_add(sweep->swept,
                             (char *)scroll_area_signature(sweep->arena, screen, inner)))
            return inner;
    }
    return NULL;
}

// NOLINTNEXTLINE(misc-no-recursion)
static void sweep_inner_lists(Sweep *sweep, Area *area)
{
    const ScreenElement *list = NULL;
    while (locate(&list, sweep, area)) {
        const ScreenElement *inner = next_inner_list(sweep, area, list);
        if (!inner)
            return;
        Area inner_area = area_of(sweep, inner);
        sweep_area(sweep, &inner_area);
        /* It may have come back to a slightly different place. */
        if (locate(&inner, sweep, &inner_area))
            g_hash_table_add(sweep->swept,
                             (char *)scroll_area_signature(sweep->arena, screen_of(sweep), inner));
    }
}

// NOLINTNEXTLINE(misc-no-recursion)
static void sweep_sideways(Sweep *sweep, Area *area)
{
    const ScreenElement *list = NULL;
    if (!locate(&list, sweep, area))
        return;
    if (!sweep->options->skips_sideways) {
        sweep_axis(sweep, area, &horizontal, sweep_inner_lists);
        return;
    }
    sweep->result.has_skipped |= (open_sides(sweep, area, list) & SCROLL_HORIZONTAL) != 0;
    sweep_inner_lists(sweep, area);
}

// NOLINTNEXTLINE(misc-no-recursion)
static void sweep_area(Sweep *sweep, Area *area)
{
    sweep_axis(sweep, area, &vertical, sweep_sideways);
}

bool sweep_page(SweepResult *result, const SweepOptions *options, GError **error)
{
    Arena *arena = options->wait->step->arena;
    Sweep sweep = {.options = options, .arena = arena, .swept = arena_text_table(arena)};
    look(&sweep);
    sweep_area(&sweep, &(Area){.is_page = true});
    *result = sweep.result;
    return !sweep.error || fault_pass(error, &sweep.error);
}
