/* Touches, as W3C pointer actions. */
#include "base/fault.h"
#include "device/session.h"
#include "screen/rect.h"
#include "screen_diff/screen_diff.h"

enum {
    TAP_MS = 50,
    LONG_PRESS_MS = 800,
    DOUBLE_TAP_GAP_MS = 60,
    DRAG_MS = 300,
    FLING_MS = 150,
    REST_MS = 150, /* a finger that rests before it lifts leaves no momentum */
    /* Where a source does not show the keyboard, it is taken to cover all below this. */
    KEYBOARD_TOP_PERCENT = 40,
    DRAG_PERCENT = 60,
};

static void add_move(json_t *actions, Point to, int milliseconds)
{
    json_array_append_new(actions, json_pack("{ss si si si}", "type", "pointerMove", "duration",
                                             milliseconds, "x", to.x, "y", to.y));
}

static void add_button(json_t *actions, const char *type)
{
    json_array_append_new(actions, json_pack("{ss si}", "type", type, "button", 0));
}

static void add_pause(json_t *actions, int milliseconds)
{
    json_array_append_new(actions, json_pack("{ss si}", "type", "pause", "duration", milliseconds));
}

static void add_press(json_t *actions, Point point, int milliseconds)
{
    add_move(actions, point, 0);
    add_button(actions, "pointerDown");
    add_pause(actions, milliseconds);
    add_button(actions, "pointerUp");
}

static bool perform(Device *device, json_t *actions, GError **error)
{
    return device_send(device, "/actions",
                       json_pack("{s[{ss ss s{ss} so}]}", "actions", "type", "pointer", "id",
                                 "finger", "parameters", "pointerType", "touch", "actions",
                                 actions),
                       error);
}

static bool press_at(Device *device, Point point, DevicePress press, GError **error)
{
    json_t *actions = json_array();
    add_press(actions, point, press == DEVICE_LONG_PRESS ? LONG_PRESS_MS : TAP_MS);
    if (press == DEVICE_DOUBLE_TAP) {
        add_pause(actions, DOUBLE_TAP_GAP_MS);
        add_press(actions, point, TAP_MS);
    }
    return perform(device, actions, error);
}

/* Android's page source is of the app's window alone, so its keyboard has to be asked about. */
static bool has_unseen_keyboard(Device *device)
{
    g_autoptr(Arena) arena = arena_new();
    return device->kind == SCREEN_ANDROID && !device->screen->keyboard &&
           json_is_true(appium_read(device->appium, arena, APPIUM_EXECUTE,
                                    appium_script("mobile: isKeyboardShown", "[]"), NULL));
}

static bool is_low(const Device *device, int y)
{
    return y * 100 > device->screen->height * KEYBOARD_TOP_PERCENT;
}

/* The layout may shift once the keyboard is gone, so `*element`, if set, is found again. */
static bool clear_keyboard(Device *device, Arena *step, const ScreenElement **element,
                           GError **error)
{
    /* Its only way to close may submit the field, which the model must choose to do. */
    if (device->kind == SCREEN_IOS)
        return FAULT(error, FAULT_ABORTED,
                     "the keyboard covers it; scroll, use hide_keyboard, or press enter");
    const Screen *before = device->screen;
    if (!device_hide_keyboard(device, error) || !device_settle(device, step, error)) {
        g_prefix_error(error, "the keyboard is in the way, and would not close: ");
        return false;
    }
    if (*element && !(*element = screen_diff_find_element(before, *element, device->screen)))
        return FAULT(
            error, FAULT_ABORTED,
            "the keyboard was in the way, and the screen changed when it closed; look again");
    if ((*element && ((*element)->state & ELEMENT_COVERED)) || has_unseen_keyboard(device))
        return FAULT(error, FAULT_ABORTED, "the keyboard is in the way, and would not close");
    return true;
}

bool device_press(Device *device, Arena *step, const ScreenElement *element, DevicePress press,
                  GError **error)
{
    bool is_covered = (element->state & ELEMENT_COVERED) ||
                      (is_low(device, element->touch.y) && has_unseen_keyboard(device));
    return (!is_covered || clear_keyboard(device, step, &element, error)) &&
           press_at(device, element->touch, press, error);
}

bool device_tap_point(Device *device, Point point, GError **error)
{
    return press_at(device, point, DEVICE_TAP, error);
}

/* The largest list, if that is most of the screen; otherwise the screen. With a keyboard, any list
 * that it leaves in sight, or else the part of the screen above it. */
static Rect main_area(const Screen *screen)
{
    Rect whole = {0, 0, screen->width, screen->height};
    Rect largest = {0};
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *element = &screen->elements[i];
        if ((element->state & ELEMENT_SCROLLABLE) && !(element->state & ELEMENT_COVERED) &&
            rect_area(element->rect) > rect_area(largest))
            largest = element->rect;
    }
    Rect top = {0, 0, screen->width, screen->height * KEYBOARD_TOP_PERCENT / 100};
    if (screen->keyboard)
        return rect_is_empty(largest) ? top : largest;
    bool page_scrolls = screen->more != 0;
    return !page_scrolls && rect_area(largest) * 4 > rect_area(whole) ? largest : whole;
}

/* An element's rectangle ends where a keyboard that the source shows begins. An iPhone's may
 * have no way to close, so a drag goes above it. */
static bool keyboard_hinders_drag(Device *device, const ScreenElement *element)
{
    if (!element)
        return device->kind != SCREEN_IOS &&
               (device->screen->keyboard || has_unseen_keyboard(device));
    return (element->state & ELEMENT_COVERED) ||
           (is_low(device, rect_bottom(element->rect)) && has_unseen_keyboard(device));
}

bool device_drag(Device *device, Arena *step, const ScreenElement *element, Point heading,
                 bool fling, GError **error)
{
    if (keyboard_hinders_drag(device, element) && !clear_keyboard(device, step, &element, error))
        return false;

    /* Well inside the area, since a drag from a screen's edge is a system gesture. */
    Rect area = element ? element->rect : main_area(device->screen);
    Point centre = rect_centre(area);
    Point reach = {heading.x * area.width * DRAG_PERCENT / 200,
                   heading.y * area.height * DRAG_PERCENT / 200};
    json_t *actions = json_array();
    add_move(actions, (Point){centre.x - reach.x, centre.y - reach.y}, 0);
    add_button(actions, "pointerDown");
    add_move(actions, (Point){centre.x + reach.x, centre.y + reach.y}, fling ? FLING_MS : DRAG_MS);
    if (!fling)
        add_pause(actions, REST_MS);
    add_button(actions, "pointerUp");
    return perform(device, actions, error);
}
