/* Taps and long presses on an element, which must not land on another if the screen moves. */
#include "base/fault.h"
#include "device/settle.h"
#include "device/state.h"
#include "device/touch.h"
#include "screen/rect.h"
#include "screen_diff/unchanged.h"

enum {
    LEAST_TRIES = 3,
    RETRY_PAUSE_MS = 50,
    MOVE_TOLERANCE_PIXELS = 4, /* how far a button that pulses or bobs moves between two reads */
};

typedef enum { PRESS_DONE, PRESS_TARGET_MOVED, PRESS_SCREEN_CHANGED, PRESS_FAILED } PressResult;

/* A touch point also moves when something has come to cover a part of the element. */
static bool stays_in_place(const ScreenElement *before, const ScreenElement *now)
{
    if (now->state & ELEMENT_OBSCURED)
        return false;
    const int distance =
        MAX(ABS(now->touch.x - before->touch.x), ABS(now->touch.y - before->touch.y));
    return distance <= (rect_equal(before->rect, now->rect) ? 0 : MOVE_TOLERANCE_PIXELS);
}

static bool is_still_approved(const Device *device)
{
    if (!device->approved_screen)
        return true;
    const gint64 elapsed_ms = device_screen_ms_since(device, device->approved_screen_time);
    return screen_is_unchanged(device->approved_screen, device->screen, elapsed_ms, false);
}

/* The read shows that the guard was set on `*element`, which is then that of the new screen. */
static PressResult read_and_press(Device *device, Arena *step, const ScreenElement **element,
                                  Gesture gesture, GError **error)
{
    const Screen *seen = device->screen;
    const gint64 seen_time = device->read_at;
    const ScreenElement *before = *element;
    if (!settle_read_once(device, step, error))
        return PRESS_FAILED;
    *element = device_find_again(device, step, seen, seen_time, before);
    if (!*element || !is_still_approved(device))
        return PRESS_SCREEN_CHANGED;
    if (!stays_in_place(before, *element))
        return PRESS_TARGET_MOVED;
    return device->driver->ops->touch(device->driver, gesture, error) ? PRESS_DONE : PRESS_FAILED;
}

static PressResult try_press(Device *device, Arena *step, const ScreenElement **element,
                             GestureKind kind, GError **error)
{
    DeviceDriver *driver = device->driver;
    if (!touch_uncover(device, step, element, error))
        return PRESS_FAILED;
    const Gesture gesture = {.kind = kind, .from = (*element)->touch};
    if (!driver->ops->set_tap_guard)
        return driver->ops->touch(driver, gesture, error) ? PRESS_DONE : PRESS_FAILED;

    driver->ops->set_tap_guard(driver, gesture.from);
    const PressResult result = read_and_press(device, step, element, gesture, error);
    const TapGuardResult guard = driver->ops->remove_tap_guard(driver);
    if (result != PRESS_DONE || guard == TAP_NOT_BLOCKED)
        return result;
    if (guard == TAP_BLOCKED)
        return PRESS_TARGET_MOVED;
    g_set_error(error, fault_quark(), FAULT_UNKNOWN,
                "it moved while it was touched, so the click was not sent to what took its place");
    return PRESS_FAILED;
}

bool device_press(Device *device, Arena *step, const ScreenElement *element, DevicePress press,
                  GError **error)
{
    static const GestureKind gestures[] = {
        [DEVICE_TAP] = GESTURE_TAP,
        [DEVICE_DOUBLE_TAP] = GESTURE_DOUBLE_TAP,
        [DEVICE_LONG_PRESS] = GESTURE_LONG_PRESS,
    };
    /* An action may have several inputs, as when it steps a number up. */
    const bool is_first_input =
        device->driver->ops->action_count(device->driver) == device->start_action_count;
    if (!is_first_input)
        device->approved_screen = NULL;
    const Deadline until = deadline_within(device->stop, device->settings.settle_ms);
    for (int tries = 1;; tries++) {
        const PressResult result = try_press(device, step, &element, gestures[press], error);
        if (result == PRESS_SCREEN_CHANGED && is_first_input)
            return device_refuse_changed_screen(error);
        if (result == PRESS_SCREEN_CHANGED)
            return FAULT(error, FAULT_ABORTED,
                         "the screen changed during the action, so only a part of it was done");
        if (result != PRESS_TARGET_MOVED)
            return result == PRESS_DONE;
        if (tries >= LEAST_TRIES && deadline_left_ms(until) == 0)
            return FAULT(error, FAULT_ABORTED, "it keeps moving, so it was not touched");
        if (!deadline_sleep(device->stop, RETRY_PAUSE_MS, error))
            return false;
    }
}
