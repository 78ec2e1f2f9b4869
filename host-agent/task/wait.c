#include "task/wait.h"

#include "flow/check.h"
#include "flow/scroll_area.h"
#include "flow/target.h"
#include "flow/target_advice.h"
#include "screen/rect.h"
#include "screen_diff/screen_diff.h"
#include "skill/wording.h"
#include "task/side_step.h"
#include "task/sweep.h"

enum {
    DEFAULT_TIMEOUT_MS = 5000,
    STILL_MS = 100, /* how long an element must stay where it is */
};

/* A long --settle-ms says that the app is slow, so it lengthens the default too. */
gint64 wait_timeout_ms(const Run *run, gint64 seconds)
{
    if (seconds != CHECK_DEFAULT_TIMEOUT)
        return seconds * 1000;
    return MAX(run_wait_limits(run).unchanged_ms, DEFAULT_TIMEOUT_MS);
}

static Deadline deadline_for(const Wait *wait, gint64 own_seconds)
{
    const gint64 seconds =
        own_seconds != CHECK_DEFAULT_TIMEOUT ? own_seconds : wait->timeout_seconds;
    return deadline_within(wait->run->deadline, wait_timeout_ms(wait->run, seconds));
}

static bool is_interrupted(const Wait *wait)
{
    return wait->is_interrupted && wait->is_interrupted(wait->context, run_screen(wait->run));
}

static bool may_try_again(const Wait *wait, Deadline deadline)
{
    return deadline_left_ms(deadline) > 0 && !is_interrupted(wait);
}

/* Returns at least every --settle-ms, for what the device does not count as a change, such as an
 * address or a text past the end of the list. */
static bool await_change(const Wait *wait, Deadline deadline, GError **error)
{
    const gint64 slice_ms = MAX(run_wait_limits(wait->run).unchanged_ms, DEADLINE_POLL_MS);
    /* Old screens are dropped at once, since a wait may take an hour. */
    g_autoptr(Arena) old_screens = arena_new();
    return device_await_change(wait->run->device, old_screens,
                               MIN(deadline_left_ms(deadline), slice_ms), error);
}

/* Applies `test` until it passes or the time is up. */
static bool wait_until(const char **mismatch, const Wait *wait, Deadline deadline, ScreenTest *test,
                       void *context, GError **error)
{
    for (;;) {
        g_autoptr(Arena) arena = arena_new();
        const char *result = RUN_OUT_OF_SCOPE;
        if (run_is_in_scope(wait->run))
            result = test(context, arena, run_screen(wait->run));
        if (!result || !may_try_again(wait, deadline)) {
            *mismatch = arena_strdup(wait->step->arena, result);
            return true;
        }
        if (!await_change(wait, deadline, error))
            return false;
    }
}

/* Checks. */

static const char *test_checks(void *checks, Arena *arena, const Screen *screen)
{
    return check_list_find_mismatch(arena, checks, screen);
}

/* Asks again whenever the screen has changed. */
static bool wait_for_yes(const char **mismatch, const Wait *wait, const Check *check,
                         GError **error)
{
    Arena *arena = wait->step->arena;
    const Deadline deadline = deadline_for(wait, check->timeout_seconds);
    const char *question = wording_fill(arena, check->sign->text, check->values);
    const Screen *asked_about = NULL;
    for (;;) {
        const Screen *screen = run_screen(wait->run);
        if (!run_is_in_scope(wait->run)) {
            *mismatch = RUN_OUT_OF_SCOPE;
        } else if (!asked_about || screen_diff_has_change(asked_about, screen)) {
            asked_about = screen_copy(arena, screen);
            if (!side_step_ask(mismatch, wait, question, error))
                return false;
        }
        if (!*mismatch || !may_try_again(wait, deadline))
            return true;
        if (!await_change(wait, deadline, error))
            return false;
    }
}

typedef struct {
    const Wait *wait;
    CheckList *check; /* a list of one */
} AbsentSearch;

static const char *find_presence(const AbsentSearch *search, Arena *arena, const Screen *screen)
{
    if (!run_is_in_scope(search->wait->run))
        return RUN_OUT_OF_SCOPE;
    return check_list_find_mismatch(arena, search->check, screen);
}

