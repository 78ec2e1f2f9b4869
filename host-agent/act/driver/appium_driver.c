#include "driver/appium_driver.h"

#include "driver/android.h"
#include "driver/capabilities.h"
#include "driver/ios.h"
#include "driver/web.h"
#include "driver/webdriver.h"

static const DeviceDriverOps *const platforms[] = {
    [SCREEN_ANDROID] = &android_driver_ops,
    [SCREEN_IOS] = &ios_driver_ops,
    [SCREEN_WEB] = &web_driver_ops,
};

/* So that a session outlives one that is lost. */
enum { KEEP_ALIVES_PER_TIMEOUT = 3 };

static SessionRequest describe_session(Arena *arena, const AppiumSettings *settings)
{
    const gint64 timeout_ms = capabilities_cloud_idle_seconds(settings->capabilities) * 1000;
    return (SessionRequest){
        .body = capabilities_request(arena, settings->capabilities, settings->idle_seconds),
        .wait_seconds = settings->wait_seconds,
        .idle_seconds = settings->idle_seconds,
        .keep_alive_ms = timeout_ms / KEEP_ALIVES_PER_TIMEOUT,
    };
}

DeviceDriver *appium_driver_new(Arena *arena, const AppiumSettings *settings)
{
    WebDriver *session = ARENA_NEW(arena, WebDriver, 1);
    *session = (WebDriver){
        .driver.ops = platforms[appium_driver_platform(settings->capabilities)],
        .arena = arena,
        .appium = appium_new(arena, settings->url, settings->secrets, settings->stop),
        .request = describe_session(arena, settings),
        .capabilities = settings->capabilities,
        .secrets = settings->secrets,
        .focus_wait_ms = settings->focus_wait_ms,
        .stop = settings->stop,
        .reader.key = arena_adopt(arena, g_uuid_string_random(), g_free),
        .known_tabs = arena_text_table(arena),
    };
    return &session->driver;
}

void appium_driver_set_stop(DeviceDriver *driver, Deadline stop)
{
    WebDriver *session = webdriver_of(driver);
    session->stop = stop;
    appium_set_stop(session->appium, stop);
}

void appium_driver_set_platform(DeviceDriver *driver, ScreenKind kind)
{
    driver->ops = platforms[kind];
}

ScreenKind appium_driver_platform(const json_t *capabilities)
{
    if (capabilities_ask_for_browser(capabilities))
        return SCREEN_WEB;
    if (capabilities_text_equals(capabilities, "platformName", "iOS"))
        return SCREEN_IOS;
    return SCREEN_ANDROID;
}

bool appium_driver_is_safe_url(const json_t *capabilities, const char *url)
{
    if (appium_driver_platform(capabilities) != SCREEN_WEB)
        return true;
    const char *scheme = g_uri_peek_scheme(url);
    return g_strcmp0(scheme, "http") == 0 || g_strcmp0(scheme, "https") == 0;
}

const char *appium_driver_server_version(Arena *arena, const char *url, Deadline stop,
                                         GError **error)
{
    Appium *appium = appium_new(arena, url, NULL, stop);
    g_autoptr(GError) cause = NULL;
    const json_t *status = appium_status(appium, arena, &cause);
    if (!status) {
        webdriver_explain_connect_error(cause, true, error);
        return NULL;
    }
    const char *version = json_doc_text(json_object_get(status, "build"), "version");
    return version ? version : "of an unknown version";
}
