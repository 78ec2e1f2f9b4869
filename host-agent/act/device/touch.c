/* Where taps and swipes go. */
#include "device/keyboard.h"
#include "device/state.h"
#include "screen/rect.h"

/* How much of an area a swipe crosses. A swipe from the screen's edge would be a system gesture. */
enum { SWIPE_PERCENT = 60 };

static bool send_gesture(Device *device, Gesture gesture, GError **error)
{
    return device->driver->ops->touch(device->driver, gesture, error);
}

bool device_press(Device *device, Arena *step, const ScreenElement *element, DevicePress press,
                  GError **error)
{
    static const GestureKind gestures[] = {
        [DEVICE_TAP] = GESTURE_TAP,
        [DEVICE_DOUBLE_TAP] = GESTURE_DOUBLE_TAP,
        [DEVICE_LONG_PRESS] = GESTURE_LONG_PRESS,
    };
    if (keyboard_covers(device, element, element->touch.y) &&
        !keyboard_move_away(device, step, &element, error))
        return false;
    return send_gesture(device, (Gesture){.kind = gestures[press], .from = element->touch}, error);
}

bool device_tap_point(Device *device, Point point, GError **error)
{
    return send_gesture(device, (Gesture){.kind = GESTURE_TAP, .from = point}, error);
}

static Rect largest_list(const Screen *screen)
{
    Rect largest = {0};
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *element = &screen->elements[i];
        if ((element->state & ELEMENT_SCROLLABLE) && !(element->state & ELEMENT_COVERED) &&
            rect_area(element->rect) > rect_area(largest))
            largest = element->rect;
    }
    return largest;
}

/* Where to swipe when no element is given. */
static Rect main_area(const Screen *screen)
{
    Rect list = largest_list(screen);
    if (screen->keyboard && !rect_is_empty(list))
        return list;
    if (screen->keyboard)
        return (Rect){0, 0, screen->width, screen->height * KEYBOARD_TOP_PERCENT / 100};
    Rect whole = {0, 0, screen->width, screen->height};
    bool page_scrolls = screen->more != 0;
    if (!page_scrolls && rect_area(list) * 4 > rect_area(whole))
        return list;
    return whole;
}

/* With no element, a keyboard that cannot be hidden stays open, and the swipe goes above it. */
static bool must_hide_keyboard(Device *device, const ScreenElement *element)
{
    if (!element)
        return keyboard_can_be_hidden(device);
    return keyboard_covers(device, element, rect_bottom(element->rect));
}

bool device_swipe(Device *device, Arena *step, const ScreenElement *element, Point direction,
                  bool fling, GError **error)
{
    if (must_hide_keyboard(device, element) && !keyboard_move_away(device, step, &element, error))
        return false;

    Rect area = element ? element->rect : main_area(device->screen);
    Point centre = rect_centre(area);
    Point half = {direction.x * area.width * SWIPE_PERCENT / 200,
                  direction.y * area.height * SWIPE_PERCENT / 200};
    const Gesture gesture = {
        .kind = fling ? GESTURE_FLING : GESTURE_SCROLL,
        .from = {centre.x - half.x, centre.y - half.y},
        .to = {centre.x + half.x, centre.y + half.y},
    };
    return send_gesture(device, gesture, error);
}