static bool may_be_present(void *context, const Screen *screen)
{
    g_autoptr(Arena) arena = arena_new();
    return find_presence(context, arena, screen) != NULL;
}

/* Where the text is found, waits for it to go, and then searches the whole page again. */
static bool wait_for_absence(const char **mismatch, const Wait *wait, const Check *check,
                             GError **error)
{
    Arena *arena = wait->step->arena;
    const Deadline deadline = deadline_for(wait, check->timeout_seconds);
    const char *text = wording_fill(arena, check->sign->text, check->values);
    AbsentSearch search = {wait, arena_list(arena)};
    g_ptr_array_add(search.check, (void *)check);
    const SweepOptions options = {wait, arena_printf(arena, "Check that \"%s\" is absent", text),
                                  may_be_present, &search, .skips_sideways = false};
    for (;;) {
        SweepResult result;
        if (!sweep_page(&result, &options, error))
            return false;
        *mismatch = NULL;
        if (result.gap && !result.is_found)
            *mismatch = arena_printf(
                arena, "the page may have \"%s\" where it was not searched: %s", text, result.gap);
        if (!result.is_found)
            return true;
        if (!wait_until(mismatch, wait, deadline, test_checks, search.check, error))
            return false;
        if (*mismatch)
            return true;
    }
}

/* All that one screen can show must hold on the same screen, and comes first, because a question
 * takes time and a scroll may end a toast. */
bool wait_for_checks(const char **mismatch, const Wait *wait, const CheckList *checks,
                     GError **error)
{
    const guint count = checks ? checks->len : 0;
    CheckList *so_far = arena_list(wait->step->arena);
    *mismatch = NULL;
    for (guint i = 0; i < count && !*mismatch; i++) {
        const Check *check = checks->pdata[i];
        g_ptr_array_add(so_far, (void *)check);
        if (!wait_until(mismatch, wait, deadline_for(wait, check->timeout_seconds), test_checks,
                        so_far, error))
            return false;
    }
    for (guint i = 0; i < count && !*mismatch; i++) {
        const Check *check = checks->pdata[i];
        if (check->sign->kind == CHECK_KIND(ASK) && !wait_for_yes(mismatch, wait, check, error))
            return false;
    }
    for (guint i = 0; i < count && !*mismatch; i++) {
        const Check *check = checks->pdata[i];
        if (check->sign->kind == CHECK_KIND(ABSENT) &&
            !wait_for_absence(mismatch, wait, check, error))
            return false;
    }
    return true;
}

/* Targets. */

typedef struct {
    const Run *run;
    const Pb__Target *target;
    const json_t *values;
    const ScreenElement *element; /* on the screen that was last tested */
} TargetSearch;

static bool can_scroll(Arena *arena, const Screen *screen)
{
    return screen->more || scroll_area_inner_lists(arena, screen, NULL)->len > 0;
}

static const char *test_target(void *context, Arena *arena, const Screen *screen)
{
    TargetSearch *search = context;
    const GPtrArray *found = target_find(arena, screen, search->target, search->values);
    if (found->len == 0)
        return arena_printf(arena, "%s%s",
                            target_advice_for_none(arena, screen, search->target, search->values),
                            can_scroll(arena, screen) ? "; scroll_to looks further" : "");
    if (found->len > 1)
        return target_advice_for_several(arena, screen, search->target, search->values);

    search->element = found->pdata[0];
    const char *name = target_describe(arena, search->target, search->values);
    if (search->element->id == 0)
        return arena_printf(arena, "%s is past the first %d elements; scroll it nearer the top",
                            name, screen->count);
    if (search->element->state & ELEMENT_DISABLED)
        return arena_printf(arena, "%s is disabled", name);
    if (search->element->state & ELEMENT_OBSCURED)
        return arena_printf(arena, "something is drawn over %s", name);
    return NULL;
}

static bool read_again(const Wait *wait, GError **error)
{
    if (!deadline_sleep(wait->run->deadline, STILL_MS, error))
        return false;
    g_autoptr(Arena) old_screens = arena_new();
    return device_refresh(wait->run->device, old_screens, true, error);
}

