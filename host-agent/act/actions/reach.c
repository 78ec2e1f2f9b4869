#include "actions/reach.h"

#include "screen/rect.h"

/* A browser or a phone gives a touch that narrowly misses a control to that control. */
enum { NEAR_MISS_PERCENT = 4 }; /* of the screen's width */

static const Role containers = ROLE_LIST | ROLE_DIALOG | ROLE_FRAME;
static const Role plain_texts = ROLE_TEXT | ROLE_HEADING;

/* The elements past the list's limit count too. */
static void add_all_but(GPtrArray *reached, const Screen *screen, Role left_out)
{
    for (int i = 0; i < screen->count; i++) {
        if (!(screen->elements[i].role & left_out))
            g_ptr_array_add(reached, (void *)&screen->elements[i]);
    }
    for (int i = 0; screen->omitted_elements && i < screen->omitted; i++) {
        if (!(screen->omitted_elements[i].role & left_out))
            g_ptr_array_add(reached, (void *)&screen->omitted_elements[i]);
    }
}

static void add_near(GPtrArray *reached, const ToolCall *call, Point point, int margin)
{
    GPtrArray *all = arena_list(call->arena);
    add_all_but(all, device_screen(call->device), containers);
    const Rect around = {point.x - margin, point.y - margin, 2 * margin + 1, 2 * margin + 1};
    for (guint i = 0; i < all->len; i++) {
        const ScreenElement *element = all->pdata[i];
        if (!rect_is_empty(rect_intersect(element->rect, around)))
            g_ptr_array_add(reached, (void *)element);
    }
}

/* A touch on a text or an icon goes to the control that it lies in. */
static void add_element(GPtrArray *reached, const ToolCall *call, const ScreenElement *element)
{
    if (!element)
        return;
    g_ptr_array_add(reached, (void *)element);
    if (!(element->role & ROLES_CONTROL))
        add_near(reached, call, element->touch, 0);
}

/* The call's first (0) or second (1) point. False if it has none. */
static bool find_point(Point *point, const ToolCall *call, int index)
{
    if (!(call->tool->traits & TOOL_NEEDS_PICTURE))
        return false;
    const Parameter *x = tool_parameter_of_type(call->tool, PARAMETER_INTEGER, 2 * index);
    const Parameter *y = tool_parameter_of_type(call->tool, PARAMETER_INTEGER, 2 * index + 1);
    if (!x || !y)
        return false;
    *point = tool_point(call, x->name, y->name);
    return true;
}

static void add_points(GPtrArray *reached, const ToolCall *call)
{
    const Screen *screen = device_screen(call->device);
    Point point;
    for (int i = 0; find_point(&point, call, i); i++)
        add_near(reached, call, point, screen->width * NEAR_MISS_PERCENT / 100);
}

/* A sideways movement can work a control such as "Slide to pay". Scrolling up or down cannot. */
static void add_swipe(GPtrArray *reached, const ToolCall *call)
{
    const char *direction = json_doc_text(call->arguments, "direction");
    const bool is_sideways = g_str_equal(direction, "left") || g_str_equal(direction, "right");
    if (!is_sideways && (call->tool->traits & TOOL_READ_ONLY))
        return;
    add_element(reached, call, call->element);
    if (is_sideways && (!call->element || (call->element->role & containers)))
        add_all_but(reached, device_screen(call->device), plain_texts);
}

/* The driver picks the button of a phone's alert, even to dismiss it. A browser's dialog has only
 * its text, and dismissing it agrees to nothing. */
static void add_dialog(GPtrArray *reached, const ToolCall *call)
{
    const Screen *screen = device_screen(call->device);
    if (json_is_true(json_object_get(call->arguments, "accept")))
        add_all_but(reached, screen, ROLE_NONE);
    else if (!device_is_blocked(call->device))
        add_all_but(reached, screen, plain_texts | containers);
}

/* WebDriver types these characters as keys. */
static bool has_key_character(const char *text)
{
    return g_regex_match_simple("[\\x{01}-\\x{1f}\\x{e000}-\\x{e05f}]", text, 0, 0);
}

bool reach_presses_enter(const ToolCall *call)
{
    const ToolTraits traits = call->tool->traits;
    if (traits & TOOL_TYPES)
        return json_is_true(json_object_get(call->arguments, "submit")) ||
               has_key_character(json_doc_text(call->arguments, "text"));
    if (traits & TOOL_CLOSES_KEYBOARD)
        return device_screen(call->device)->kind == SCREEN_IOS;
    if (!tool_parameter(call->tool, "key"))
        return false;
    return g_strcmp0(json_doc_text(call->arguments, "key"), "enter") == 0;
}

/* The screen does not say which button is a form's default. */
GPtrArray *reach_of_enter(const ToolCall *call)
{
    GPtrArray *reached = arena_list(call->arena);
    add_all_but(reached, device_screen(call->device), plain_texts);
    return reached;
}

GPtrArray *reach_of_call(const ToolCall *call)
{
    GPtrArray *reached = arena_list(call->arena);
    const ToolTraits traits = call->tool->traits;
    if (traits & TOOL_SCROLLS) {
        add_swipe(reached, call);
    } else if (traits & TOOL_ANSWERS_DIALOG) {
        add_dialog(reached, call);
    } else {
        add_element(reached, call, call->element);
        add_element(reached, call, call->second_element);
        add_points(reached, call);
    }
    const bool may_hit_keyboard =
        (traits & TOOL_NEEDS_PICTURE) && device_screen(call->device)->keyboard;
    if (may_hit_keyboard || reach_presses_enter(call))
        g_ptr_array_extend(reached, reach_of_enter(call), NULL, NULL);
    return reached;
}

const ScreenElement *reach_main_target(const ToolCall *call)
{
    Point point;
    if (!find_point(&point, call, 0))
        return call->element;
    GPtrArray *under = arena_list(call->arena);
    add_near(under, call, point, 0);
    const ScreenElement *smallest = NULL;
    for (guint i = 0; i < under->len; i++) {
        const ScreenElement *element = under->pdata[i];
        if (!smallest || rect_area(element->rect) < rect_area(smallest->rect))
            smallest = element;
    }
    return smallest;
}
