/* A page source of any platform, and all that is made from its screen. */
#include "base/fault.h"
#include "fuzz.h"
#include "screen/screen.h"
#include "screen_diff/screen_diff.h"

#include <string.h>

static const ScreenSecret secrets[] = {{"hunter2hunter2", "{{secret:PIN}}"}, {0}};

static void check_element(const Screen *screen, const ScreenElement *element)
{
    const Rect rect = element->rect;
    g_assert(screen_element(screen, element->id) == element);
    g_assert(rect.x >= 0 && rect.width > 0 && rect.x + rect.width <= screen->width);
    g_assert(rect.y >= 0 && rect.height > 0 && rect.y + rect.height <= screen->height);
    g_assert(element->touch.x >= rect.x && element->touch.x < rect.x + rect.width);
    g_assert(element->touch.y >= rect.y && element->touch.y < rect.y + rect.height);
    fuzz_assert_text(element->whole_value);
}

FUZZ()
{
    g_autoptr(GError) error = NULL;
    const Screen *screen = screen_parse(arena, bytes, size, secrets, &error);
    if (!screen) {
        g_assert(fault_is(error, FAULT_INVALID_ARGUMENT));
        return;
    }
    for (int i = 0; i < screen->count; i++)
        check_element(screen, &screen->elements[i]);

    const char *list = screen_render(arena, screen);
    g_assert(g_utf8_validate(list, -1, NULL));
    g_assert(!strstr(list, secrets->text));
    g_assert(!strstr(list, "</screen>"));
    fuzz_assert_text(screen_summary(arena, screen));
    g_assert(screen_to_json(arena, screen));
    g_assert(screen_equal(screen, screen) && !screen_diff_has_change(screen, screen));
}
