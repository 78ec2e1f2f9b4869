/* Finding the element that the model chose on a newer screen. */
#include "base/fault.h"
#include "device/settle.h"
#include "device/state.h"
#include "screen_diff/neighbour.h"
#include "screen_diff/screen_diff.h"
#include "screen_diff/timer.h"

/* A timer ticks within a second. */
enum { TICK_WAIT_MS = 1300, TICK_POLL_MS = 100 };

static bool has_label(const Screen *screen, const char *label)
{
    for (int i = 0; i < screen->count; i++) {
        if (g_strcmp0(screen->elements[i].label, label) == 0)
            return true;
    }
    return false;
}

/* A list's only Delete button is still its only one after another row has replaced the first. A
 * title above it says as much only if it has gone and a new one stands there, since texts come and
 * go. */
static bool is_in_another_row(const Screen *seen, const ScreenElement *element, const Screen *now,
                              const ScreenElement *found)
{
    const Neighbour old = neighbour_of(seen, element), new = neighbour_of(now, found);
    if (!old.label || !new.label || g_str_equal(old.label, new.label) || new.is_volatile)
        return false;
    if (old.nearness != new.nearness)
        return false;
    if (old.nearness <= NEIGHBOUR_IN_LINE)
        return true;
    return !old.is_volatile && !has_label(now, old.label) && !has_label(seen, new.label);
}

static const ScreenElement *find_despite_timers(const Device *device, Arena *step,
                                                const Screen *seen, gint64 seen_time,
                                                const ScreenElement *element,
                                                TimerEvidence required)
{
    if (g_strcmp0(seen->place, device->screen->place) != 0)
        return NULL;
    gint64 elapsed_ms = device_screen_ms_since(device, seen_time);
    const Screen *advanced = timer_advance(step, seen, device->screen, elapsed_ms, required);
    element = screen_element(advanced, element->id);
    const ScreenElement *found = screen_diff_find_element(advanced, element, device->screen);
    return found && !is_in_another_row(advanced, element, device->screen, found) ? found : NULL;
}

/* A number that has gone down once may be a count of items. One that ticks again is a timer. */
static const ScreenElement *await_tick(Device *device, Arena *step, const ScreenElement *element)
{
    const Screen *seen = device->screen;
    const gint64 seen_time = device->read_at;
    while (deadline_elapsed_ms(seen_time) < TICK_WAIT_MS) {
        if (!deadline_sleep(device->stop, TICK_POLL_MS, NULL))
            return NULL;
        if (!settle_read_once(device, step, NULL))
            return NULL;
        if (!screen_diff_find_element(seen, element, device->screen))
            return find_despite_timers(device, step, seen, seen_time, element, TIMER_POSSIBLE);
    }
    return NULL;
}

const ScreenElement *device_find_again(Device *device, Arena *step, const Screen *seen,
                                       gint64 seen_time, const ScreenElement *element)
{
    if (screen_equal(seen, device->screen))
        return screen_element(device->screen, element->id);
    const ScreenElement *found =
        find_despite_timers(device, step, seen, seen_time, element, TIMER_CERTAIN);
    if (found)
        return found;
    found = find_despite_timers(device, step, seen, seen_time, element, TIMER_POSSIBLE);
    if (!found)
        return NULL;
    return await_tick(device, step, found);
}

bool device_refuse_changed_screen(GError **error)
{
    return FAULT_BECAUSE(error, FAULT_ABORTED, DEVICE_SCREEN_CHANGED,
                         "the screen changed before the action, so it was not done");
}
