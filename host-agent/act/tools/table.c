#include "tools/table.h"

#define CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define ELEMENT                                      \
    {                                                \
        .name = "element", .type = PARAMETER_INTEGER \
    }
#define OPTIONAL_ELEMENT                                               \
    {                                                                  \
        .name = "element", .type = PARAMETER_INTEGER, .optional = true \
    }
#define TEXT(called) .name = (called), .type = PARAMETER_TEXT
#define DIRECTION                                                            \
    {                                                                        \
        TEXT("direction"), .choices = CHOICES("up", "down", "left", "right") \
    }

// clang-format off
const Tool tool_table[] = {
    {"tap", "Tap an element.", ON_ALL, {ELEMENT}, .perform = action_tap},

    {"type_text", "Replace a field's content with text. There is no need to tap it first.", ON_ALL,
     {ELEMENT,
      {TEXT("text"), .may_be_empty = true},
      {"submit", PARAMETER_BOOLEAN, "Press Enter afterwards.", .optional = true}},
     .perform = action_type_text},

    {"scroll", "Show more content in a direction, of the screen or of one element.", ON_ALL,
     {DIRECTION, OPTIONAL_ELEMENT}, .perform = action_scroll},

    {"press_key", "Press a key.", ON_ANDROID,
     {{TEXT("key"), .choices = CHOICES("enter", "back", "home", "tab", "backspace")}},
     .perform = action_press_key, .ignores_screen = true},
    {"press_key", "Press a key. To go back, tap the app's own button.", ON_IOS,
     {{TEXT("key"), .choices = CHOICES("enter", "home")}},
     .perform = action_press_key, .ignores_screen = true},
    {"press_key", "Press a key.", ON_WEB,
     {{TEXT("key"), .choices = CHOICES("enter", "back", "tab", "escape", "backspace")}},
     .perform = action_press_key, .ignores_screen = true},

    {"long_press", "Press and hold an element.", ON_ALL, {ELEMENT}, .perform = action_long_press},

    {"double_tap", "Tap an element twice.", ON_ALL, {ELEMENT}, .perform = action_double_tap},

    {"swipe", "Flick a finger in a direction, across the screen or one element.", ON_ALL,
     {DIRECTION, OPTIONAL_ELEMENT}, .perform = action_swipe},

    {"tap_point", "Tap a pixel of the picture, where the list has no element.", ON_ALL,
     {{.name = "x", .type = PARAMETER_INTEGER}, {.name = "y", .type = PARAMETER_INTEGER}},
     .perform = action_tap_point, .needs_picture = true},

    {"select_option", "Choose one of a select's options.", ON_WEB,
     {ELEMENT, {TEXT("option")}}, .perform = action_select_option},

    {"answer_dialog", "Accept or dismiss an alert.", ON_ALL,
     {{.name = "accept", .type = PARAMETER_BOOLEAN},
      {TEXT("text"), .description = "For an alert that has a field.", .optional = true}},
     .perform = action_answer_dialog, .ignores_screen = true, .passes_dialog = true},

    {"hide_keyboard", "Close the keyboard.", ON_ANDROID, .perform = action_hide_keyboard},
    {"hide_keyboard", "Close the keyboard by its Done key, which may submit the field.", ON_IOS,
     .perform = action_hide_keyboard},

    {"open_app", "Bring an app to the front.", ON_NATIVE,
     {{TEXT("app"), .description = "Its package or bundle id."}},
     .perform = action_open_app, .ignores_screen = true},

    {"close_app", "Stop an app.", ON_NATIVE,
     {{TEXT("app"), .description = "Its package or bundle id."}},
     .perform = action_close_app, .ignores_screen = true},

    {"open_url", "Open a web address or a deep link.", ON_ALL,
     {{TEXT("url")}}, .perform = action_open_url, .ignores_screen = true},

    {TOOL_WAIT, "Wait until the screen changes.", ON_ALL,
     {{"seconds", PARAMETER_INTEGER, "At most this long, up to 60.", .optional = true}},
     .perform = action_wait, .ignores_screen = true, .passes_dialog = true},

    {TOOL_REMEMBER, "Keep a note for later steps, which will not see this screen.", ON_ALL,
     {{TEXT("note")}}, .ignores_screen = true, .passes_dialog = true},

    {TOOL_FINISH, "End the task, because the goal is reached or cannot be.", ON_ALL,
     {{.name = "success", .type = PARAMETER_BOOLEAN},
      {TEXT("summary")},
      {TEXT("answer"), .description = "If the goal asks a question.", .optional = true}},
     .ignores_screen = true, .passes_dialog = true},

    {0},
};
// clang-format on
