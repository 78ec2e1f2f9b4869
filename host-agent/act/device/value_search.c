#include "device/value_search.h"

#include "base/fault.h"
#include "device/state.h"
#include "screen/rect.h"
#include "screen_diff/screen_diff.h"

#include <math.h>
#include <string.h>

enum {
    MAX_CORRECTIONS = 8,
    MAX_STEPS_AT_ONCE = 250,
    MAX_OPTIONS = 250,
};

#define NO_NUMBER "the slider shows no number; give a position on its track, such as 75%%"

static const double EPSILON = 1e-6;

static bool is_equal(double a, double b)
{
    return fabs(a - b) <= EPSILON;
}

double value_parse_number(const char *text)
{
    if (!text || !g_regex_match_simple("\\A\\s*[-+]?[0-9]*\\.?[0-9]+\\s*%?\\s*\\z", text, 0, 0))
        return NAN;
    return g_ascii_strtod(text, NULL);
}

/* The number in a text such as "Level 7" or "$1,000"; NAN if it has none, or several. */
static double only_number(const char *text)
{
    if (!text)
        return NAN;
    g_auto(GStrv) groups =
        g_regex_split_simple("(?<=[0-9])(?<!\\b0),(?=[0-9]{3}(?![0-9]))", text, 0, 0);
    g_autofree char *ungrouped = g_strjoinv("", groups);
    g_auto(GStrv) parts = g_regex_split_simple("(-?[0-9]+(?:[.,][0-9]+)?)", ungrouped, 0, 0);
    if (g_strv_length(parts) != 3)
        return NAN;
    return g_ascii_strtod(g_strdelimit(parts[1], ",", '.'), NULL);
}

/* 0 if `text` cannot be the slider's value, and more the likelier it is. */
static int readout_rank(const ScreenElement *slider, const ScreenElement *text)
{
    if (!text || text->role != ROLE_TEXT || isnan(only_number(text->label)))
        return 0;
    bool is_bare = !isnan(value_parse_number(text->label));
    return 1 + rect_shares_line(slider->rect, text->rect) + 2 * is_bare;
}

/* The label of the text before or after the element that has its number; NULL if there is none, or
 * if it could be either. */
static const char *text_beside(const Screen *screen, const ScreenElement *element)
{
    const ScreenElement *before = screen_element(screen, element->id - 1);
    const ScreenElement *after = screen_element(screen, element->id + 1);
    int lead = readout_rank(element, after) - readout_rank(element, before);
    if (lead == 0)
        return NULL;
    const ScreenElement *text = lead > 0 ? after : before;
    return text ? text->label : NULL;
}

bool control_choose_readout(Control *control, const char *value, GError **error)
{
    const ScreenElement *element = control->element;
    bool is_position = element->state & ELEMENT_VALUE_IS_POSITION;
    if (element->role != ROLE_SLIDER || (element->value && !is_position))
        return true;
    const char *beside = text_beside(control->device->screen, element);
    if (is_position && strchr(value, '%') && !(beside && strchr(beside, '%')))
        return true;
    if (!beside && is_position)
        return FAULT(error, FAULT_INVALID_ARGUMENT, NO_NUMBER);
    if (!beside)
        return FAULT(error, FAULT_ABORTED,
                     "the control's value cannot be read; tap, drag or swipe it instead");
    control->reads_text_beside = true;
    return true;
}

double control_number(const Control *control)
{
    const ScreenElement *element = control->element;
    if (control->reads_text_beside)
        return only_number(text_beside(control->device->screen, element));
    if (element->range && !isnan(element->range->value))
        return element->range->value;
    return only_number(element->value);
}

/* A text beside a control is known to be its value only once it has changed with the control. */
static bool shows_number(const Control *control, double number)
{
    if (control->reads_text_beside && !control->has_moved)
        return false;
    return is_equal(control_number(control), number);
}

bool control_shows(const Control *control, const char *value)
{
    const char *shown = control->element->whole_value;
    g_autofree char *folded_shown = g_utf8_casefold(shown ? shown : "", -1);
    g_autofree char *folded_value = g_utf8_casefold(value, -1);
    if (g_str_equal(g_strstrip(folded_shown), g_strstrip(folded_value)))
        return true;
    return shows_number(control, value_parse_number(value));
}

/* Falls back on its position, since its label may include its value. */
static const ScreenElement *find_control(const Screen *before, const ScreenElement *control,
                                         const Screen *now)
{
    /* A page may keep the value in its address or in its title, so one of them may change. */
    if (g_strcmp0(before->place, now->place) != 0 && !g_str_equal(before->page, now->page))
        return NULL;
    const ScreenElement *found = screen_diff_find_element(before, control, now);
    if (found)
        return found;
    found = screen_element(now, control->id);
    if (!found || found->role != control->role || before->count != now->count)
        return NULL;
    bool is_in_column = found->rect.x == control->rect.x;
    return is_in_column || rect_shares_line(found->rect, control->rect) ? found : NULL;
}

