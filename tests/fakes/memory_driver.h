/* A scripted Android device in memory, for unit tests. Link whytap_memory_driver.
 *
 *     MemoryDriver *phone = memory_driver_new(arena, memory_screen(arena, "Home", "Next", NULL));
 *     memory_driver_then(phone, memory_screen(arena, "Done", NULL));
 *     DeviceSettings settings = memory_driver_settings(phone);
 *     ... open a device with these settings, and tap "Next" ...
 *     assert_text(memory_driver_actions(phone), "tap Next");
 *
 * An action is described in words: "tap Next", "double tap Next", "long press Next",
 * "scroll 500,1600 to 500,400", "fling ...", "drag ...", "slide ...", "push a.txt",
 * "type Milk", "key enter", "hide keyboard",
 * "accept dialog", "dismiss dialog", "open app ID", "close app ID" or "open url URL". */
#pragma once

#include "base/fault.h"
#include "device/device.h"

#define MEMORY_APP "com.example.memory"

typedef struct MemoryDriver MemoryDriver;

/* A test may read and set the fields of the first two groups at any time. */
struct MemoryDriver {
    DeviceDriver driver;

    const char *source; /* the screen that it shows, as Android XML */
    bool is_keyboard_shown;
    Rect keyboard_area; /* empty if the device cannot tell */
    AppState app_state;
    int open_count, close_count, read_count;

    /* Called when an action has arrived, after the next screen is shown. May be NULL. */
    void (*on_action)(MemoryDriver *phone, const char *action);
    /* Called before each read of the screen. May be NULL. */
    void (*on_read)(MemoryDriver *phone);
    void *context;
    /* While one is not 0, each such call fails with that code. A failed action is still listed
     * among the actions. It has its effect only if the code is UNKNOWN, which is a lost reply. */
    Fault open_fault, read_fault, action_fault;

    Arena *arena;
    DeviceDriverOps ops; /* this driver's own copy, which a test may change */
    GPtrArray *actions;
    GPtrArray *next_sources;
    Rect last_tapped;
};

/* Lives as long as `arena`, and borrows `source`. */
MemoryDriver *memory_driver_new(Arena *arena, const char *source);

/* Settings that make device_open use this driver, with a short settle_ms. */
DeviceSettings memory_driver_settings(MemoryDriver *phone);

/* Queues a screen. Each action shows the next one; when none is left, the screen stays. */
void memory_driver_then(MemoryDriver *phone, const char *source);

/* The actions that have arrived, joined by "; ". */
const char *memory_driver_actions(const MemoryDriver *phone);

/* A screen of MEMORY_APP, 1000 by 2000: a text, and under it a button for each label up to NULL.
 * The text is element 1, and each row is 100 high. */
const char *memory_screen(Arena *arena, const char *title, ...) G_GNUC_NULL_TERMINATED;

/* The same screen around any XML nodes. */
const char *memory_screen_of(Arena *arena, const char *nodes);
