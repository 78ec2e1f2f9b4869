#include "device/early_screenshot.h"

#include "device/state.h"
#include "driver/capabilities.h"

/* Beside a quicker read, there is too little time to save. */
enum { QUICK_READ_MS = 100 };

struct EarlyScreenshot {
    DeviceDriver *driver;
    GBytes *(*take)(DeviceDriver *driver, Arena *arena); /* a read may replace the driver's `ops` */
    GThread *thread;
    GBytes *png; /* NULL if it failed, and then the step takes its own */
};

static void *capture(void *context)
{
    EarlyScreenshot *screenshot = context;
    g_autoptr(Arena) arena = arena_new();
    GBytes *png = screenshot->take(screenshot->driver, arena);
    screenshot->png = png ? g_bytes_ref(png) : NULL;
    return NULL;
}

EarlyScreenshot *early_screenshot_start(Device *device)
{
    if (!device->expects_screenshot || !device->driver->ops->concurrent_screenshot ||
        device->read_ms < QUICK_READ_MS)
        return NULL;
    /* A device cloud may not take two commands at once. */
    if (!capabilities_ask_for_own_phone(device->settings.capabilities))
        return NULL;
    EarlyScreenshot *screenshot = g_new0(EarlyScreenshot, 1);
    screenshot->driver = device->driver;
    screenshot->take = device->driver->ops->concurrent_screenshot;
    screenshot->thread = g_thread_new("screenshot", capture, screenshot);
    return screenshot;
}

static void finish(EarlyScreenshot *screenshot)
{
    if (screenshot->thread)
        g_thread_join(g_steal_pointer(&screenshot->thread));
}

void early_screenshot_free(EarlyScreenshot *screenshot)
{
    finish(screenshot);
    g_clear_pointer(&screenshot->png, g_bytes_unref);
    g_free(screenshot);
}

void early_screenshot_keep(EarlyScreenshot *screenshot, Device *device)
{
    if (!screenshot)
        return;
    finish(screenshot);
    device->early_png = arena_adopt(device->screen_arena, g_steal_pointer(&screenshot->png),
                                    (GDestroyNotify)g_bytes_unref);
}

void device_expect_screenshot(Device *device, bool is_expected)
{
    device->expects_screenshot = is_expected;
}

GBytes *device_screenshot(Device *device, Arena *arena, GError **error)
{
    DeviceDriver *driver = device->driver;
    GBytes *early = g_steal_pointer(&device->early_png);
    if (early && device->read_action_count == driver->ops->action_count(driver))
        return arena_adopt(arena, g_bytes_ref(early), (GDestroyNotify)g_bytes_unref);
    return driver->ops->screenshot(driver, arena, error);
}