typedef bool ScreenWait(Device *device, Arena *step, GError **error);

static bool read_back_after(Control *control, ScreenWait *wait, GError **error)
{
    Device *device = control->device;
    const Screen *before = device->screen;
    const char *old_text = control->element->whole_value;
    const double old_number = control_number(control);
    if (!wait(device, control->step, error))
        return false;
    const ScreenElement *found = find_control(before, control->element, device->screen);
    if (!found)
        return FAULT(error, FAULT_ABORTED,
                     "the control left the screen, so its value could not be checked");
    control->element = found;
    bool text_changed = g_strcmp0(old_text, found->whole_value) != 0;
    bool number_changed = fabs(control_number(control) - old_number) > 0;
    if (control->reads_text_beside && text_changed && !number_changed && !control->has_moved)
        return FAULT(error, FAULT_ABORTED, "it has moved, but " NO_NUMBER);
    control->has_moved |= text_changed || number_changed;
    return true;
}

bool control_read_back(Control *control, GError **error)
{
    return read_back_after(control, device_settle, error);
}

static bool await_next_change(Device *device, Arena *step, GError **error)
{
    return device_await_change(device, step, device->settings.settle_ms, error);
}

bool control_await_value(Control *control, const char *value, GError **error)
{
    if (!control_read_back(control, error))
        return false;
    const gint64 start = g_get_monotonic_time();
    while (!control_shows(control, value) &&
           deadline_elapsed_ms(start) < control->device->settings.settle_ms) {
        if (!read_back_after(control, await_next_change, error))
            return false;
    }
    return true;
}

static bool is_vertical(const ScreenElement *element)
{
    return element->rect.height > 2 * element->rect.width;
}

/* Left and right are preferred, since up and down scroll the page if the control ignores them. */
bool control_step_by_keys(Control *control, int count, GError **error)
{
    const ScreenElement *element = control->element;
    const char *key = count > 0 ? "right" : "left";
    if (is_vertical(element) || element->role != ROLE_SLIDER || element->input == INPUT_STEPPER)
        key = count > 0 ? "up" : "down";
    for (int i = 0; i < ABS(count); i++) {
        if (!device_press_key(control->device, key, error))
            return false;
    }
    return true;
}

/* The control's first button, or its last; NULL if it has none. */
static const ScreenElement *find_button(const Control *control, bool last)
{
    const Screen *screen = control->device->screen;
    const ScreenElement *found = NULL;
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *element = &screen->elements[i];
        if (element->role != ROLE_BUTTON || element->parent_id != control->element->id)
            continue;
        if (!found || last)
            found = element;
    }
    return found;
}

bool control_has_buttons(const Control *control)
{
    bool has_steps =
        control->element->role == ROLE_PICKER || control->element->input == INPUT_STEPPER;
    return has_steps && find_button(control, false);
}

/* NULL at the end of the range, where a control may lack or disable that button. */
static const ScreenElement *find_step_button(const Control *control, bool forward)
{
    const ScreenElement *button = find_button(control, forward);
    if (!button || (button->state & (ELEMENT_DISABLED | ELEMENT_OBSCURED | ELEMENT_COVERED)))
        return NULL;
    if (button != find_button(control, !forward))
        return button;
    Point centre = rect_centre(control->element->rect);
    bool is_wheel = control->element->role == ROLE_PICKER;
    bool leads_forward = is_wheel ? button->touch.y > centre.y : button->touch.x > centre.x;
    return leads_forward == forward ? button : NULL;
}

/* The screen is read after each tap, since a dialog may open where the button was. */
bool control_step_by_buttons(Control *control, int count, GError **error)
{
    for (int i = 0; i < ABS(count); i++) {
        const ScreenElement *button = find_step_button(control, count > 0);
        if (!button)
            return true;
        const double start = control_number(control);
        if (!device_press(control->device, control->step, button, DEVICE_TAP, error))
            return false;
        if (!control_read_back(control, error))
            return false;
        if (control_number(control) == start)
            return true;
    }
    return true;
}

static bool step_and_read(Control *control, ControlStepper *stepper, int count, GError **error)
{
    if (!stepper(control, count, error))
        return false;
    return control_read_back(control, error);
}

/* Takes one step to learn its size and sign. `*size` is 0 if the control moves in no direction. */
static bool measure_step(double *size, Control *control, ControlStepper *stepper, double wanted,
                         GError **error)
{
    const double start = control_number(control);
    int direction = wanted >= start ? 1 : -1;
    *size = 0;
    for (int tries = 0; tries < 2 && *size == 0; tries++, direction = -direction) {
        if (!step_and_read(control, stepper, direction, error))
            return false;
        *size = (control_number(control) - start) / direction;
    }
    return true;
}

