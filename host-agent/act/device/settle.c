#include "device/settle.h"

#include "base/fault.h"
#include "base/retry.h"
#include "device/mask_split_secret.h"
#include "device/state.h"
#include "driver/appium_driver.h"
#include "screen_diff/screen_diff.h"

#include <string.h>

enum {
    /* Two reads within one frame of an animation would be equal. */
    STEADY_SPAN_MS = 34,
    BUSY_TIMEOUT_FACTOR = 5,
    STALE_MS = 200,     /* a screen that is older is read again, */
    STALE_PER_READ = 5, /* if it is also this many times as old as a read is long */
};

/* One read of the screen, in an arena of its own. */
typedef struct {
    Arena *arena;
    PageSource source;
    Screen *screen;
    guint32 milliseconds;
} ScreenRead;

static void screen_read_clear(ScreenRead *read)
{
    arena_free(read->arena);
    *read = (ScreenRead){0};
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScreenRead, screen_read_clear)

static bool fetch_source(ScreenRead *read, Device *device, GError **error)
{
    screen_read_clear(read);
    read->arena = arena_new();
    gint64 start = g_get_monotonic_time();
    if (!device->driver->ops->read_source(device->driver, read->arena, device->screen,
                                          &read->source, error))
        return false;
    read->milliseconds = deadline_elapsed_ms(start);
    return true;
}

/* Saves parsing a source that has not changed. */
static bool reuse_screen(ScreenRead *read, ScreenRead *previous)
{
    if (!previous || !previous->screen || strcmp(read->source.text, previous->source.text) != 0)
        return false;
    arena_free(read->arena);
    read->arena = g_steal_pointer(&previous->arena);
    read->source = previous->source;
    read->screen = previous->screen;
    return true;
}

static bool parse_source(ScreenRead *read, Device *device, GError **error)
{
    const char *text = read->source.text;
    read->screen = screen_parse(read->arena, text, strlen(text), device->secrets, error);
    if (!read->screen)
        return false;
    mask_split_secret(read->arena, read->screen, device->secrets);
    DeviceDriver *driver = device->driver;
    if (!device->settings.driver)
        appium_driver_set_platform(driver, read->screen->kind);
    if (!read->screen->app && driver->ops->foreground_app) {
        read->screen->app = driver->ops->foreground_app(driver, read->arena);
        read->screen->place = read->screen->app;
    }
    return true;
}

static bool fail_to_read(const Device *device, const GError *cause, GError **error)
{
    if (!deadline_check(device->stop, error))
        return false;
    return FAULT(error, FAULT_UNAVAILABLE, "cannot read the screen: %s", cause->message);
}

static void observe_read(Device *device, Screen *screen)
{
    guint action_count = device->driver->ops->action_count(device->driver);
    gint64 now_ms = g_get_monotonic_time() / G_TIME_SPAN_MILLISECOND;
    volatility_observe(device->volatility, screen, now_ms,
                       action_count != device->read_action_count);
    device->read_action_count = action_count;
    messages_observe(&device->messages, screen);
}

/* A source that does not parse is read again, since a driver may return an empty or truncated one
 * during a transition. `previous` may be NULL. */
static bool read_screen(ScreenRead *read, Device *device, ScreenRead *previous, GError **error)
{
    Retry retry = {.first_ms = 100, .longest_ms = 1000, .limit = 3};
    for (;;) {
        g_autoptr(GError) cause = NULL;
        if (!fetch_source(read, device, &cause))
            return fail_to_read(device, cause, error);
        if (reuse_screen(read, previous) || parse_source(read, device, &cause)) {
            observe_read(device, read->screen);
            return true;
        }
        if (!retry_wait(&retry, device->stop, RETRY_BY_POLICY))
            return fail_to_read(device, cause, error);
    }
}

/* Makes it the device's screen. The old one moves to `step`. */
static void keep_screen(Device *device, Arena *step, ScreenRead *read)
{
    messages_add_to(&device->messages, read->arena, read->screen);
    if (device->screen_arena)
        arena_adopt(step, device->screen_arena, (GDestroyNotify)arena_free);
    device->screen_arena = g_steal_pointer(&read->arena);
    device->screen = read->screen;
    device->is_blocked = read->source.is_browser_dialog;
    device->read_at = g_get_monotonic_time();
    device->read_ms = read->milliseconds;
}

bool settle_read_once(Device *device, Arena *step, GError **error)
{
    g_auto(ScreenRead) read = {0};
    if (!read_screen(&read, device, NULL, error))
        return false;
    keep_screen(device, step, &read);
    return true;
}

bool device_refresh(Device *device, Arena *step, bool is_vital, GError **error)
{
    guint32 age_ms = deadline_elapsed_ms(device->read_at);
    bool is_stale = age_ms > STALE_MS && age_ms > device->read_ms * STALE_PER_READ;
    if (!is_vital && !is_stale)
        return true;
    return settle_read_once(device, step, error);
}

