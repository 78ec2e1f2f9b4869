#include "driver/web_reset.h"

#include "base/retry.h"
#include "driver/capabilities.h"
#include "driver/web_set_up.h"
#include "driver/webdriver.h"

#include <string.h>

/* Only then does a new session start empty, and only then is the data ours to erase. */
static bool has_temporary_profile(const json_t *capabilities)
{
    if (!capabilities_text_equals(capabilities, "automationName", "Chromium"))
        return false;
    const json_t *options = json_object_get(capabilities, "goog:chromeOptions");
    if (!options || json_object_get(options, "debuggerAddress") ||
        json_object_get(options, "androidPackage") || json_object_get(options, "extensions"))
        return false;
    const json_t *arguments = json_object_get(options, "args");
    for (size_t i = 0; i < json_array_size(arguments); i++) {
        const char *argument = json_string_value(json_array_get(arguments, i));
        if (argument && (strstr(argument, "user-data-dir") || strstr(argument, "load-extension")))
            return false;
    }
    return true;
}

/* NULL if there are several. */
static const char *only_tab(DeviceDriver *driver, Arena *arena)
{
    const json_t *handles = webdriver_read(driver, arena, "/window/handles", NULL, NULL);
    if (json_array_size(handles) != 1)
        return NULL;
    return json_string_value(json_array_get(handles, 0));
}

static bool send_command(DeviceDriver *driver, Arena *arena, const char *command,
                         json_t *parameters)
{
    return web_send_to_devtools(driver, arena, command, parameters, NULL) != NULL;
}

static bool wait_for_other_tabs_to_close(DeviceDriver *driver, Arena *arena, const char *tab)
{
    Retry retry = {.first_ms = 5, .longest_ms = 200, .limit = 10};
    while (g_strcmp0(only_tab(driver, arena), tab) != 0) {
        if (!retry_wait(&retry, webdriver_of(driver)->stop, RETRY_BY_POLICY))
            return false;
    }
    return true;
}

/* History, session storage and an emulated location belong to the tab. This fails while a dialog
 * is open. */
static bool replace_tab(DeviceDriver *driver, Arena *arena)
{
    const char *old_tab = only_tab(driver, arena);
    if (!old_tab)
        return false;
    /* Otherwise the page could store something as it closes. */
    if (!send_command(driver, arena, "Emulation.setScriptExecutionDisabled",
                      json_pack("{sb}", "value", true)))
        return false;
    const json_t *opened =
        webdriver_act(driver, arena, "/window/new", json_pack("{ss}", "type", "tab"), NULL);
    const char *new_tab = json_doc_text(opened, "handle");
    if (!new_tab || !webdriver_send(driver, "/window", json_pack("{ss}", "handle", new_tab), NULL))
        return false;
    if (!send_command(driver, arena, "Target.closeTarget", json_pack("{ss}", "targetId", old_tab)))
        return false;
    WebDriver *session = webdriver_of(driver);
    g_hash_table_add(session->known_tabs, arena_strdup(session->arena, new_tab));
    if (!wait_for_other_tabs_to_close(driver, arena, new_tab))
        return false;
    /* A new tab has the focus in its address bar. */
    return send_command(driver, arena, "Page.bringToFront", json_object());
}

static bool erase_profile(DeviceDriver *driver, Arena *arena)
{
    json_t *every_site = json_pack("{ss ss}", "origin", "*", "storageTypes", "all");
    if (!send_command(driver, arena, "Storage.clearDataForOrigin", every_site))
        return false;
    if (!send_command(driver, arena, "Network.clearBrowserCookies", json_object()))
        return false;
    if (!send_command(driver, arena, "Network.clearBrowserCache", json_object()))
        return false;
    return send_command(driver, arena, "Browser.resetPermissions", json_object());
}

bool web_reset_browser(DeviceDriver *driver)
{
    const WebDriver *session = webdriver_of(driver);
    /* Nothing makes a browser forget the user and password of HTTP authentication. */
    if (!has_temporary_profile(session->capabilities) || session->has_opened_credentials)
        return false;
    g_autoptr(Arena) arena = arena_new();
    if (!replace_tab(driver, arena) || !erase_profile(driver, arena))
        return false;
    /* Reading the log empties it. */
    driver->ops->read_log(driver, arena);
    return true;
}
