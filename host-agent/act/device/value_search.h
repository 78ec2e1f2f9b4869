/* Moves a control to a value by trial: it moves the control, reads it back, and corrects. This
 * works for controls that a driver cannot set directly. Private to this folder. */
#pragma once

#include "device/device.h"

/* A control that is being set. */
typedef struct {
    Device *device;
    Arena *step;
    const ScreenElement *element; /* of the latest screen */
    /* Its value is only its thumb's position, so the number is read from a text beside it. */
    bool reads_text_beside;
    bool has_moved;
} Control;

/* Decides where to read the control's number. Fails if `value` could not be checked. */
bool control_choose_readout(Control *control, const char *value, GError **error);

/* Waits for the screen to settle, and finds the control in it again. */
bool control_read_back(Control *control, GError **error);

/* The same, but waits longer while the control does not show `value`: a wheel takes its value only
 * a moment after it has stopped. */
bool control_await_value(Control *control, const char *value, GError **error);

/* The number that the control shows; NAN if there is none. */
double control_number(const Control *control);

/* Whether the control shows `value`, as that text or as that number. */
bool control_shows(const Control *control, const char *value);

/* The number that is all of `text`, but for a percent sign; otherwise NAN. */
double value_parse_number(const char *text);

/* Moves a control by `count` steps, backwards if that is negative. */
typedef bool ControlStepper(Control *control, int count, GError **error);

bool control_step_by_keys(Control *control, int count, GError **error);
bool control_step_by_buttons(Control *control, int count, GError **error);
bool control_has_buttons(const Control *control);

/* These get as near to the value as the control allows. They fail only if the device does, so the
 * caller checks what the control shows. */

bool value_search_by_steps(Control *control, ControlStepper *stepper, double wanted,
                           GError **error);
bool value_search_on_track(Control *control, double wanted, GError **error);

/* For values that are words. Adds each that it sees to `options`. */
bool value_search_options(Control *control, ControlStepper *stepper, const char *wanted,
                          GPtrArray *options, GError **error);
