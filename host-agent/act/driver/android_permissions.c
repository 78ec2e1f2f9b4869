#include "driver/android_permissions.h"

#include "base/fault.h"
#include "driver/native.h"
#include "driver/webdriver.h"

#define PREFIX "android.permission."

/* Android's own names for each of ours. An app declares those that it needs. */
static const struct {
    const char *permission;
    const char *android_name;
} names[] = {
    {"calendar", PREFIX "READ_CALENDAR"},
    {"calendar", PREFIX "WRITE_CALENDAR"},
    {"camera", PREFIX "CAMERA"},
    {"contacts", PREFIX "READ_CONTACTS"},
    {"contacts", PREFIX "WRITE_CONTACTS"},
    {"location", PREFIX "ACCESS_COARSE_LOCATION"},
    {"location", PREFIX "ACCESS_FINE_LOCATION"},
    {"microphone", PREFIX "RECORD_AUDIO"},
    {"notifications", PREFIX "POST_NOTIFICATIONS"},
    {"photos", PREFIX "READ_EXTERNAL_STORAGE"},
    {"photos", PREFIX "READ_MEDIA_IMAGES"},
    {"photos", PREFIX "READ_MEDIA_VIDEO"},
    {"photos", PREFIX "READ_MEDIA_VISUAL_USER_SELECTED"},
};

static bool belongs_to(const char *android_name, const char *permission)
{
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (g_strcmp0(android_name, names[i].android_name) == 0)
            return g_str_equal(permission, names[i].permission);
    }
    return false;
}

/* Android's names for `permission` that are in that state: "granted" or "denied". These two lists
 * leave out what the app does not declare, and what this version of Android does not have. */
static json_t *list_names(DeviceDriver *driver, Arena *arena, const char *app,
                          const char *permission, const char *state, GError **error)
{
    json_t *script =
        appium_script("mobile: getPermissions", "[{ss ss}]", "type", state, "appPackage", app);
    const json_t *all = webdriver_read(driver, arena, APPIUM_EXECUTE, script, error);
    if (!all)
        return NULL;
    json_t *found = json_doc_adopt(arena, json_array());
    for (size_t i = 0; i < json_array_size(all); i++) {
        if (belongs_to(json_string_value(json_array_get(all, i)), permission))
            json_array_append(found, json_array_get(all, i));
    }
    return found;
}

/* Appium ignores some of Android's refusals, so the result is read back. */
bool android_set_permission(DeviceDriver *driver, const char *app, const char *permission,
                            bool allow, GError **error)
{
    if (!native_check_app_id(app, error))
        return false;
    g_autoptr(Arena) arena = arena_new();
    json_t *to_change =
        list_names(driver, arena, app, permission, allow ? "denied" : "granted", error);
    if (!to_change)
        return false;
    if (json_array_size(to_change) > 0) {
        json_t *script =
            appium_script("mobile: changePermissions", "[{sO ss ss}]", "permissions", to_change,
                          "appPackage", app, "action", allow ? "grant" : "revoke");
        if (!webdriver_send(driver, APPIUM_EXECUTE, script, error))
            return false;
    }

    const json_t *granted = list_names(driver, arena, app, permission, "granted", error);
    if (!granted)
        return false;
    bool is_allowed = json_array_size(granted) > 0;
    if (is_allowed == allow)
        return true;
    if (json_array_size(to_change) == 0)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "%s does not ask for the permission \"%s\" on this version of Android", app,
                     permission);
    return FAULT(error, FAULT_ABORTED, "Android did not change the permission \"%s\" of %s",
                 permission, app);
}
