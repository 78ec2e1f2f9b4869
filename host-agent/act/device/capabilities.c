#include "device/capabilities.h"

#include "base/fault.h"
#include "base/file.h"

#include <string.h>

#define PREFIX "appium:"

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
        bool is_whole = strchr(name, ':') || g_strv_contains(standard_names, name);
        g_autofree char *full_name = g_strconcat(is_whole ? "" : PREFIX, name, NULL);
        if (json_object_get(merged, full_name))
            return FAULT(error, FAULT_INVALID_ARGUMENT, "%s is given twice; keep one", full_name);
        json_object_set(merged, full_name, json_object_iter_value(at));
    }
    return true;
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
    if (!merge(flat, always || first ? always : inner, error) ||
        !merge(flat, json_array_get(first, 0), error))
        return false;
    return capabilities_text(flat, "platformName") ||
           FAULT(error, FAULT_INVALID_ARGUMENT,
                 "platformName is missing; it is a text such as \"Android\" or \"iOS\"");
}

/* Where Appium reads a capability of its own, which is named with its prefix: in appium:options,
 * with or without that prefix, or else at the top. Returns the holder, and sets the name there. */
static json_t *find_holder(const json_t *capabilities, const char **name)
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
    json_t *holder = find_holder(capabilities, &name);
    const json_t *given = json_object_get(holder, name);
    gint64 seconds = 0;
    if (json_is_string(given) &&
        g_ascii_string_to_signed(json_string_value(given), 10, 0, G_MAXINT, &seconds, NULL))
        return json_object_set_new(holder, name, json_integer(seconds)) == 0;
    return !given || json_is_number(given) || json_is_null(given) ||
           FAULT(error, FAULT_INVALID_ARGUMENT, "%s must be a number of seconds", name);
}

/* XCUITest takes a touch in points of the screen even in a browser, where a page gives its own
 * pixels. Each tap would land on something else. */
static bool check_touches(const json_t *capabilities, GError **error)
{
    return !capabilities_ask_for_browser(capabilities) ||
           !capabilities_say(capabilities, "automationName", "XCUITest") ||
           FAULT(error, FAULT_INVALID_ARGUMENT,
                 "XCUITest would misplace taps in a browser; drive Safari as an app, with "
                 "\"appium:bundleId\": \"com.apple.mobilesafari\" in place of browserName");
}

json_t *capabilities_flatten(Arena *arena, json_t *given, GError **error)
{
    json_t *flat = json_doc_adopt(arena, json_object());
    bool is_sound =
        flatten(flat, given, error) && read_timeout(flat, error) && check_touches(flat, error);
    return is_sound ? flat : NULL;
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

const char *capabilities_text(const json_t *capabilities, const char *name)
{
    g_autofree char *prefixed = g_strconcat(PREFIX, name, NULL);
    const char *key = prefixed;
    const json_t *holder = find_holder(capabilities, &key);
    const char *text = json_doc_text(capabilities, name);
    if (!text)
        text = json_doc_text(holder, key);
    return text && *text ? text : NULL;
}

bool capabilities_say(const json_t *capabilities, const char *name, const char *value)
{
    const char *text = capabilities_text(capabilities, name);
    return text && g_ascii_strcasecmp(text, value) == 0;
}

bool capabilities_ask_for_browser(const json_t *capabilities)
{
    return capabilities_text(capabilities, "browserName") ||
           capabilities_say(capabilities, "automationName", "Chromium") ||
           capabilities_say(capabilities, "automationName", "Gecko") ||
           capabilities_say(capabilities, "automationName", "Safari");
}

/* Zero means that the session never expires. */
static void extend_timeout(json_t *capabilities, gint64 seconds)
{
    const char *name = PREFIX "newCommandTimeout";
    json_t *holder = find_holder(capabilities, &name);
    const json_t *given = json_object_get(holder, name);
    bool is_enough = json_is_number(given) &&
                     (json_number_value(given) == 0 || json_number_value(given) >= (double)seconds);
    if (!is_enough)
        json_object_set_new(holder, name, json_integer(seconds));
}

json_t *capabilities_request(Arena *arena, const json_t *capabilities, gint64 idle_seconds)
{
    json_t *wanted = capabilities ? json_deep_copy(capabilities) : json_object();
    extend_timeout(wanted, idle_seconds);
    if (capabilities_ask_for_browser(wanted) && !json_object_get(wanted, "unhandledPromptBehavior"))
        json_object_set_new(wanted, "unhandledPromptBehavior", json_string("ignore"));
    return json_doc_adopt(
        arena, json_pack("{s{sos[{}]}}", "capabilities", "alwaysMatch", wanted, "firstMatch"));
}
