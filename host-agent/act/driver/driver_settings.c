#include "driver/driver_settings.h"

#include "driver/capabilities.h"

typedef struct {
    const char *name;
    const char *json;
} DriverSetting;

static const DriverSetting uiautomator2_settings[] = {
    /* In milliseconds. By default, each read waits 10 seconds for a screen that never rests. */
    {"waitForIdleTimeout", "100"},
    /* Puts popups and the keyboard into the source. */
    {"enableMultiWindows", "true"},
    /* Says which way a list can scroll. */
    {"includeA11yActionsInPageSource", "true"},
    {0},
};

static const DriverSetting xcuitest_settings[] = {
    /* In seconds. The defaults are 10 and 2. */
    {"waitForIdleTimeout", "0.1"},
    {"animationCoolOffTimeout", "0.1"},
    /* Shows a permission prompt in place of the app that lies under it. */
    {"respectSystemAlerts", "true"},
    /* The default of 50 cuts React Native's trees, and XCTest fails on deeper ones than this. */
    {"snapshotMaxDepth", "62"},
    {0},
};

/* A device cloud picks the platform's usual driver if none is named. */
static bool uses_driver(const json_t *capabilities, const char *driver, const char *platform)
{
    if (capabilities_text(capabilities, "automationName"))
        return capabilities_text_equals(capabilities, "automationName", driver);
    return capabilities_text_equals(capabilities, "platformName", platform) &&
           !capabilities_ask_for_browser(capabilities);
}

static void add_default(json_t *capabilities, const DriverSetting *setting)
{
    g_autofree char *name = g_strdup_printf("settings[%s]", setting->name);
    json_t *given = capabilities_get(capabilities, name);
    if (!given)
        given = json_object_get(capabilities_get(capabilities, "settings"), setting->name);
    /* XCUITest takes waitForIdleTimeout as a capability too. */
    if (!given)
        given = capabilities_get(capabilities, setting->name);

    /* The user's own is repeated here, since Appium reads no setting from appium:options. */
    g_autofree char *prefixed = g_strconcat("appium:", name, NULL);
    json_t *value = given ? json_incref(given) : json_loads(setting->json, JSON_DECODE_ANY, NULL);
    json_object_set_new(capabilities, prefixed, value);
}

void driver_settings_add_defaults(json_t *capabilities)
{
    const DriverSetting *settings = NULL;
    if (uses_driver(capabilities, "UiAutomator2", "Android"))
        settings = uiautomator2_settings;
    else if (uses_driver(capabilities, "XCUITest", "iOS"))
        settings = xcuitest_settings;
    for (const DriverSetting *setting = settings; setting && setting->name; setting++)
        add_default(capabilities, setting);
}
