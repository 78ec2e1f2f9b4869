#include "device/field.h"

#include "base/fault.h"
#include "device/settle.h"
#include "device/state.h"
#include "screen/rect.h"
#include "screen_diff/screen_diff.h"

#define NO_FOCUS "the field did not take the focus"

/* Falls back on its position, since an Android field loses its label once it has text. */
const ScreenElement *field_find(const Screen *before, const ScreenElement *field, const Screen *now)
{
    const ScreenElement *found = screen_diff_find_element(before, field, now);
    if (found || !g_str_equal(before->page, now->page))
        return found;
    for (int i = 0; i < now->count; i++) {
        const ScreenElement *element = &now->elements[i];
        if ((element->state & ELEMENT_EDITABLE) && rect_holds(element->rect, field->touch))
            return element;
    }
    return NULL;
}

/* Whether `handle` is a field of the latest screen other than `field` of `before`. */
static bool is_another_field(Device *device, const char *handle, const Screen *before,
                             const ScreenElement *field)
{
    Rect rect = device->driver->ops->element_rect(device->driver, handle);
    const Screen *now = device->screen;
    const ScreenElement *own = field_find(before, field, now);
    if (!own || rect_holds(rect, own->touch))
        return false;
    for (int i = 0; i < now->count; i++) {
        if ((now->elements[i].state & ELEMENT_EDITABLE) && rect_holds(rect, now->elements[i].touch))
            return true;
    }
    return false;
}

/* Returns the field's handle. A tap may leave the focus where it was, and the text must not go
 * there. */
static const char *check_focus_by_driver(Device *device, Arena *step, const Screen *before,
                                         const ScreenElement *field, GError **error)
{
    DeviceDriver *driver = device->driver;
    const char *handle = driver->ops->focused_element(driver, step, error);
    if (!handle)
        return NULL;
    if ((field->state & ELEMENT_FOCUSED) || !is_another_field(device, handle, before, field))
        return handle;

    /* The keyboard may have moved the fields, so check again on a new screen. */
    if (!device_settle(device, step, error))
        return NULL;
    handle = driver->ops->focused_element(driver, step, error);
    if (!handle)
        return NULL;
    if (is_another_field(device, handle, before, field))
        return FAULT_NULL(error, FAULT_ABORTED, NO_FOCUS);
    return handle;
}

/* A page may take the focus back, or give it to another field. */
static bool check_focus_on_screen(Device *device, Arena *step, const Screen *before,
                                  const ScreenElement *field, GError **error)
{
    if (!settle_read_once(device, step, error))
        return false;
    const ScreenElement *own = field_find(before, field, device->screen);
    if (own && !(own->state & ELEMENT_FOCUSED))
        return FAULT(error, FAULT_ABORTED, NO_FOCUS);
    return true;
}

bool field_fill(Device *device, Arena *step, const ScreenElement *field, const char *text,
                GError **error)
{
    const Screen *before = device->screen;
    if (!(field->state & ELEMENT_FOCUSED) && !device_press(device, step, field, DEVICE_TAP, error))
        return false;
    const char *handle = NULL;
    if (device->driver->ops->focused_element) {
        handle = check_focus_by_driver(device, step, before, field, error);
        if (!handle)
            return false;
    } else if (!check_focus_on_screen(device, step, before, field, error)) {
        return false;
    }
    return device->driver->ops->replace_text(device->driver, handle, text, error);
}