static bool has_same_centre(Rect a, Rect b)
{
    return rect_centre(a).x == rect_centre(b).x && rect_centre(a).y == rect_centre(b).y;
}

/* A timer's label grows and shrinks around a place that stays. */
static bool is_in_same_place(Rect a, Rect b)
{
    return (a.x == b.x && a.y == b.y) || has_same_centre(a, b);
}

bool wait_for_target(const ScreenElement **element, const char **mismatch, const Wait *wait,
                     const Pb__Target *target, const json_t *values, GError **error)
{
    Device *device = wait->run->device;
    const Deadline deadline = deadline_for(wait, CHECK_DEFAULT_TIMEOUT);
    const gint64 steady_screen_time = device_screen_time(device);
    TargetSearch search = {wait->run, target, values, NULL};
    Rect last_place = {0};
    *element = NULL;
    for (int tries = 0;; tries++) {
        if (!wait_until(mismatch, wait, deadline, test_target, &search, error))
            return false;
        if (*mismatch)
            return true;
        g_assert(search.element);
        /* The screen that the last step left was read twice, but without what changes by itself. */
        const bool is_known_still = device_screen_time(device) == steady_screen_time &&
                                    !(search.element->state & ELEMENT_VOLATILE) &&
                                    !run_screen(wait->run)->busy;
        if (is_known_still || (tries > 0 && is_in_same_place(last_place, search.element->rect))) {
            *element = search.element;
            return true;
        }
        if (tries > 0 && !may_try_again(wait, deadline)) {
            *mismatch = arena_printf(wait->step->arena, "%s keeps moving",
                                     target_describe(wait->step->arena, target, values));
            return true;
        }
        last_place = search.element->rect;
        if (!read_again(wait, error))
            return false;
    }
}

static bool has_reachable_match(void *context, const Screen *screen)
{
    const TargetSearch *search = context;
    if (!run_is_in_scope(search->run))
        return false;
    g_autoptr(Arena) arena = arena_new();
    const GPtrArray *found = target_find(arena, screen, search->target, search->values);
    for (guint i = 0; i < found->len; i++) {
        const ScreenElement *element = found->pdata[i];
        if (element->id > 0 && !(element->state & ELEMENT_OBSCURED))
            return true;
    }
    return false;
}

/* Up and down first, where most things are, so that a carousel on the way costs nothing. */
static bool search_page(SweepResult *result, SweepOptions options, GError **error)
{
    options.skips_sideways = true;
    if (!sweep_page(result, &options, error))
        return false;
    if (result->is_found || !result->has_skipped)
        return true;
    options.skips_sideways = false;
    return sweep_page(result, &options, error);
}

bool wait_scroll_to(const char **mismatch, const Wait *wait, const Pb__Target *target,
                    const json_t *values, GError **error)
{
    Arena *arena = wait->step->arena;
    const Deadline deadline = deadline_for(wait, CHECK_DEFAULT_TIMEOUT);
    TargetSearch search = {wait->run, target, values, NULL};
    const char *purpose = arena_printf(arena, "Find %s", target_describe(arena, target, values));
    const SweepOptions options = {wait, purpose, has_reachable_match, &search, false};
    const Screen *searched = NULL;
    SweepResult result = {0};
    for (;;) {
        if (!searched || screen_diff_has_change(searched, run_screen(wait->run))) {
            if (!search_page(&result, options, error))
                return false;
            searched = screen_copy(arena, run_screen(wait->run));
        }
        if (result.is_found || !may_try_again(wait, deadline))
            break;
        if (!await_change(wait, deadline, error))
            return false;
    }

    if (result.is_found)
        *mismatch = NULL;
    else if (!run_is_in_scope(wait->run))
        *mismatch = RUN_OUT_OF_SCOPE;
    else
        *mismatch = arena_printf(arena, "%s%s, %s",
                                 result.gap ? "after a search that stopped because "
                                            : "after scrolling through the page",
                                 result.gap ? result.gap : "",
                                 target_advice_for_none(arena, searched, target, values));
    return true;
}
