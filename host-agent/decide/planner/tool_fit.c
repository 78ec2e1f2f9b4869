#include "planner/tool_fit.h"

#include "tools/catalog.h"

static bool is_reachable(const ScreenElement *element)
{
    return !(element->state & (ELEMENT_DISABLED | ELEMENT_COVERED));
}

static bool takes_text(const ScreenElement *element)
{
    return is_reachable(element) && (element->state & ELEMENT_EDITABLE);
}

static bool lists_options(const ScreenElement *element)
{
    return is_reachable(element) && element->option_count > 0;
}

/* A field is among them, though it needs no tap: a model that has set out to tap one would
 * otherwise be made to tap something else. A select that lists no options opens a chooser. */
static bool takes_tap(const ScreenElement *element)
{
    const Role roles = ROLE_BUTTON | ROLE_LINK | ROLE_TAB | ROLE_OPTION | ROLE_ROW | ROLE_ITEM |
                       ROLE_IMAGE | ROLE_FIELD | ROLE_SELECT | ROLES_TOGGLE;
    if (!is_reachable(element) || lists_options(element))
        return false;
    return element->role & roles;
}

static bool can_scroll(const Screen *screen)
{
    for (int i = 0; i < screen->count; i++) {
        if (screen->elements[i].state & ELEMENT_SCROLLABLE)
            return true;
    }
    return screen->more != 0;
}

/* Any other dialog is followed by its buttons. */
static bool is_browser_dialog(const Screen *screen)
{
    return screen->count == 1 && screen->elements[0].role == ROLE_DIALOG;
}

static bool shows_keyboard(const Screen *screen)
{
    return screen->keyboard;
}

static const struct {
    ToolTraits trait;
    ToolFit fit;
} fits[] = {
    {TOOL_ACTIVATES, {.suits_element = takes_tap}},
    {TOOL_TYPES, {.suits_element = takes_text}},
    {TOOL_PICKS_OPTION, {.suits_element = lists_options}},
    {TOOL_SCROLLS, {.suits_screen = can_scroll}},
    {TOOL_ANSWERS_DIALOG, {.suits_screen = is_browser_dialog}},
    {TOOL_CLOSES_KEYBOARD, {.suits_screen = shows_keyboard}},
};

const ToolFit *tool_fit(const char *name)
{
    static const ToolFit everywhere = {0};
    if (!tool_has(name, TOOL_IN_COMPACT_PROMPT))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(fits); i++) {
        if (tool_has(name, fits[i].trait))
            return &fits[i].fit;
    }
    return &everywhere;
}
