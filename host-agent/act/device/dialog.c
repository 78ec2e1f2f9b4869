/* Answering dialogs. */
#include "base/fault.h"
#include "device/state.h"

/* NULL if the screen has none, or several. */
static const ScreenElement *only_field(const Screen *screen)
{
    const ScreenElement *field = NULL;
    for (int i = 0; i < screen->count; i++) {
        if (!(screen->elements[i].state & ELEMENT_EDITABLE))
            continue;
        if (field)
            return NULL;
        field = &screen->elements[i];
    }
    return field;
}

static bool type_into_dialog(Device *device, const char *text, GError **error)
{
    DeviceDriver *driver = device->driver;
    g_autoptr(Arena) arena = arena_new();
    /* With no dialog open, the text would go into a field of the page. */
    if (!driver->ops->dialog_text(driver, arena, error))
        return false;
    const ScreenElement *field = only_field(device->screen);
    if (!field)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "text is only for an alert that has one field");
    if (!(field->state & ELEMENT_FOCUSED) && !device_tap_point(device, field->touch, error))
        return false;
    const char *handle = driver->ops->focused_element(driver, arena, error);
    if (!handle)
        return false;
    return driver->ops->replace_text(driver, handle, text, error);
}

static bool fill_dialog(Device *device, const char *text, GError **error)
{
    if (device->driver->ops->fill_dialog)
        return device->driver->ops->fill_dialog(device->driver, text, error);
    return type_into_dialog(device, text, error);
}

bool device_answer_dialog(Device *device, bool accept, const char *text, GError **error)
{
    if (text && !fill_dialog(device, text, error))
        return false;
    return device->driver->ops->answer_dialog(device->driver, accept, error);
}
