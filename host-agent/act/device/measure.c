/* What `doctor` finds out about a device. */
#include "device/state.h"

/* The fastest of a few, since the first often pays for warming up. A slow device gets one try. */
enum { TRIES = 3, SLOW_MS = 3000 };

typedef bool Read(Device *device, Arena *arena, DeviceMeasurement *measurement, GError **error);

static bool read_source(Device *device, Arena *arena, DeviceMeasurement *measurement,
                        GError **error)
{
    PageSource source;
    if (!device->driver->ops->read_source(device->driver, arena, device->screen, &source, error))
        return false;
    measurement->source = source.text;
    return true;
}

static bool read_screenshot(Device *device, Arena *arena,
                            DeviceMeasurement *measurement G_GNUC_UNUSED, GError **error)
{
    return device->driver->ops->screenshot(device->driver, arena, error) != NULL;
}

static bool time_read(guint32 *milliseconds, Read *read, Device *device, Arena *arena,
                      DeviceMeasurement *measurement, GError **error)
{
    guint32 fastest_ms = G_MAXUINT32;
    for (int i = 0; i < TRIES && (i == 0 || fastest_ms < SLOW_MS); i++) {
        const gint64 start = g_get_monotonic_time();
        if (!read(device, arena, measurement, error))
            return false;
        const guint32 elapsed_ms = deadline_elapsed_ms(start);
        fastest_ms = MIN(fastest_ms, elapsed_ms);
    }
    *milliseconds = fastest_ms;
    return true;
}

bool device_measure(Device *device, Arena *arena, DeviceMeasurement *measurement, GError **error)
{
    DeviceDriver *driver = device->driver;
    *measurement = (DeviceMeasurement){0};
    if (driver->ops->session_capabilities)
        measurement->capabilities =
            json_doc_adopt(arena, json_deep_copy(driver->ops->session_capabilities(driver)));
    if (!time_read(&measurement->source_ms, read_source, device, arena, measurement, error))
        return false;
    g_autoptr(GError) cause = NULL;
    if (!time_read(&measurement->screenshot_ms, read_screenshot, device, arena, measurement,
                   &cause))
        measurement->screenshot_error = arena_strdup(arena, cause->message);
    return true;
}