typedef struct {
    gint64 unchanged_ms; /* when to give up if the screen stays as it was */
    gint64 busy_ms;      /* and if it keeps changing, or shows a spinner */
    bool counts_volatile_change;
} Wait;

/* The first screen counts as changed once it shows anything. */
static bool has_changed(const Screen *before, const Screen *now, Wait wait)
{
    if (!before)
        return now->count > 0;
    for (int i = 0; wait.counts_volatile_change && i < MIN(before->count, now->count); i++) {
        const ScreenElement *old = &before->elements[i], *new = &now->elements[i];
        if (g_strcmp0(old->label, new->label) != 0 || g_strcmp0(old->value, new->value) != 0)
            return true;
    }
    return screen_diff_has_change(before, now);
}

static bool settle(Device *device, Arena *step, Wait wait, GError **error)
{
    DeviceDriver *driver = device->driver;
    const gint64 start = g_get_monotonic_time();
    Retry pace = {.first_ms = 20, .longest_ms = 200};
    g_auto(ScreenRead) latest = {0};
    gint64 first_seen_ms = 0;
    const guint messages_before = device->messages.count;
    for (;;) {
        /* A slow read shows the screen as it was when the read began. */
        gint64 now_ms = deadline_elapsed_ms(start);
        g_auto(ScreenRead) previous = latest;
        latest = (ScreenRead){0};
        if (!read_screen(&latest, device, &previous, error))
            return false;
        if (!previous.screen || screen_diff_has_change(previous.screen, latest.screen))
            first_seen_ms = now_ms;

        bool changed = has_changed(device->screen, latest.screen, wait) ||
                       device->messages.count > messages_before;
        bool may_be_final =
            changed && !latest.screen->busy && !volatility_needs_more_reads(device->volatility);
        bool is_steady = may_be_final && now_ms - first_seen_ms >= STEADY_SPAN_MS;
        if (is_steady || now_ms >= (changed ? wait.busy_ms : wait.unchanged_ms)) {
            keep_screen(device, step, &latest);
            device->settled_action_count = driver->ops->action_count(driver);
            return true;
        }
        if (!changed && driver->ops->follow_new_tab)
            driver->ops->follow_new_tab(driver);

        gint64 pause_ms = RETRY_BY_POLICY;
        if (may_be_final)
            pause_ms = MAX(first_seen_ms + STEADY_SPAN_MS - deadline_elapsed_ms(start), 0);
        if (!retry_wait(&pace, device->stop, pause_ms))
            return deadline_check(device->stop, error);
    }
}

bool settle_first_screen(Device *device, GError **error)
{
    gint64 settle_ms = device->settings.settle_ms;
    return settle(device, NULL, (Wait){settle_ms, settle_ms * BUSY_TIMEOUT_FACTOR, false}, error);
}

bool device_settle(Device *device, Arena *step, GError **error)
{
    if (device->settled_action_count == device->driver->ops->action_count(device->driver))
        return true;
    /* A spinner that has outlasted one whole wait is part of the page. */
    gint64 settle_ms = device->settings.settle_ms;
    gint64 busy_ms = device->screen->busy ? settle_ms : settle_ms * BUSY_TIMEOUT_FACTOR;
    return settle(device, step, (Wait){settle_ms, busy_ms, false}, error);
}

bool device_await_still(Device *device, Arena *step, GError **error)
{
    return settle(device, step, (Wait){STEADY_SPAN_MS, device->settings.settle_ms, false}, error);
}

bool device_await_change(Device *device, Arena *step, gint64 timeout_ms, GError **error)
{
    return settle(device, step, (Wait){timeout_ms, timeout_ms, true}, error);
}

bool device_await_reaction(Device *device, Arena *step, gint64 timeout_ms, GError **error)
{
    return settle(device, step, (Wait){timeout_ms, timeout_ms, false}, error);
}

const Screen *device_screen(const Device *device)
{
    return device->screen;
}

gint64 device_screen_time(const Device *device)
{
    return device->read_at;
}

gint64 device_screen_ms_since(const Device *device, gint64 seen_time)
{
    return (device->read_at - seen_time) / G_TIME_SPAN_MILLISECOND;
}

void device_start_action(Device *device)
{
    messages_forget(&device->messages);
    device->start_action_count = device->driver->ops->action_count(device->driver);
    device->approved_screen = NULL;
}

void device_require_same_screen(Device *device)
{
    device->approved_screen = device->screen;
    device->approved_screen_time = device->read_at;
}

bool device_is_blocked(const Device *device)
{
    return device->is_blocked;
}

GBytes *device_screenshot(Device *device, Arena *arena, GError **error)
{
    return device->driver->ops->screenshot(device->driver, arena, error);
}
