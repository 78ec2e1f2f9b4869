#include "device/keyboard.h"

#include "base/fault.h"
#include "device/state.h"
#include "screen/rect.h"

#define WOULD_NOT_CLOSE "the keyboard is in the way, and would not close"

bool device_press_key(Device *device, const char *key, GError **error)
{
    return device->driver->ops->press_key(device->driver, key, error);
}

bool device_hide_keyboard(Device *device, GError **error)
{
    return device->driver->ops->hide_keyboard(device->driver, error);
}

/* What a keyboard covers that the source leaves out; empty if there is none. */
static Rect area_not_in_source(Device *device)
{
    const Screen *screen = device->screen;
    Rect area = {0};
    if (screen->keyboard || !device->driver->ops->find_keyboard ||
        !device->driver->ops->find_keyboard(device->driver, &area))
        return (Rect){0};
    if (!rect_is_empty(area))
        return area;
    const int top = screen->height * KEYBOARD_TOP_PERCENT / 100;
    return (Rect){0, top, screen->width, screen->height - top};
}

static bool is_open_but_not_in_source(Device *device)
{
    return !rect_is_empty(area_not_in_source(device));
}

bool keyboard_covers(Device *device, const ScreenElement *element, int y)
{
    if (element->state & ELEMENT_COVERED)
        return true;
    if (y * 100 <= device->screen->height * KEYBOARD_TOP_PERCENT)
        return false;
    const Rect area = area_not_in_source(device);
    return !rect_is_empty(area) && y >= area.y;
}

bool keyboard_can_be_hidden(Device *device)
{
    if (device->driver->ops->hiding_keyboard_may_submit)
        return false;
    return device->screen->keyboard || is_open_but_not_in_source(device);
}

static bool hide_and_settle(Device *device, Arena *step, GError **error)
{
    if (!device_hide_keyboard(device, error))
        return false;
    return device_settle(device, step, error);
}

bool keyboard_move_away(Device *device, Arena *step, const ScreenElement **element, GError **error)
{
    /* Only the model may decide to submit a field. */
    if (device->driver->ops->hiding_keyboard_may_submit)
        return FAULT(error, FAULT_ABORTED,
                     "the keyboard covers it; scroll, use hide_keyboard, or press enter");
    const Screen *before = device->screen;
    const gint64 before_time = device->read_at;
    if (!hide_and_settle(device, step, error)) {
        g_prefix_error(error, WOULD_NOT_CLOSE ": ");
        return false;
    }
    if (*element) {
        *element = device_find_again(device, step, before, before_time, *element);
        if (!*element)
            return FAULT(
                error, FAULT_ABORTED,
                "the keyboard was in the way, and the screen changed when it closed; look again");
        if ((*element)->state & ELEMENT_COVERED)
            return FAULT(error, FAULT_ABORTED, WOULD_NOT_CLOSE);
    }
    if (is_open_but_not_in_source(device))
        return FAULT(error, FAULT_ABORTED, WOULD_NOT_CLOSE);
    return true;
}
