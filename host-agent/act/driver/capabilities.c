#include "driver/capabilities.h"

#include "base/fault.h"
#include "base/file.h"
#include "driver/driver_settings.h"

#include <string.h>

#define PREFIX "appium:"

enum { USUAL_CLOUD_IDLE_SECONDS = 90 };

/* The names that WebDriver itself defines, which take no prefix. */
static const char *const standard_names[] = {
    "acceptInsecureCerts",
    "browserName",
    "browserVersion",
    "pageLoadStrategy",
    "platformName",
    "proxy",
    "setWindowRect",
    "strictFileInteractability",
    "timeouts",
    "unhandledPromptBehavior",
    "userAgent",
    "webSocketUrl",
    NULL,
};

static bool merge(json_t *merged, json_t *part, GError **error)
{
    if (part && !json_is_object(part))
        return FAULT(
            error, FAULT_INVALID_ARGUMENT,
            "the capabilities must be a JSON object, such as {\"platformName\": \"Android\"}");
    for (void *at = json_object_iter(part); at; at = json_object_iter_next(part, at)) {
        const char *name = json_object_iter_key(at);
        bool needs_no_prefix = strchr(name, ':') || g_strv_contains(standard_names, name);
        g_autofree char *full_name = g_strconcat(needs_no_prefix ? "" : PREFIX, name, NULL);
        if (json_object_get(merged, full_name))
            return FAULT(error, FAULT_INVALID_ARGUMENT, "%s is given twice; keep one", full_name);
        json_object_set(merged, full_name, json_object_iter_value(at));
    }
    return true;
}

/* Some tools keep several devices in one file, each under a name. */
static const char *find_named_device(json_t *root)
{
    for (void *at = json_object_iter(root); at; at = json_object_iter_next(root, at)) {
        if (json_object_get(json_object_iter_value(at), "platformName"))
            return json_object_iter_key(at);
    }
    return NULL;
}

static bool flatten(json_t *flat, json_t *root, GError **error)
{
    json_t *inner = json_object_get(root, "capabilities");
    if (!inner)
        inner = json_object_get(root, "desiredCapabilities");
    if (!inner)
        inner = root;
    json_t *always = json_object_get(inner, "alwaysMatch");
    json_t *first = json_object_get(inner, "firstMatch");
    if (first && (!json_is_array(first) || json_array_size(first) > 1))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "firstMatch must be a list of at most one device; keep the one to drive");
    if (!always && !first)
        always = inner;
    if (!merge(flat, always, error))
        return false;
    if (!merge(flat, json_array_get(first, 0), error))
        return false;
    if (capabilities_text(flat, "platformName"))
        return true;
    const char *name = find_named_device(always);
    if (name)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "the capabilities are under the name \"%s\"; move them to the top level, or "
                     "list several devices with --devices",
                     name);
    return FAULT(error, FAULT_INVALID_ARGUMENT,
                 "platformName is missing; set it to a name such as \"Android\" or \"iOS\"");
}

/* Finds the object from which Appium would read the prefixed capability `*name`: appium:options, or
 * else the top level. Strips the prefix from `*name` if appium:options has it without one. */
static json_t *find_parent(const json_t *capabilities, const char **name)
{
    json_t *options = json_object_get(capabilities, PREFIX "options");
    if (json_object_get(options, *name + strlen(PREFIX)))
        *name += strlen(PREFIX);
    return json_object_get(options, *name) ? options : (json_t *)capabilities;
}

/* Appium takes a number in quotes too. */
static bool read_timeout(json_t *capabilities, GError **error)
{
    const char *name = PREFIX "newCommandTimeout";
    json_t *parent = find_parent(capabilities, &name);
    const json_t *given = json_object_get(parent, name);
    gint64 seconds = 0;
    if (json_is_string(given) &&
        g_ascii_string_to_signed(json_string_value(given), 10, 0, G_MAXINT, &seconds, NULL))
        return json_object_set_new(parent, name, json_integer(seconds)) == 0;
    if (given && !json_is_number(given) && !json_is_null(given))
        return FAULT(error, FAULT_INVALID_ARGUMENT, "%s must be a number of seconds", name);
    return true;
}

/* XCUITest takes a touch in points of the screen even in a browser, where a page gives its own
 * pixels. Each tap would land on something else. */
static bool refuse_xcuitest_browser(const json_t *capabilities, GError **error)
{
    if (!capabilities_ask_for_browser(capabilities) ||
        !capabilities_text_equals(capabilities, "automationName", "XCUITest"))
        return true;
    return FAULT(error, FAULT_INVALID_ARGUMENT,
                 "XCUITest would misplace taps in a browser; drive Safari as an app, with "
                 "\"appium:bundleId\": \"com.apple.mobilesafari\" in place of browserName");
}

