/* Reading the screen, and knowing when it is steady. */
#include "base/fault.h"
#include "base/retry.h"
#include "device/session.h"
#include "screen_diff/screen_diff.h"

#include <string.h>

enum {
    /* Two reads within one frame of an animation would be alike. */
    STEADY_SPAN_MS = 34,
    BUSY_PATIENCE_FACTOR = 5,
    STALE_MS = 1500,    /* a screen that is older is read again, */
    STALE_PER_READ = 5, /* if it is also this many times as old as a read is long */
};

/* One read of the screen, in an arena of its own. */
typedef struct {
    Arena *arena;
    const char *source;
    Screen *screen;
    bool blocked;
    guint32 milliseconds;
} Look;

static void look_clear(Look *look)
{
    arena_free(look->arena);
    *look = (Look){0};
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Look, look_clear)

/* No script runs while a browser's dialog is open, so this stands in for what the script returns.
 * Nor can the page be asked for its address, and it need not be the page that was last seen.
 */
static const char *dialog_source(Device *device, Arena *arena, GError **error)
{
    const json_t *text = appium_read(device->appium, arena, "/alert/text", NULL, error);
    if (!text)
        return NULL;
    const Screen *behind = device->screen;
    int width = behind ? MAX(behind->width, 1) : 1, height = behind ? MAX(behind->height, 1) : 1;
    json_t *page =
        json_pack("{ss ss si si s[{ss sO s{sisi} s{}}]}", "title", "Dialog", "url", "about:dialog",
                  "width", width, "height", height, "items", "role", "dialog", "label", text, "box",
                  "right", width, "bottom", height, "touch");
    return json_doc_dump(arena, json_doc_adopt(arena, page));
}

static const char *read_source(Look *look, Device *device, GError **error)
{
    g_autoptr(GError) cause = NULL;
    const json_t *value = device->kind == SCREEN_WEB
                              ? appium_read(device->appium, look->arena, APPIUM_EXECUTE,
                                            appium_script(screen_web_script(), "[]"), &cause)
                              : appium_read(device->appium, look->arena, "/source", NULL, &cause);
    if (value)
        return json_is_string(value) ? json_string_value(value) : "";
    if (fault_is(cause, FAULT_NOT_FOUND) && device_follow_tab(device, true))
        return ""; /* the tab has closed itself, and the next try reads another */
    if (!fault_is(cause, FAULT_ABORTED))
        return FAULT_NULL(error, cause->code, "%s", cause->message);
    look->blocked = true;
    return dialog_source(device, look->arena, error);
}

/* Older versions of WebDriverAgent leave the bundle id out of the source. */
static void name_ios_app(Look *look, Device *device)
{
    if (look->screen->kind != SCREEN_IOS || look->screen->app)
        return;
    const json_t *info = appium_read(device->appium, look->arena, APPIUM_EXECUTE,
                                     appium_script("mobile: activeAppInfo", "[]"), NULL);
    look->screen->app = look->screen->place = json_doc_text(info, "bundleId");
}

/* A driver may answer with an empty or cut-off source while the screen is in transition. If the
 * source is that of `earlier`, which may be NULL, its screen is taken over and not parsed again. */
static bool look_once(Look *look, Device *device, Look *earlier, GError **error)
{
    Retry retry = {.first_ms = 100, .longest_ms = 1000, .limit = 3};
    for (;;) {
        g_autoptr(GError) cause = NULL;
        look_clear(look);
        look->arena = arena_new();
        gint64 start = g_get_monotonic_time();
        const char *source = read_source(look, device, &cause);
        look->milliseconds = deadline_elapsed_ms(start);
        look->source = source;
        if (source && earlier && earlier->screen && strcmp(source, earlier->source) == 0) {
            arena_free(look->arena);
            look->arena = g_steal_pointer(&earlier->arena);
            look->source = earlier->source;
            look->screen = earlier->screen;
            return true;
        }
        if (source)
            look->screen =
                screen_parse(look->arena, source, strlen(source), device->settings.secrets, &cause);
        if (look->screen) {
            name_ios_app(look, device);
            return true;
        }
        g_assert(cause);
        if (!source || !retry_wait(&retry, device->stop, RETRY_BY_POLICY))
            return deadline_check(device->stop, error) &&
                   FAULT(error, FAULT_UNAVAILABLE, "cannot read the screen: %s", cause->message);
    }
}

