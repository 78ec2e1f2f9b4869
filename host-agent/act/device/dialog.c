/* Answering dialogs. */
#include "base/fault.h"
#include "device/dialog_buttons.h"
#include "device/settle.h"
#include "device/state.h"
#include "screen/secret.h"
#include "screen_diff/unchanged.h"

enum { LONGEST_LABEL = 80 };

/* NULL if the screen has none, or several. */
static const ScreenElement *only_field(const Screen *screen)
{
    const ScreenElement *field = NULL;
    for (int i = 0; i < screen->count; i++) {
        if (!(screen->elements[i].state & ELEMENT_EDITABLE))
            continue;
        if (field)
            return NULL;
        field = &screen->elements[i];
    }
    return field;
}

static bool type_into_dialog(Device *device, const char *text, GError **error)
{
    DeviceDriver *driver = device->driver;
    g_autoptr(Arena) arena = arena_new();
    /* With no dialog open, the text would go into a field of the page. */
    if (!driver->ops->dialog_text(driver, arena, error))
        return false;
    const ScreenElement *field = only_field(device->screen);
    if (!field)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "text is only for an alert that has one field");
    if (!(field->state & ELEMENT_FOCUSED) && !device_tap_point(device, field->touch, error))
        return false;
    const char *handle = driver->ops->focused_element(driver, arena, error);
    if (!handle)
        return false;
    return driver->ops->replace_text(driver, handle, text, error);
}

static bool fill_dialog(Device *device, const char *text, GError **error)
{
    if (device->driver->ops->fill_dialog)
        return device->driver->ops->fill_dialog(device->driver, text, error);
    return type_into_dialog(device, text, error);
}

/* The index of the button that gives the answer, or -1. */
static int choose_button(const Device *device, Arena *step, const DialogButton *buttons, int count,
                         bool accept, GError **error)
{
    const int index = dialog_choose_button(buttons, count, accept);
    if (index >= 0)
        return index;
    GString *labels = arena_string(step);
    for (int i = 0; i < count; i++) {
        const char *label = secret_mask(step, device->secrets, buttons[i].label);
        g_string_append_printf(labels, "%s%s", i > 0 ? ", " : "",
                               screen_quote_short(step, label, LONGEST_LABEL));
    }
    g_set_error(error, fault_quark(), FAULT_INVALID_ARGUMENT,
                "no button clearly %s this alert, so none was pressed; tap one of %s",
                accept ? "accepts" : "dismisses", count > 0 ? labels->str : "its controls");
    return -1;
}

static bool press_by_label(Device *device, Arena *step, bool accept, GError **error)
{
    DeviceDriver *driver = device->driver;
    const GPtrArray *labels = driver->ops->dialog_labels(driver, step, error);
    if (!labels)
        return false;
    DialogButton *buttons = ARENA_NEW(step, DialogButton, labels->len);
    for (guint i = 0; i < labels->len; i++)
        buttons[i].label = labels->pdata[i];
    const int index = choose_button(device, step, buttons, (int)labels->len, accept, error);
    if (index < 0)
        return false;
    return driver->ops->press_dialog_button(driver, buttons[index].label, error);
}

/* The screen is read again, since a keyboard may have moved the alert, or it may have gone or given
 * way to another. */
static bool tap_on_screen(Device *device, Arena *step, bool accept, GError **error)
{
    const Screen *seen = device->screen;
    const gint64 seen_time = device->read_at;
    if (!device_settle(device, step, error))
        return false;
    const bool has_typed = device->screen != seen;
    if (!has_typed && !settle_read_once(device, step, error))
        return false;

    const Screen *screen = device->screen;
    DialogButton *buttons = ARENA_NEW(step, DialogButton, screen->count);
    int *ids = ARENA_NEW(step, int, screen->count);
    int count = 0;
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *element = &screen->elements[i];
        if (!dialog_is_android_button(element->test_id))
            continue;
        buttons[count] = (DialogButton){element->label ? element->label : "", element->test_id};
        ids[count++] = element->id;
    }
    if (count == 0)
        return FAULT(error, FAULT_NOT_FOUND,
                     "no alert is open; if the app draws a dialog of its own, tap its button");
    const gint64 elapsed_ms = device_screen_ms_since(device, seen_time);
    if (!has_typed && !screen_is_unchanged(seen, screen, elapsed_ms, false))
        return device_refuse_changed_screen(error);
    const int index = choose_button(device, step, buttons, count, accept, error);
    if (index < 0)
        return false;
    return device_press(device, step, screen_element(screen, ids[index]), DEVICE_TAP, error);
}

bool device_answer_dialog(Device *device, Arena *step, bool accept, const char *text,
                          GError **error)
{
    if (text && !fill_dialog(device, text, error))
        return false;
    const DeviceDriverOps *ops = device->driver->ops;
    if (ops->answer_dialog)
        return ops->answer_dialog(device->driver, accept, error);
    if (ops->dialog_labels)
        return press_by_label(device, step, accept, error);
    return tap_on_screen(device, step, accept, error);
}
