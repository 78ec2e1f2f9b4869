/* Which button answers an alert. */
#include "check/check.h"
#include "device/dialog_buttons.h"

#include <string.h>

#define NONE "none"

typedef struct {
    const char *buttons; /* "LABEL" or "LABEL=ID", with "|" between them */
    const char *accepts, *dismisses;
} Row;

/* The buttons start at the one with the index `first`, and go round. */
static const char *choose(Arena *arena, const char *list, int first, bool accept)
{
    char **parts = arena_adopt(arena, g_strsplit(list, "|", -1), (GDestroyNotify)g_strfreev);
    const int count = (int)g_strv_length(parts);
    DialogButton *buttons = ARENA_NEW(arena, DialogButton, count);
    for (int i = 0; i < count; i++) {
        const char *part = parts[(first + i) % count];
        const char *equals = strchr(part, '=');
        buttons[i].label = arena_copy(arena, part, strcspn(part, "="));
        buttons[i].id = equals ? equals + 1 : NULL;
    }
    const int index = dialog_choose_button(buttons, count, accept);
    return index < 0 ? NONE : buttons[index].label;
}

static void check_rows(Arena *arena, const Row *rows)
{
    for (const Row *row = rows; row->buttons; row++) {
        for (int first = 0; first < 4; first++) {
            assert_text(choose(arena, row->buttons, first, true), row->accepts);
            assert_text(choose(arena, row->buttons, first, false), row->dismisses);
        }
    }
}

TEST(an_iphones_prompt_is_answered_by_its_labels_in_any_order)
{
    static const Row rows[] = {
        {"Precise: On|Allow Once|Allow While Using App|Don’t Allow", "Allow While Using App",
         "Don’t Allow"},
        {"Keep Only While Using|Change to Always Allow", "Change to Always Allow",
         "Keep Only While Using"},
        {"Select Photos…|Allow Access to All Photos|Don't Allow", "Allow Access to All Photos",
         "Don't Allow"},
        {"Limit Access…|Allow Full Access|Don’t Allow", "Allow Full Access", "Don’t Allow"},
        {"Allow|Allow in Scheduled Summary|Don’t Allow", "Allow", "Don’t Allow"},
        {"Ask App Not to Track|Allow", "Allow", "Ask App Not to Track"},
        {"Nicht erlauben|OK", "OK", "Nicht erlauben"},
        {"不允许|允许", "允许", "不允许"},
        {0},
    };
    check_rows(arena, rows);
}

#define ID(name) "=com.android.permissioncontroller:id/permission_" name "_button"

TEST(androids_prompt_is_answered_by_its_ids_in_any_language)
{
    static const Row rows[] = {
        {"a" ID("allow_foreground_only") "|b" ID("allow_one_time") "|c" ID("deny"), "a", "c"},
        {"a" ID("allow_foreground_only") "|b" ID("no_upgrade_and_dont_ask_again"), "a", "b"},
        {"a" ID("allow_selected") "|b" ID("allow_all") "|c" ID("dont_allow_more_selected"), "b",
         "c"},
        {"a" ID("allow") "|b" ID("deny_and_dont_ask_again"), "a", "b"},
        {0},
    };
    check_rows(arena, rows);
}

TEST(an_apps_own_alert_is_answered_only_where_the_answer_is_clear)
{
    static const Row rows[] = {
        {"Cancel|Delete", "Delete", "Cancel"},
        {"OK", "OK", "OK"},
        {"Delete", "Delete", NONE},
        {"Cancel", NONE, "Cancel"},
        {"Settings|OK", "OK", NONE},
        {"Not Now|Never", NONE, "Not Now"},
        {"Cancel|Don’t Save", NONE, "Cancel"},
        {"Save|Don’t Save|Cancel", NONE, "Cancel"},
        {"Älä salli|Salli", NONE, NONE},
        {"Poista=android:id/button1|Peru=android:id/button2", "Poista", "Peru"},
        {"CANCEL=android:id/button1|OK=android:id/button2", "OK", "CANCEL"},
        {"Erase=android:id/button1", "Erase", NONE},
        {0},
    };
    check_rows(arena, rows);
    assert_int_equal(dialog_choose_button(NULL, 0, true), -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_iphones_prompt_is_answered_by_its_labels_in_any_order),
        cmocka_unit_test(androids_prompt_is_answered_by_its_ids_in_any_language),
        cmocka_unit_test(an_apps_own_alert_is_answered_only_where_the_answer_is_clear),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