static void keep(Device *device, Arena *step, Look *look)
{
    if (device->screen_arena)
        arena_adopt(step, device->screen_arena, (GDestroyNotify)arena_free);
    device->screen_arena = g_steal_pointer(&look->arena);
    device->screen = look->screen;
    device->kind = look->screen->kind;
    device->blocked = look->blocked;
    device->looked_at = g_get_monotonic_time();
    device->look_ms = look->milliseconds;
}

bool device_glance(Device *device, Arena *step, GError **error)
{
    g_auto(Look) look = {0};
    if (!look_once(&look, device, NULL, error))
        return false;
    keep(device, step, &look);
    return true;
}

bool device_refresh(Device *device, Arena *step, bool is_vital, GError **error)
{
    guint32 age_ms = deadline_elapsed_ms(device->looked_at);
    bool is_due = is_vital || (age_ms > STALE_MS && age_ms > device->look_ms * STALE_PER_READ);
    return !is_due || device_glance(device, step, error);
}

/* The first screen counts as changed once it shows anything. */
static bool has_changed(const Screen *before, const Screen *now)
{
    return before ? screen_diff_has_change(before, now) : now->count > 0;
}

static bool settle(Device *device, Arena *step, gint64 quiet_ms, gint64 busy_ms, GError **error)
{
    const gint64 start = g_get_monotonic_time();
    Retry pace = {.first_ms = 20, .longest_ms = 200};
    g_auto(Look) latest = {0};
    gint64 first_seen_ms = 0;
    for (;;) {
        /* A slow read shows the screen as it was when the read began. */
        gint64 now_ms = deadline_elapsed_ms(start);
        g_auto(Look) earlier = latest;
        latest = (Look){0};
        if (!look_once(&latest, device, &earlier, error))
            return false;
        bool repeats = earlier.screen && screen_equal(earlier.screen, latest.screen);
        if (!repeats)
            first_seen_ms = now_ms;

        bool changed = has_changed(device->screen, latest.screen);
        bool may_be_final = changed && !latest.screen->busy;
        gint64 patience_ms = changed ? busy_ms : quiet_ms;
        if ((may_be_final && now_ms - first_seen_ms >= STEADY_SPAN_MS) || now_ms >= patience_ms) {
            keep(device, step, &latest);
            device->actions_seen = appium_action_count(device->appium);
            return true;
        }
        if (!changed)
            device_follow_tab(device, false);
        gint64 confirm_in_ms = first_seen_ms + STEADY_SPAN_MS - deadline_elapsed_ms(start);
        if (!retry_wait(&pace, device->stop,
                        may_be_final ? MAX(confirm_in_ms, 0) : RETRY_BY_POLICY))
            return deadline_check(device->stop, error);
    }
}

bool device_first_look(Device *device, GError **error)
{
    gint64 quiet_ms = device->settings.settle_ms;
    return settle(device, NULL, quiet_ms, quiet_ms * BUSY_PATIENCE_FACTOR, error);
}

bool device_settle(Device *device, Arena *step, GError **error)
{
    if (device->actions_seen == appium_action_count(device->appium))
        return true;
    /* A spinner that has outlasted one whole wait is part of the page. */
    gint64 quiet_ms = device->settings.settle_ms;
    gint64 busy_ms = device->screen->busy ? quiet_ms : quiet_ms * BUSY_PATIENCE_FACTOR;
    return settle(device, step, quiet_ms, busy_ms, error);
}

bool device_await_change(Device *device, Arena *step, gint64 patience_ms, GError **error)
{
    return settle(device, step, patience_ms, patience_ms, error);
}

const Screen *device_screen(const Device *device)
{
    return device->screen;
}

bool device_is_blocked(const Device *device)
{
    return device->blocked;
}

GBytes *device_screenshot(Device *device, Arena *arena, GError **error)
{
    g_autoptr(Arena) scratch = arena_new();
    const json_t *value = appium_read(device->appium, scratch, "/screenshot", NULL, error);
    if (!value)
        return NULL;
    gsize size = 0;
    guchar *png = g_base64_decode(json_is_string(value) ? json_string_value(value) : "", &size);
    return arena_adopt(arena, g_bytes_new_take(png, size), (GDestroyNotify)g_bytes_unref);
}
