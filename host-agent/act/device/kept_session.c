#include "device/kept_session.h"

#include "device/state.h"
#include "driver/appium_driver.h"

struct KeptSession {
    KeepSessions where;
    DeviceDriver *driver; /* NULL while no session is kept */
    Arena *arena;         /* owns the driver and the texts below */
    const char *start_app;
    const char *phone_app; /* the app to restart; NULL in a browser */
};

KeptSession *kept_session_new(KeepSessions where)
{
    KeptSession *kept = g_new0(KeptSession, 1);
    kept->where = where;
    return kept;
}

static void end_session(KeptSession *kept)
{
    if (!kept->driver)
        return;
    kept->driver->ops->close(kept->driver);
    arena_free(kept->arena);
    *kept = (KeptSession){.where = kept->where};
}

void kept_session_free(KeptSession *kept)
{
    end_session(kept);
    g_free(kept);
}

static bool reset(const KeptSession *kept, const char *next_app)
{
    DeviceDriver *driver = kept->driver;
    if (!kept->phone_app)
        return driver->ops->reset_browser(driver);
    if (g_strcmp0(kept->start_app, next_app) != 0)
        return false;
    return driver->ops->restart_app(driver, kept->phone_app, NULL);
}

bool kept_session_take(KeptSession *kept, Device *device)
{
    if (!kept->driver)
        return false;
    appium_driver_set_stop(kept->driver, device->stop);
    if (!reset(kept, device->start_app)) {
        end_session(kept);
        return false;
    }
    device->driver = g_steal_pointer(&kept->driver);
    device->driver_arena = g_steal_pointer(&kept->arena);
    return true;
}

void kept_session_put(KeptSession *kept, Device *device)
{
    if (kept->where == KEEP_NOWHERE || !device->screen || device->settings.driver)
        return;
    const char *phone_app = NULL;
    if (!device->driver->ops->reset_browser) {
        phone_app = device_task_app(device);
        if (kept->where != KEEP_EVERYWHERE || !phone_app)
            return;
    }
    /* The task's own deadline refers to its lease, which ends with the task. */
    appium_driver_set_stop(device->driver, DEADLINE_NEVER);
    kept->driver = g_steal_pointer(&device->driver);
    kept->arena = g_steal_pointer(&device->driver_arena);
    kept->start_app = arena_strdup(kept->arena, device->start_app);
    kept->phone_app = arena_strdup(kept->arena, phone_app);
}
