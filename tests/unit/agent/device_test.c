/* The device's policy, on the driver in memory. */
#include "check/check.h"
#include "fakes/memory_driver.h"

#define NODE(class, attributes, bounds) \
    "<android.widget." class " enabled='true' " attributes " bounds='" bounds "'/>"
#define BUTTON(label, bounds) NODE("Button", "clickable='true' text='" label "'", bounds)
#define FIELD(label, value, bounds) \
    NODE("EditText", "clickable='true' hint='" label "' text='" value "'", bounds)
#define SPINNER NODE("ProgressBar", "", "[400,900][600,1100]")
#define TOP "[0,100][1000,200]"
#define BOTTOM "[0,1800][1000,1900]"

/* Long enough that a slow machine does not give up on a screen that is about to settle. */
enum { PATIENT_MS = 60 * 1000 };

static Device *open_with(Arena *arena, DeviceSettings settings)
{
    Device *device = device_open(&settings, NULL, DEADLINE_NEVER, NULL);
    assert_non_null(device);
    return arena_adopt(arena, device, (GDestroyNotify)device_close);
}

static Device *open_device(Arena *arena, MemoryDriver *phone)
{
    return open_with(arena, memory_driver_settings(phone));
}

static MemoryDriver *phone_showing(Arena *arena, const char *nodes)
{
    return memory_driver_new(arena, memory_screen_of(arena, nodes));
}

static void then_show(MemoryDriver *phone, const char *nodes)
{
    memory_driver_then(phone, memory_screen_of(phone->arena, nodes));
}

static const ScreenElement *element(const Device *device, int id)
{
    const ScreenElement *found = screen_element(device_screen(device), id);
    assert_non_null(found);
    return found;
}

TEST(opening_starts_the_app_or_link_and_closing_ends_the_session)
{
    MemoryDriver *phone = memory_driver_new(arena, memory_screen(arena, "Home", NULL));
    const DeviceSettings settings = memory_driver_settings(phone);
    const char *const starts[] = {MEMORY_APP, "notes://new"};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
        g_autoptr(Device) device = device_open(&settings, starts[i], DEADLINE_NEVER, error);
        assert_ok(device);
        assert_text(element(device, 1)->label, "Home");
    }
    assert_text(memory_driver_actions(phone), "open app " MEMORY_APP "; open url notes://new");
    assert_int_equal(phone->close_count, 2);
}

TEST(a_failure_to_open_the_app_ends_the_session)
{
    MemoryDriver *phone = memory_driver_new(arena, memory_screen(arena, "Home", NULL));
    const DeviceSettings settings = memory_driver_settings(phone);
    phone->action_fault = FAULT_NOT_FOUND;
    assert_fault(device_open(&settings, MEMORY_APP, DEADLINE_NEVER, error), FAULT_UNAVAILABLE,
                 "cannot open --app");
    assert_int_equal(phone->close_count, 1);
}

TEST(the_screen_is_not_read_again_until_something_is_done)
{
    MemoryDriver *phone = memory_driver_new(arena, memory_screen(arena, "Home", "Next", NULL));
    memory_driver_then(phone, memory_screen(arena, "Done", NULL));
    Device *device = open_device(arena, phone);
    phone->read_count = 0;
    assert_ok(device_settle(device, arena, error));
    assert_int_equal(phone->read_count, 0);

    assert_ok(device_press(device, arena, element(device, 2), DEVICE_TAP, error));
    assert_ok(device_settle(device, arena, error));
    assert_text(memory_driver_actions(phone), "tap Next");
    assert_text(element(device, 1)->label, "Done");
}

static void finish_loading_at_the_fourth_read(MemoryDriver *phone)
{
    if (phone->read_count == 4)
        phone->source = memory_screen(phone->arena, "Loaded", NULL);
}

TEST(settling_waits_for_a_spinner_to_go)
{
    MemoryDriver *phone = memory_driver_new(arena, memory_screen(arena, "Home", "Load", NULL));
    then_show(phone, SPINNER);
    DeviceSettings settings = memory_driver_settings(phone);
    settings.settle_ms = PATIENT_MS;
    Device *device = open_with(arena, settings);
    phone->read_count = 0;
    phone->on_read = finish_loading_at_the_fourth_read;
    assert_ok(device_press(device, arena, element(device, 2), DEVICE_TAP, error));
    assert_ok(device_settle(device, arena, error));
    assert_text(element(device, 1)->label, "Loaded");
}

