/* Setting sliders, steppers, wheels, and date and time inputs. */
#include "base/fault.h"
#include "device/state.h"
#include "device/touch.h"
#include "device/value_search.h"

#include <math.h>
#include <string.h>

enum { LONGEST_QUOTE = 60, MAX_LISTED_OPTIONS = 40 };

static bool is_settable(const ScreenElement *element)
{
    if (element->role & (ROLE_SLIDER | ROLE_PICKER))
        return true;
    bool has_own_picker = element->input >= INPUT_DATE;
    return has_own_picker || element->input == INPUT_NUMBER;
}

/* A slider with a range may still put its values in words, such as "Medium". */
static bool is_in_words(const ScreenElement *element)
{
    return element->value && !g_regex_match_simple("[0-9]", element->value, 0, 0);
}

static bool check_range(const ScreenElement *element, const char *value, GError **error)
{
    const ValueRange *range = element->range;
    const double number = value_parse_number(value);
    if (isnan(number) && is_in_words(element))
        return true;
    if (!range && isnan(number) && element->role == ROLE_SLIDER &&
        !isnan(value_parse_number(element->value)))
        return FAULT(error, FAULT_INVALID_ARGUMENT, "the value must be a number");
    if (!range)
        return true;
    bool is_percent_scale =
        (range->min == 0 && range->max == 100) || (element->value && strchr(element->value, '%'));
    bool has_wrong_unit = strchr(value, '%') && !is_percent_scale;
    if (has_wrong_unit || !(number >= range->min && number <= range->max))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "the value must be a number from %.10g to %.10g", range->min, range->max);
    double steps = range->step > 0 ? (number - range->min) / range->step : 0;
    if (fabs(steps - round(steps)) > 1e-6 && number != range->max)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "the value must be from %.10g to %.10g, in steps of %.10g", range->min,
                     range->max, range->step);
    return true;
}

static bool check_value(const ScreenElement *element, const char *value, GError **error)
{
    if (!is_settable(element))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "element %d is not a slider, a stepper, a wheel, or a date or time input",
                     element->id);
    if (element->state & ELEMENT_DISABLED)
        return FAULT(error, FAULT_ABORTED, "element %d is disabled", element->id);
    return check_range(element, value, error);
}

static bool has_track(const ScreenElement *element)
{
    return element->role == ROLE_SLIDER && element->input != INPUT_STEPPER;
}

/* NULL if the control has neither buttons nor the keyboard's focus. */
static ControlStepper *choose_stepper(const Control *control, SetValueResult result)
{
    if (control_has_buttons(control))
        return control_step_by_buttons;
    return result == SET_VALUE_FOCUSED ? control_step_by_keys : NULL;
}

/* Tries the driver's own way, then steps, then a finger on the track. Fails only if the device does
 * or the driver refuses the value. */
static bool move_control(Control *control, const char *value, GPtrArray *options, GError **error)
{
    DeviceDriver *driver = control->device->driver;
    SetValueResult result = SET_VALUE_UNSUPPORTED;
    if (driver->ops->set_value &&
        !driver->ops->set_value(driver, control->element, value, &result, error))
        return false;
    if (result == SET_VALUE_DONE)
        return control_await_value(control, value, error);

    ControlStepper *stepper = choose_stepper(control, result);
    const double number = value_parse_number(value);
    if (isnan(number) || isnan(control_number(control))) {
        if (!stepper)
            return true;
        return value_search_options(control, stepper, value, options, error);
    }
    if (stepper && !value_search_by_steps(control, stepper, number, error))
        return false;
    if (control_shows(control, value) || !has_track(control->element))
        return true;
    /* Arrow keys may move a slider in larger steps than a finger does. */
    if (stepper && control->has_moved && !control->element->range)
        return true;
    return value_search_on_track(control, number, error);
}

/* What the control shows, as a value that it could be set to; NULL if that cannot be read. */
static const char *current_value(const Control *control)
{
    const ScreenElement *element = control->element;
    double number = control_number(control);
    if (isnan(number) || (element->role != ROLE_SLIDER && element->whole_value))
        return element->whole_value;
    return arena_printf(control->step, "%.10g", number);
}

static const char *describe_miss(const Control *control, const GPtrArray *options)
{
    GString *text = arena_string(control->step);
    if (options->len < 2) {
        g_string_printf(text, "the nearest that it got to was %s",
                        screen_quote_short(control->step, current_value(control), LONGEST_QUOTE));
        return text->str;
    }
    for (guint i = 0; i < MIN(options->len, MAX_LISTED_OPTIONS); i++)
        g_string_append_printf(text, "%s%s", i == 0 ? "its options are " : ", ",
                               screen_quote_short(control->step, options->pdata[i], LONGEST_QUOTE));
    if (options->len > MAX_LISTED_OPTIONS)
        g_string_append_printf(text, ", and %u more", options->len - MAX_LISTED_OPTIONS);
    return text->str;
}

/* Puts the control back, so that a refused value does not leave another one behind. */
static bool refuse_value(Control *control, const char *original, GPtrArray *options, GError **error)
{
    if (!control->has_moved)
        return FAULT(error, FAULT_ABORTED,
                     "the control does not show that value, and its value did not change; tap, "
                     "drag or swipe it instead");
    const char *miss = describe_miss(control, options);
    if (original && !control_shows(control, original) &&
        !move_control(control, original, options, error))
        return false;
    bool is_restored = original && control_shows(control, original);
    return FAULT(error, FAULT_INVALID_ARGUMENT, "the control does not take that value: %s%s", miss,
                 is_restored ? "; it was put back" : "");
}

static bool set_select(Device *device, Arena *step, const ScreenElement *list, const char *value,
                       GError **error)
{
    if (list->state & ELEMENT_MULTIPLE)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "this list takes several options; turn each on or off by selecting it");
    Control control = {.device = device, .step = step, .element = list};
    if (!device_select(device, list, value, error))
        return false;
    if (!control_read_back(&control, error))
        return false;
    if (!control_shows(&control, value))
        return FAULT(error, FAULT_ABORTED, "the list did not keep that option");
    return true;
}

bool device_set_value(Device *device, Arena *step, const ScreenElement *element, const char *value,
                      GError **error)
{
    if (element->role == ROLE_SELECT)
        return set_select(device, step, element, value, error);
    if (!check_value(element, value, error))
        return false;
    if (!touch_uncover(device, step, &element, error))
        return false;
    Control control = {.device = device, .step = step, .element = element};
    if (!control_choose_readout(&control, value, error))
        return false;
    if (control_shows(&control, value))
        return true;

    const char *original = current_value(&control);
    GPtrArray *options = arena_list(step);
    if (!move_control(&control, value, options, error))
        return false;
    if (control_shows(&control, value))
        return true;
    return refuse_value(&control, original, options, error);
}

bool device_select(Device *device, const ScreenElement *list, const char *option, GError **error)
{
    if (!device->driver->ops->select_option)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "tap the list, and then tap the option");
    return device->driver->ops->select_option(device->driver, list->touch, option, error);
}
