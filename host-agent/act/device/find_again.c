/* Finding the element that the model chose on a newer screen. */
#include "device/settle.h"
#include "device/state.h"
#include "screen_diff/screen_diff.h"
#include "screen_diff/timer.h"

/* A timer ticks within a second. */
enum { TICK_WAIT_MS = 1300, TICK_POLL_MS = 100 };

static const ScreenElement *find_despite_timers(const Device *device, Arena *step,
                                                const Screen *seen, gint64 seen_time,
                                                const ScreenElement *element,
                                                TimerEvidence required)
{
    if (g_strcmp0(seen->place, device->screen->place) != 0)
        return NULL;
    gint64 elapsed_ms = (device->read_at - seen_time) / G_TIME_SPAN_MILLISECOND;
    const Screen *advanced = timer_advance(step, seen, device->screen, elapsed_ms, required);
    return screen_diff_find_element(advanced, screen_element(advanced, element->id),
                                    device->screen);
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
