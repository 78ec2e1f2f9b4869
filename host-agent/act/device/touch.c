#include "device/touch.h"

#include "base/fault.h"
#include "device/keyboard.h"
#include "device/state.h"
#include "screen/rect.h"

/* How much of an area a swipe crosses. A swipe from the screen's edge would be a system gesture. */
enum { SWIPE_PERCENT = 60 };

/* How long to wait for a cover to go, in units of settle_ms. */
enum { COVER_WAIT_FACTOR = 2 };

static bool send_gesture(Device *device, Gesture gesture, GError **error)
{
    return device->driver->ops->touch(device->driver, gesture, error);
}

/* A snackbar or a banner often goes by itself. */
static bool wait_until_uncovered(Device *device, Arena *step, const ScreenElement **element,
                                 GError **error)
{
    const Screen *seen = device->screen;
    const gint64 seen_time = device->read_at;
    const ScreenElement *const target = *element;
    Deadline until = deadline_within(device->stop, device->settings.settle_ms * COVER_WAIT_FACTOR);
    while ((*element)->state & ELEMENT_OBSCURED) {
        if (deadline_left_ms(until) == 0)
            return FAULT(error, FAULT_ABORTED,
                         "something is drawn over it; dismiss that, scroll, or wait");
        if (!device_await_reaction(device, step, deadline_left_ms(until), error))
            return false;
        *element = device_find_again(device, step, seen, seen_time, target);
        if (!*element)
            return FAULT(error, FAULT_ABORTED,
                         "something was drawn over it, and then the screen changed; look again");
    }
    return true;
}

/* Makes sure that nothing covers `*element` at height `y`, and finds it again if that takes a new
 * screen. */
static bool uncover(Device *device, Arena *step, const ScreenElement **element, int y,
                    GError **error)
{
    if (keyboard_covers(device, *element, y) && !keyboard_move_away(device, step, element, error))
        return false;
    return wait_until_uncovered(device, step, element, error);
}

bool touch_uncover(Device *device, Arena *step, const ScreenElement **element, GError **error)
{
    return uncover(device, step, element, (*element)->touch.y, error);
}

bool device_tap_point(Device *device, Point point, GError **error)
{
    return send_gesture(device, (Gesture){.kind = GESTURE_TAP, .from = point}, error);
}

/* NULL if no list is in reach. */
static const ScreenElement *largest_list(const Screen *screen)
{
    const ScreenElement *largest = NULL;
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *element = &screen->elements[i];
        if (!(element->state & ELEMENT_SCROLLABLE) ||
            (element->state & (ELEMENT_COVERED | ELEMENT_OBSCURED)))
            continue;
        if (!largest || rect_area(element->gesture_area) > rect_area(largest->gesture_area))
            largest = element;
    }
    return largest;
}

/* The list that a swipe with no element is meant for; NULL if it is meant for the whole screen. */
static const ScreenElement *main_list(const Screen *screen)
{
    const ScreenElement *list = largest_list(screen);
    if (!list || screen->keyboard)
        return list;
    bool page_scrolls = screen->more != 0;
    bool is_large = rect_area(list->rect) * 4 > (gint64)screen->width * screen->height;
    return is_large && !page_scrolls ? list : NULL;
}

static Rect area_above_keyboard(const Screen *screen)
{
    int percent = screen->keyboard ? KEYBOARD_TOP_PERCENT : 100;
    return (Rect){0, 0, screen->width, screen->height * percent / 100};
}

/* Clears the way to `*element`. If that is NULL, sets it to the screen's main list, if any. A
 * keyboard that cannot be hidden then stays open, and the swipe goes above it. */
static bool prepare_swipe(Device *device, Arena *step, const ScreenElement **element,
                          GError **error)
{
    if (*element)
        return uncover(device, step, element, rect_bottom((*element)->rect), error);
    if (keyboard_can_be_hidden(device) && !keyboard_move_away(device, step, element, error))
        return false;
    *element = main_list(device->screen);
    return true;
}

static Gesture swipe_across(Rect area, Point direction, bool fling)
{
    Point centre = rect_centre(area);
    Point half = {direction.x * area.width * SWIPE_PERCENT / 200,
                  direction.y * area.height * SWIPE_PERCENT / 200};
    return (Gesture){
        .kind = fling ? GESTURE_FLING : GESTURE_SCROLL,
        .from = {centre.x - half.x, centre.y - half.y},
        .to = {centre.x + half.x, centre.y + half.y},
    };
}

bool device_swipe(Device *device, Arena *step, const ScreenElement *element, Point direction,
                  bool fling, GError **error)
{
    if (!prepare_swipe(device, step, &element, error))
        return false;
    Rect area = element ? element->gesture_area : area_above_keyboard(device->screen);
    DeviceDriver *driver = device->driver;
    const Point start = swipe_across(area, direction, fling).from;
    if (driver->ops->avoid_covers &&
        !driver->ops->avoid_covers(driver, element, start, &area, error))
        return false;
    return send_gesture(device, swipe_across(area, direction, fling), error);
}

/* A little past the target's middle, since a sortable list makes room only once the middle of a row
 * is crossed. */
static Point drop_point(const ScreenElement *element, const ScreenElement *target)
{
    const Point centre = rect_centre(target->rect);
    Point point = target->touch;
    /* A touch point that is off the middle is avoiding a cover, so it stays where it is. */
    if (rect_shares_line(element->rect, target->rect)) {
        int past = MIN(element->rect.width, target->rect.width) / 4;
        if (ABS(point.x - centre.x) <= 1)
            point.x += point.x > element->touch.x ? past : -past;
    } else {
        int past = MIN(element->rect.height, target->rect.height) / 4;
        if (ABS(point.y - centre.y) <= 1)
            point.y += point.y > element->touch.y ? past : -past;
    }
    return rect_holds(target->gesture_area, point) ? point : target->touch;
}

bool device_drag(Device *device, Arena *step, const ScreenElement *element,
                 const ScreenElement *target, GError **error)
{
    if (element == target)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "an element cannot be dragged to itself");
    const ScreenElement *ends[] = {element, target};
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        const Screen *seen = device->screen;
        const gint64 seen_time = device->read_at;
        if (!touch_uncover(device, step, &ends[i], error))
            return false;
        ends[1 - i] = device_find_again(device, step, seen, seen_time, ends[1 - i]);
        if (!ends[1 - i] || (i == 1 && (ends[0]->state & ELEMENT_OBSCURED)))
            return FAULT(error, FAULT_ABORTED,
                         "the screen changed before the drag, so it was not done");
    }
    return device_drag_points(device, ends[0]->touch, drop_point(ends[0], ends[1]), error);
}

bool device_drag_points(Device *device, Point from, Point to, GError **error)
{
    return send_gesture(device, (Gesture){.kind = GESTURE_DRAG, .from = from, .to = to}, error);
}
