#include "driver/web_set_up.h"

#include "base/fault.h"
#include "driver/webdriver.h"
#include "http/url.h"

const json_t *web_send_to_devtools(DeviceDriver *driver, Arena *arena, const char *command,
                                   json_t *parameters, GError **error)
{
    json_t *body = json_pack("{ss so}", "cmd", command, "params", parameters);
    return webdriver_act(driver, arena, "/goog/cdp/execute", body, error);
}

static const char *find_origin(Arena *arena, const char *url, GError **error)
{
    const char *origin = url_origin(arena, url);
    if (!origin)
        return FAULT_NULL(
            error, FAULT_INVALID_ARGUMENT,
            "in a browser, an app is an address that starts with http:// or https://");
    return origin;
}

/* Opening an address that differs only after its # would not load the page again. */
static bool leave_page(DeviceDriver *driver, GError **error)
{
    return driver->ops->open_url(driver, "about:blank", error);
}

bool web_restart_app(DeviceDriver *driver, const char *url, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    if (!find_origin(arena, url, error))
        return false;
    if (!leave_page(driver, error))
        return false;
    return driver->ops->open_url(driver, url, error);
}

/* Session storage belongs to the tab, and only a page of the site can clear it. */
static bool open_with_empty_session_storage(DeviceDriver *driver, Arena *arena, const char *url,
                                            GError **error)
{
    const json_t *script = web_send_to_devtools(
        driver, arena, "Page.addScriptToEvaluateOnNewDocument",
        json_pack("{ss}", "source", "if (window === top) sessionStorage.clear()"), error);
    if (!script)
        return false;
    bool is_open = driver->ops->open_url(driver, url, error);
    const json_t *removal =
        web_send_to_devtools(driver, arena, "Page.removeScriptToEvaluateOnNewDocument",
                             json_deep_copy(script), is_open ? error : NULL);
    return is_open && removal;
}

/* Every site's cookies go, since a sign-in is often kept on another domain. */
bool web_clear_app(DeviceDriver *driver, const char *url, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const char *origin = find_origin(arena, url, error);
    if (!origin)
        return false;
    if (!leave_page(driver, error))
        return false;
    if (!web_send_to_devtools(driver, arena, "Network.clearBrowserCookies", json_object(), error))
        return false;
    json_t *all_data = json_pack("{ss ss}", "origin", origin, "storageTypes", "all");
    if (!web_send_to_devtools(driver, arena, "Storage.clearDataForOrigin", all_data, error))
        return false;
    return open_with_empty_session_storage(driver, arena, url, error);
}

bool web_set_permission(DeviceDriver *driver, const char *url, const char *permission, bool allow,
                        GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const char *origin = find_origin(arena, url, error);
    if (!origin)
        return false;
    const char *name = g_str_equal(permission, "location") ? "geolocation" : permission;
    json_t *setting = json_pack("{ss s{ss} ss}", "origin", origin, "permission", "name", name,
                                "setting", allow ? "granted" : "denied");
    return web_send_to_devtools(driver, arena, "Browser.setPermission", setting, error) != NULL;
}

bool web_set_location(DeviceDriver *driver, Location location, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    json_t *position = json_pack("{sf sf si}", "latitude", location.latitude, "longitude",
                                 location.longitude, "accuracy", 1);
    return web_send_to_devtools(driver, arena, "Emulation.setGeolocationOverride", position,
                                error) != NULL;
}
