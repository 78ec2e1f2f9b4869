#include "driver/web_read.h"

#include "base/embedded.h"
#include "driver/webdriver.h"

extern const EmbeddedFile driver_guard_script[];

/* As in page/tap_guard.js. */
enum { LATE_CLICK_MS = 400 };

#define CALL_KEPT_SCRIPT "return window[Symbol.for(arguments[0])]?.(arguments[1]) ?? ''"

/* Sending and compiling the script takes a third of a read, so each page keeps it. It is under a
 * random key, and cannot be replaced. */
static const char *installer(Arena *arena)
{
    return arena_printf(
        arena,
        "function read() {\n%s\n}\n"
        "function guard() {\n%s\n}\n"
        "const run = (request) => guard(request, read);\n"
        "Reflect.defineProperty(window, Symbol.for(arguments[0]), { value: run });\n"
        "return run(arguments[1]);",
        screen_web_script(), driver_guard_script->data);
}

static bool run_script(DeviceDriver *driver, Arena *arena, const char *script, const Screen *last,
                       PageSource *source, GError **error)
{
    const WebReader *reader = &webdriver_of(driver)->reader;
    const Point point = reader->guarded_point;
    json_t *body = reader->has_guard ? appium_script(script, "[s{si si}]", reader->key, "x",
                                                     point.x, "y", point.y)
                                     : appium_script(script, "[s]", reader->key);
    return webdriver_read_source(driver, arena, APPIUM_EXECUTE, body, last, source, error);
}

bool web_read_page(DeviceDriver *driver, Arena *arena, const Screen *last, PageSource *source,
                   GError **error)
{
    WebReader *reader = &webdriver_of(driver)->reader;
    if (!reader->is_new_page) {
        if (!run_script(driver, arena, CALL_KEPT_SCRIPT, last, source, error))
            return false;
        if (*source->text)
            return true;
    }
    reader->is_new_page = false;
    return run_script(driver, arena, installer(arena), last, source, error);
}

void web_set_tap_guard(DeviceDriver *driver, Point point)
{
    WebReader *reader = &webdriver_of(driver)->reader;
    reader->has_guard = true;
    reader->guarded_point = point;
}

/* The script cannot run if the tap has opened a dialog or closed the tab. */
TapGuardResult web_remove_tap_guard(DeviceDriver *driver)
{
    WebReader *reader = &webdriver_of(driver)->reader;
    reader->has_guard = false;
    g_autoptr(Arena) arena = arena_new();
    json_t *body = appium_script(CALL_KEPT_SCRIPT, "[ss]", reader->key, "remove");
    const json_t *reply = webdriver_read(driver, arena, APPIUM_EXECUTE, body, NULL);

    reader->is_new_page = json_is_string(reply);
    const char *blocked = json_doc_text(reply, "blocked");
    if (g_strcmp0(blocked, "tap") == 0) {
        /* The next read ends the guard, which must first block the click too. */
        deadline_sleep(webdriver_of(driver)->stop, LATE_CLICK_MS, NULL);
        return TAP_BLOCKED;
    }
    return g_strcmp0(blocked, "click") == 0 ? TAP_CLICK_BLOCKED : TAP_NOT_BLOCKED;
}