json_t *capabilities_flatten(Arena *arena, json_t *given, GError **error)
{
    json_t *flat = json_doc_adopt(arena, json_object());
    if (!flatten(flat, given, error))
        return NULL;
    if (!read_timeout(flat, error))
        return NULL;
    if (!refuse_xcuitest_browser(flat, error))
        return NULL;
    return flat;
}

json_t *capabilities_read(Arena *arena, const char *path, GError **error)
{
    json_t *root = file_read_json(arena, path, error);
    if (!root)
        return NULL;
    json_t *flat = capabilities_flatten(arena, root, error);
    g_prefix_error(error, "%s: ", path);
    return flat;
}

json_t *capabilities_get(const json_t *capabilities, const char *name)
{
    g_autofree char *prefixed = g_strconcat(PREFIX, name, NULL);
    const char *key = prefixed;
    const json_t *parent = find_parent(capabilities, &key);
    return json_object_get(parent, key);
}

const char *capabilities_text(const json_t *capabilities, const char *name)
{
    const char *text = json_doc_text(capabilities, name);
    if (!text)
        text = json_string_value(capabilities_get(capabilities, name));
    return text && *text ? text : NULL;
}

bool capabilities_text_equals(const json_t *capabilities, const char *name, const char *value)
{
    const char *text = capabilities_text(capabilities, name);
    return text && g_ascii_strcasecmp(text, value) == 0;
}

bool capabilities_ask_for_browser(const json_t *capabilities)
{
    return capabilities_text(capabilities, "browserName") ||
           capabilities_text_equals(capabilities, "automationName", "Chromium") ||
           capabilities_text_equals(capabilities, "automationName", "Gecko") ||
           capabilities_text_equals(capabilities, "automationName", "Safari");
}

bool capabilities_ask_for_own_phone(const json_t *capabilities)
{
    const char *name;
    json_t *value;
    json_object_foreach((json_t *)capabilities, name, value)
    {
        if (strchr(name, ':') && !g_regex_match_simple("\\A(appium|goog|moz):", name, 0, 0))
            return false;
    }
    return capabilities_text_equals(capabilities, "platformName", "Android") ||
           capabilities_text_equals(capabilities, "platformName", "iOS");
}

const char *capabilities_phone_name(Arena *arena, const json_t *capabilities)
{
    const char *udid = capabilities_text(capabilities, "udid");
    if (udid && g_ascii_strcasecmp(udid, "auto") != 0)
        return arena_printf(arena, "udid %s", udid);
    const char *emulator = capabilities_text(capabilities, "avd");
    if (emulator)
        return arena_printf(arena, "avd %s", emulator);
    /* UiAutomator2 ignores deviceName, and XCUITest picks a simulator by it. */
    const char *simulator = capabilities_text(capabilities, "deviceName");
    const char *version = capabilities_text(capabilities, "platformVersion");
    if (!udid && simulator && capabilities_text_equals(capabilities, "platformName", "iOS"))
        return arena_printf(arena, "simulator %s %s", simulator, version ? version : "");
    return NULL;
}

gint64 capabilities_cloud_idle_seconds(const json_t *capabilities)
{
    const char *name;
    json_t *options;
    json_object_foreach((json_t *)capabilities, name, options)
    {
        const json_int_t seconds = json_integer_value(json_object_get(options, "idleTimeout"));
        if (g_str_has_suffix(name, ":options") && seconds > 0)
            return MIN(seconds, USUAL_CLOUD_IDLE_SECONDS);
    }
    return USUAL_CLOUD_IDLE_SECONDS;
}

/* Zero means that the session never expires. */
static void extend_timeout(json_t *capabilities, gint64 seconds)
{
    const char *name = PREFIX "newCommandTimeout";
    json_t *parent = find_parent(capabilities, &name);
    const json_t *given = json_object_get(parent, name);
    bool is_enough = json_is_number(given) &&
                     (json_number_value(given) == 0 || json_number_value(given) >= (double)seconds);
    if (!is_enough)
        json_object_set_new(parent, name, json_integer(seconds));
}

json_t *capabilities_request(Arena *arena, const json_t *capabilities, gint64 idle_seconds)
{
    json_t *wanted = capabilities ? json_deep_copy(capabilities) : json_object();
    extend_timeout(wanted, idle_seconds);
    driver_settings_add_defaults(wanted);
    if (capabilities_ask_for_browser(wanted) && !json_object_get(wanted, "unhandledPromptBehavior"))
        json_object_set_new(wanted, "unhandledPromptBehavior", json_string("ignore"));
    return json_doc_adopt(
        arena, json_pack("{s{sos[{}]}}", "capabilities", "alwaysMatch", wanted, "firstMatch"));
}
