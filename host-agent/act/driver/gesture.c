#include "driver/gesture.h"

enum {
    TAP_MS = 50,
    LONG_PRESS_MS = 800,
    DOUBLE_TAP_GAP_MS = 60,
    SCROLL_MS = 300,
    FLING_MS = 150,
    DRAG_MS = 400,
    REST_MS = 75,
    /* An app picks a row up after a long press. A browser would open its menu by then. */
    PHONE_PICK_UP_MS = 650,
    BROWSER_PICK_UP_MS = 320,
    /* A browser sends one event for each move, and many components ignore the first few. */
    MOVES_PER_PATH = 10,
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

static void add_path(json_t *actions, Point from, Point to, int milliseconds)
{
    for (int i = 1; i <= MOVES_PER_PATH; i++) {
        Point next = {from.x + (to.x - from.x) * i / MOVES_PER_PATH,
                      from.y + (to.y - from.y) * i / MOVES_PER_PATH};
        add_move(actions, next, milliseconds / MOVES_PER_PATH);
    }
}

/* A finger that rests before it lifts leaves no momentum. UiAutomator2 sends no event during a
 * pause, so the rest starts with a move to the same point. */
static void add_rest_and_lift(json_t *actions, Point point)
{
    add_move(actions, point, REST_MS);
    add_pause(actions, REST_MS);
    add_finger_up(actions);
}

json_t *gesture_to_actions(Gesture gesture, Pointer pointer)
{
    json_t *actions = json_array();
    switch (gesture.kind) {
    case GESTURE_TAP:
        /* A browser needs no pause, and its page could move during one. */
        add_press(actions, gesture.from, pointer == POINTER_PHONE_FINGER ? TAP_MS : 0);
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
        add_path(actions, gesture.from, gesture.to, SCROLL_MS);
        add_rest_and_lift(actions, gesture.to);
        break;
    case GESTURE_FLING:
        add_finger_down(actions, gesture.from);
        add_path(actions, gesture.from, gesture.to, FLING_MS);
        add_finger_up(actions);
        break;
    case GESTURE_DRAG:
        add_finger_down(actions, gesture.from);
        add_pause(actions, pointer == POINTER_PHONE_FINGER ? PHONE_PICK_UP_MS : BROWSER_PICK_UP_MS);
        add_path(actions, gesture.from, gesture.to, DRAG_MS);
        add_rest_and_lift(actions, gesture.to);
        break;
    case GESTURE_SLIDE:
        add_finger_down(actions, gesture.from);
        add_path(actions, gesture.from, gesture.via, FLING_MS);
        add_path(actions, gesture.via, gesture.to, FLING_MS);
        add_rest_and_lift(actions, gesture.to);
        break;
    }
    bool is_mouse = pointer == POINTER_MOUSE;
    return json_pack("{s[{ss ss s{ss} so}]}", "actions", "type", "pointer", "id",
                     is_mouse ? "mouse" : "finger", "parameters", "pointerType",
                     is_mouse ? "mouse" : "touch", "actions", actions);
}