bool value_search_by_steps(Control *control, ControlStepper *stepper, double wanted, GError **error)
{
    if (shows_number(control, wanted))
        return true;
    double size = 0;
    if (!measure_step(&size, control, stepper, wanted, error))
        return false;
    for (int i = 0; i < MAX_CORRECTIONS && fabs(size) > 0; i++) {
        const double start = control_number(control);
        double count = round((wanted - start) / size);
        if (!(fabs(count) >= 1))
            return true;
        count = CLAMP(count, -MAX_STEPS_AT_ONCE, MAX_STEPS_AT_ONCE);
        if (!step_and_read(control, stepper, (int)count, error))
            return false;
        /* It is at its limit, or has wrapped around. */
        if (!(fabs(wanted - control_number(control)) < fabs(wanted - start)))
            return true;
    }
    return true;
}

/* `fraction` runs from 0 at the track's left or bottom to 1. */
static Point point_on_track(const ScreenElement *slider, double fraction)
{
    const Rect track = slider->rect;
    if (is_vertical(slider))
        return (Point){slider->touch.x,
                       rect_bottom(track) - 1 - (int)lround(fraction * (track.height - 1))};
    return (Point){track.x + (int)lround(fraction * (track.width - 1)), slider->touch.y};
}

static bool slide_to(Control *control, double fraction, GError **error)
{
    const ScreenElement *slider = control->element;
    const Gesture gesture = {
        .kind = GESTURE_SLIDE,
        .from = slider->touch,
        .via = point_on_track(slider, fraction > 0.5 ? fraction - 0.3 : fraction + 0.3),
        .to = point_on_track(slider, fraction),
    };
    DeviceDriver *driver = control->device->driver;
    if (!driver->ops->touch(driver, gesture, error))
        return false;
    return control_read_back(control, error);
}

/* What the tries so far say about where on a track the wanted value lies. */
typedef struct {
    double span;                         /* the change over the whole track; NAN if unknown */
    double first_fraction, first_number; /* the first try; NAN before it */
    double too_small_at, too_large_at;   /* the latest miss on each side; NAN if there is none */
} TrackEstimate;

/* Interpolates, and bisects if that would not land between the misses. */
static double next_fraction(TrackEstimate *estimate, double fraction, double number, double wanted)
{
    if (isnan(estimate->first_fraction)) {
        estimate->first_fraction = fraction;
        estimate->first_number = number;
    }
    double distance = fraction - estimate->first_fraction;
    if (fabs(distance) >= 0.2 && number != estimate->first_number)
        estimate->span = (number - estimate->first_number) / distance;
    if (number < wanted)
        estimate->too_small_at = fraction;
    else
        estimate->too_large_at = fraction;

    double next = fraction + (wanted - number) / estimate->span;
    if (isnan(next))
        return number < wanted ? 0.75 : 0.25;
    double middle = (estimate->too_small_at + estimate->too_large_at) / 2;
    if (fabs(next - middle) > 0.4 * fabs(estimate->too_large_at - estimate->too_small_at))
        return middle;
    return CLAMP(next, 0, 1);
}

bool value_search_on_track(Control *control, double wanted, GError **error)
{
    const ValueRange *range = control->element->range;
    TrackEstimate estimate = {range ? range->max - range->min : NAN, NAN, NAN, NAN, NAN};
    double fraction = range ? (wanted - range->min) / estimate.span : 0.5;
    for (int i = 0; i < MAX_CORRECTIONS && !shows_number(control, wanted); i++) {
        if (!slide_to(control, fraction, error))
            return false;
        double next = next_fraction(&estimate, fraction, control_number(control), wanted);
        if (next == fraction || (i > 0 && !control->has_moved))
            return true;
        fraction = next;
    }
    return true;
}

static bool add_option(GPtrArray *options, const char *option)
{
    if (!option || g_ptr_array_find_with_equal_func(options, option, g_str_equal, NULL))
        return false;
    g_ptr_array_add(options, (char *)option);
    return true;
}

/* Steps one way until the value shows, the control stops, or it has gone all the way round. */
static bool walk_options(Control *control, ControlStepper *stepper, int direction,
                         const char *wanted, GPtrArray *options, GError **error)
{
    GPtrArray *passed = arena_list(control->step);
    while (!control_shows(control, wanted) && passed->len < MAX_OPTIONS) {
        if (!add_option(passed, control->element->value))
            return true;
        add_option(options, control->element->value);
        if (!step_and_read(control, stepper, direction, error))
            return false;
    }
    return true;
}

bool value_search_options(Control *control, ControlStepper *stepper, const char *wanted,
                          GPtrArray *options, GError **error)
{
    if (!walk_options(control, stepper, 1, wanted, options, error))
        return false;
    return walk_options(control, stepper, -1, wanted, options, error);
}
