/* Giving a file to an app. */
#include "base/fault.h"
#include "base/file.h"
#include "device/state.h"
#include "device/touch.h"

/* The page's own button opens a file chooser, which the driver answers in the user's place. */
static bool upload_through_chooser(Device *device, const ScreenElement *element,
                                   const FileContent *content, GError **error)
{
    DeviceDriver *driver = device->driver;
    bool needs_tap = false;
    if (!driver->ops->expect_file_chooser(driver, element->touch, &needs_tap, error))
        return false;
    if (needs_tap && !device_tap_point(device, element->touch, error))
        return false;
    return driver->ops->choose_file(driver, content, error);
}

bool device_upload(Device *device, Arena *step, const ScreenElement *element,
                   const UploadFile *file, const char **location, GError **error)
{
    *location = NULL;
    if (element->state & ELEMENT_DISABLED)
        return FAULT(error, FAULT_ABORTED, "element %d is disabled", element->id);
    /* The reason is left out, since it names the path, which the model must not learn. */
    const GString *bytes = file_read(step, file->path, UPLOAD_FILE_MAX_MIB, NULL);
    if (!bytes)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "the file \"%s\" can no longer be read, or has grown past %d MiB", file->name,
                     UPLOAD_FILE_MAX_MIB);
    const FileContent content = {
        .name = arena_adopt(step, g_filename_display_basename(file->path), g_free),
        .base64 = arena_adopt(step, g_base64_encode((guchar *)bytes->str, bytes->len), g_free),
    };
    if (!touch_uncover(device, step, &element, error))
        return false;

    DeviceDriver *driver = device->driver;
    if (driver->ops->choose_file)
        return upload_through_chooser(device, element, &content, error);
    const char *place = driver->ops->push_file(driver, device->screen->place, &content, error);
    if (!place)
        return false;
    *location = arena_printf(step, "%s in %s", screen_quote(step, content.name), place);
    return device_tap_point(device, element->touch, error);
}
