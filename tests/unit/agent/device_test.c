/* The device's policy, on the driver in memory. */
#include "check/check.h"
#include "device/formatting.h"
#include "fakes/memory_driver.h"

#include <unistd.h>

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
    const char *formatted = NULL;
    assert_ok(device_type(device, arena, element(device, 1), "Milk", &formatted, error));
    assert_text(memory_driver_actions(phone), "tap Name; type Milk");
    assert_fault(device_type(device, arena, element(device, 1), "Milk and eggs", &formatted, error),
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

TEST(formatting_is_told_from_lost_or_changed_characters)
{
    const char *const kept[][2] = {
        {"5551234567", "(555) 123-4567"},
        {"555-123-4567", "(555) 123 4567"},
        {"1227", "12/27"},
        {"1200", "$1,200.00"},
        {"12.5", "12.50 €"},
        {"15032027", "15.03.2027"},
        {"DE89370400", "DE89 3704 00"},
        {"-1200", "-1,200"},
        {"55512", "(555) 12_-____"},
    };
    const char *const changed[][2] = {
        {"55512345678", "(555) 123-4567"},
        {"1250", "12.50"},
        {"12.50", "1250"},
        {"1250", "1,250.50"},
        {"-5", "5"},
        {"5", "-5"},
        {"5", "50"},
        {"abc", "ABC"},
        {"a b", "ab"},
        {"ana.b@c", "anab@c"},
        {"0125", "0.125"},
        {"12", ""},
        {"1234", "1243"},
        {"1/2", "12"},
        {"3-5", "35"},
        {"1/1/2027", "11/20/27"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++) {
        if (!formatting_keeps_text(kept[i][0], kept[i][1]))
            fail_msg("%s was refused", kept[i][1]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(changed); i++) {
        if (formatting_keeps_text(changed[i][0], changed[i][1]))
            fail_msg("%s was taken for %s", changed[i][1], changed[i][0]);
    }
}

static const char *digits_screen(Arena *arena, const char *digits)
{
    GString *nodes = arena_string(arena);
    for (int i = 0; digits[i]; i++)
        g_string_append_printf(nodes, NODE("TextView", "text='%c'", "[%d,500][%d,600]"), digits[i],
                               i * 100, i * 100 + 80);
    return memory_screen_of(arena, nodes->str);
}

TEST(a_secret_in_boxes_that_are_texts_is_masked_and_a_keypad_is_not)
{
    MemoryDriver *phone = memory_driver_new(arena, digits_screen(arena, "1234"));
    DeviceSettings settings = memory_driver_settings(phone);
    settings.secrets = (ScreenSecret[]){{"1234", "{{secret:PIN}}"}, {0}};
    Device *device = open_with(arena, settings);
    assert_text(element(device, 4)->label, "{{secret:PIN}}");
    assert_int_equal(device_screen(device)->secret_rect_count, 4);

    phone->source = digits_screen(arena, "123456789");
    assert_ok(device_refresh(device, arena, true, error));
    assert_text(element(device, 4)->label, "4");

    phone->source = digits_screen(arena, "12349");
    assert_ok(device_refresh(device, arena, true, error));
    assert_text(element(device, 4)->label, "{{secret:PIN}}");
}

#define TEXT(label, bounds) NODE("TextView", "text='" label "'", bounds)
#define SLIDER(value, bounds) NODE("SeekBar", "text='" value "'", bounds)
#define MIDDLE "[0,500][1000,600]"

/* Types into element 1 of `before`, after which the screen is `after`. */
static bool type_into(Arena *arena, const char *before, const char *text, const char *after)
{
    MemoryDriver *phone = phone_showing(arena, before);
    then_show(phone, before);
    then_show(phone, after);
    Device *device = open_device(arena, phone);
    const char *formatted = NULL;
    return device_type(device, arena, element(device, 1), text, &formatted, NULL);
}

#define EMPTY_FIELD FIELD("Input", "Input", TOP)

TEST(an_echo_of_the_text_counts_and_an_error_that_quotes_it_does_not)
{
    const char *before = EMPTY_FIELD TEXT("user$ _", MIDDLE);
    assert_true(type_into(arena, before, "ls", EMPTY_FIELD TEXT("user$ ls _", MIDDLE)));
    assert_false(type_into(arena, before, "abc", EMPTY_FIELD TEXT("abc is no amount", MIDDLE)));
    assert_false(type_into(arena, before, "5", EMPTY_FIELD TEXT("Minimum is 15", MIDDLE)));
}

#define TIME(hours, minutes) \
    FIELD("Hours", hours, "[0,100][400,200]") FIELD("Minutes", minutes, "[500,100][900,200]")

TEST(what_the_next_field_held_already_is_not_the_rest_of_the_text)
{
    assert_false(type_into(arena, TIME("7", "0"), "100", TIME("10", "0")));
    assert_true(type_into(arena, TIME("7", "0"), "1045", TIME("10", "45")));
}

TEST(a_formatted_secret_is_masked_wherever_it_shows)
{
    MemoryDriver *phone = phone_showing(arena, EMPTY_FIELD);
    then_show(phone, EMPTY_FIELD);
    then_show(phone, FIELD("Input", "AB-12-CD", TOP) TEXT("Plate AB-12-CD found", MIDDLE));
    DeviceSettings settings = memory_driver_settings(phone);
    settings.secrets = (ScreenSecret[]){{"AB12CD", "{{secret:PLATE}}"}, {0}};
    Device *device = open_with(arena, settings);
    const char *formatted = NULL;
    assert_ok(device_type(device, arena, element(device, 1), "AB12CD", &formatted, error));
    assert_text(element(device, 1)->value, "{{secret:PLATE}}");
    assert_text(element(device, 2)->label, "Plate {{secret:PLATE}} found");
}

static bool set_stuck_slider(Arena *arena, const char *nodes, int id, const char *value,
                             GError **error)
{
    Device *device = open_device(arena, phone_showing(arena, nodes));
    return device_set_value(device, arena, element(device, id), value, error);
}

TEST(a_slider_is_not_taken_to_show_a_number_that_it_does_not)
{
    assert_ok(set_stuck_slider(arena, SLIDER("$1,000", TOP), 1, "1000", error));
    assert_fault(set_stuck_slider(arena, SLIDER("$1,000", TOP), 1, "1", error), FAULT_ABORTED,
                 "does not show");
    assert_fault(set_stuck_slider(arena, SLIDER("12345678", TOP), 1, "12345680", error),
                 FAULT_ABORTED, "does not show");
    const char *two_captions =
        TEXT("Volume 30", TOP) SLIDER("", MIDDLE) TEXT("Brightness 70", BOTTOM);
    assert_fault(set_stuck_slider(arena, two_captions, 2, "70", error), FAULT_ABORTED,
                 "cannot be read");
}

static void count_down_at_each_read(MemoryDriver *phone)
{
    const char *label = arena_printf(phone->arena, "Skip in %d", 60 - phone->read_count);
    phone->source = memory_screen(phone->arena, "Advert", label, NULL);
}

static const ScreenElement *find_after_refresh(Device *device, Arena *arena, int id)
{
    const Screen *seen = device_screen(device);
    const gint64 seen_time = device_screen_time(device);
    assert_true(device_refresh(device, arena, true, NULL));
    /* As if the model had thought for a second, however long the test has taken. */
    gint64 second_ago = MAX(seen_time, device_screen_time(device)) - G_TIME_SPAN_SECOND;
    return device_find_again(device, arena, seen, second_ago, screen_element(seen, id));
}

TEST(a_bare_number_is_a_countdown_only_if_it_ticks_again)
{
    MemoryDriver *phone =
        memory_driver_new(arena, memory_screen(arena, "Advert", "Skip in 60", NULL));
    Device *device = open_device(arena, phone);
    phone->read_count = 0;
    phone->on_read = count_down_at_each_read;
    const ScreenElement *found = find_after_refresh(device, arena, 2);
    assert_non_null(found);
    assert_text(found->label, "Skip in 58");

    phone = memory_driver_new(arena, memory_screen(arena, "Mail", "Delete (3)", NULL));
    device = open_device(arena, phone);
    phone->source = memory_screen(arena, "Mail", "Delete (2)", NULL);
    assert_null(find_after_refresh(device, arena, 2));
}

TEST(a_file_is_refused_if_it_is_unknown_missing_or_too_large)
{
    const UploadFile *files = NULL;
    const char *path = check_file(arena, "a.txt", "text");
    assert_fault(upload_files_find(files, "a", error), FAULT_INVALID_ARGUMENT, "--file NAME=PATH");
    assert_fault(upload_files_add(arena, &files, "a b", path, error), FAULT_INVALID_ARGUMENT,
                 "1 to 64");
    assert_fault(upload_files_add(arena, &files, "a", check_folder(arena), error),
                 FAULT_INVALID_ARGUMENT, "not a regular file");
    assert_ok(upload_files_add(arena, &files, "a", path, error));
    assert_fault(upload_files_find(files, path, error), FAULT_INVALID_ARGUMENT, "the files are: a");

    MemoryDriver *phone = phone_showing(arena, BUTTON("Attach", TOP));
    Device *device = open_device(arena, phone);
    const char *location = NULL;
    assert_int_equal(truncate(path, (UPLOAD_FILE_MAX_MIB << 20) + 1), 0);
    assert_fault(upload_files_add(arena, &files, "b", path, error), FAULT_INVALID_ARGUMENT,
                 "25 MiB");
    assert_fault(device_upload(device, arena, element(device, 1), files, &location, error),
                 FAULT_INVALID_ARGUMENT, "25 MiB");
    assert_int_equal(unlink(path), 0);
    assert_fault(upload_files_add(arena, &files, "b", path, error), FAULT_INVALID_ARGUMENT,
                 "No such file");
    assert_text(memory_driver_actions(phone), "");
}

TEST(a_keyboard_whose_rectangle_is_known_stays_for_a_target_above_it)
{
    MemoryDriver *phone =
        phone_showing(arena, BUTTON("Next", "[0,1000][1000,1100]") BUTTON("Send", BOTTOM));
    Device *device = open_device(arena, phone);
    phone->is_keyboard_shown = true;
    phone->keyboard_area = (Rect){0, 1200, 1000, 800};
    assert_ok(device_press(device, arena, element(device, 1), DEVICE_TAP, error));
    assert_ok(device_press(device, arena, element(device, 2), DEVICE_TAP, error));
    assert_text(memory_driver_actions(phone), "tap Next; hide keyboard; tap Send");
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
        cmocka_unit_test(formatting_is_told_from_lost_or_changed_characters),
        cmocka_unit_test(a_secret_in_boxes_that_are_texts_is_masked_and_a_keypad_is_not),
        cmocka_unit_test(an_echo_of_the_text_counts_and_an_error_that_quotes_it_does_not),
        cmocka_unit_test(what_the_next_field_held_already_is_not_the_rest_of_the_text),
        cmocka_unit_test(a_formatted_secret_is_masked_wherever_it_shows),
        cmocka_unit_test(a_slider_is_not_taken_to_show_a_number_that_it_does_not),
        cmocka_unit_test(a_bare_number_is_a_countdown_only_if_it_ticks_again),
        cmocka_unit_test(a_file_is_refused_if_it_is_unknown_missing_or_too_large),
        cmocka_unit_test(a_keyboard_whose_rectangle_is_known_stays_for_a_target_above_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
