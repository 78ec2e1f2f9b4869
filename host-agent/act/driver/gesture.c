#include "driver/gesture.h"

enum {
    TAP_MS = 50,
    LONG_PRESS_MS = 800,
    DOUBLE_TAP_GAP_MS = 60,
    SCROLL_MS = 300,
    FLING_MS = 150,
    REST_MS = 150, /* a finger that rests before it lifts leaves no momentum */
};

static void add_move(json_t *actions, Point to, int milliseconds)
{
    json_array_append_new(actions, json_pack("{ss si si si}", "type", "pointerMove", "duration",
                                             milliseconds, "x", to.x, "y", to.y));
}

static void add_pause(json_t *actions, int milliseconds)
{
    json_array_append_new(actions, json_pack("{ss si}", "type", "pause", "duration", milliseconds));
}

static void add_finger_down(json_t *actions, Point point)
{
    add_move(actions, point, 0);
    json_array_append_new(actions, json_pack("{ss si}", "type", "pointerDown", "button", 0));
}

static void add_finger_up(json_t *actions)
{
    json_array_append_new(actions, json_pack("{ss si}", "type", "pointerUp", "button", 0));
}

static void add_press(json_t *actions, Point point, int milliseconds)
{
    add_finger_down(actions, point);
    add_pause(actions, milliseconds);
    add_finger_up(actions);
}

json_t *gesture_to_actions(Gesture gesture)
{
    json_t *actions = json_array();
    switch (gesture.kind) {
    case GESTURE_TAP:
        add_press(actions, gesture.from, TAP_MS);
        break;
    case GESTURE_DOUBLE_TAP:
        add_press(actions, gesture.from, TAP_MS);
        add_pause(actions, DOUBLE_TAP_GAP_MS);
        add_press(actions, gesture.from, TAP_MS);
        break;
    case GESTURE_LONG_PRESS:
        add_press(actions, gesture.from, LONG_PRESS_MS);
        break;
    case GESTURE_SCROLL:
        add_finger_down(actions, gesture.from);
        add_move(actions, gesture.to, SCROLL_MS);
        add_pause(actions, REST_MS);
        add_finger_up(actions);
        break;
    case GESTURE_FLING:
        add_finger_down(actions, gesture.from);
        add_move(actions, gesture.to, FLING_MS);
        add_finger_up(actions);
        break;
    }
    return json_pack("{s[{ss ss s{ss} so}]}", "actions", "type", "pointer", "id", "finger",
                     "parameters", "pointerType", "touch", "actions", actions);
}