TEST(an_action_whose_reply_is_lost_is_sent_once_and_its_effect_is_read)
{
    MemoryDriver *phone = memory_driver_new(arena, memory_screen(arena, "Cart", "Pay", NULL));
    memory_driver_then(phone, memory_screen(arena, "Paid", NULL));
    Device *device = open_device(arena, phone);
    phone->action_fault = FAULT_UNKNOWN;
    assert_fault(device_press(device, arena, element(device, 2), DEVICE_TAP, error), FAULT_UNKNOWN,
                 "failed");
    assert_ok(device_settle(device, arena, error));
    assert_text(memory_driver_actions(phone), "tap Pay");
    assert_text(element(device, 1)->label, "Paid");
}

TEST(a_failed_read_keeps_the_last_screen)
{
    MemoryDriver *phone = memory_driver_new(arena, memory_screen(arena, "Home", NULL));
    Device *device = open_device(arena, phone);
    phone->read_fault = FAULT_FAILED_PRECONDITION;
    assert_fault(device_refresh(device, arena, true, error), FAULT_UNAVAILABLE,
                 "cannot read the screen");
    assert_text(element(device, 1)->label, "Home");
}

TEST(the_keyboard_is_hidden_only_for_a_target_that_it_may_cover)
{
    MemoryDriver *phone = phone_showing(arena, BUTTON("Back", TOP) BUTTON("Send", BOTTOM));
    Device *device = open_device(arena, phone);
    phone->is_keyboard_shown = true;
    assert_ok(device_press(device, arena, element(device, 1), DEVICE_TAP, error));
    assert_ok(device_press(device, arena, element(device, 2), DEVICE_TAP, error));
    assert_text(memory_driver_actions(phone), "tap Back; hide keyboard; tap Send");
}

TEST(a_target_that_goes_with_the_keyboard_is_not_tapped)
{
    MemoryDriver *phone = phone_showing(arena, BUTTON("Send", BOTTOM));
    then_show(phone, BUTTON("Delete", BOTTOM));
    Device *device = open_device(arena, phone);
    phone->is_keyboard_shown = true;
    assert_fault(device_press(device, arena, element(device, 1), DEVICE_TAP, error), FAULT_ABORTED,
                 "the screen changed when it closed");
    assert_text(memory_driver_actions(phone), "hide keyboard");
}

TEST(a_keyboard_that_may_submit_when_hidden_is_left_to_the_model)
{
    MemoryDriver *phone = phone_showing(arena, BUTTON("Send", BOTTOM));
    phone->ops.hiding_keyboard_may_submit = true;
    Device *device = open_device(arena, phone);
    phone->is_keyboard_shown = true;
    assert_fault(device_press(device, arena, element(device, 1), DEVICE_TAP, error), FAULT_ABORTED,
                 "the keyboard covers it");
    assert_text(memory_driver_actions(phone), "");
}

TEST(typed_text_is_read_back)
{
    MemoryDriver *phone = phone_showing(arena, FIELD("Name", "Old", TOP));
    then_show(phone, FIELD("Name", "Old", TOP));
    then_show(phone, FIELD("Name", "Milk", TOP));
    Device *device = open_device(arena, phone);
    assert_ok(device_type(device, arena, element(device, 1), "Milk", error));
    assert_text(memory_driver_actions(phone), "tap Name; type Milk");
    assert_fault(device_type(device, arena, element(device, 1), "Milk and eggs", error),
                 FAULT_ABORTED, "does not hold exactly what was typed");
}

TEST(an_app_that_is_not_in_the_foreground_is_an_incident)
{
    MemoryDriver *phone = memory_driver_new(arena, memory_screen(arena, "Home", NULL));
    Device *device = open_device(arena, phone);
    const Screen *screen = device_screen(device);
    assert_null(device_app_incident(device, arena, screen));
    phone->app_state = APP_STOPPED;
    assert_text(device_app_incident(device, arena, screen), MEMORY_APP " crashed or quit");
    phone->app_state = APP_STATE_UNKNOWN;
    assert_text(device_app_incident(device, arena, screen), MEMORY_APP " left the foreground");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(opening_starts_the_app_or_link_and_closing_ends_the_session),
        cmocka_unit_test(a_failure_to_open_the_app_ends_the_session),
        cmocka_unit_test(the_screen_is_not_read_again_until_something_is_done),
        cmocka_unit_test(settling_waits_for_a_spinner_to_go),
        cmocka_unit_test(an_action_whose_reply_is_lost_is_sent_once_and_its_effect_is_read),
        cmocka_unit_test(a_failed_read_keeps_the_last_screen),
        cmocka_unit_test(the_keyboard_is_hidden_only_for_a_target_that_it_may_cover),
        cmocka_unit_test(a_target_that_goes_with_the_keyboard_is_not_tapped),
        cmocka_unit_test(a_keyboard_that_may_submit_when_hidden_is_left_to_the_model),
        cmocka_unit_test(typed_text_is_read_back),
        cmocka_unit_test(an_app_that_is_not_in_the_foreground_is_an_incident),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
