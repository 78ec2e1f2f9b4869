/* The device's settings, and the defaults of the tasks on it. */
#include "app/flag_values.h"
#include "app/wiring.h"
#include "base/fault.h"
#include "base/stop.h"
#include "driver/capabilities.h"
#include "secrets/secrets.h"

#include <string.h>

Deadline wiring_stop(Arena *arena)
{
    return stop_deadline(arena_adopt(arena, stop_new(), (GDestroyNotify)stop_free));
}

const ScreenSecret *wiring_secrets(Arena *arena, GError **error)
{
    g_auto(GStrv) environment = g_get_environ();
    return secrets_load(arena, environment, error);
}

static bool add_file(DeviceSettings *device, Arena *arena, const char *flag, GError **error)
{
    const char *equals = strchr(flag, '=');
    if (!equals || !equals[1])
        return FAULT(error, FAULT_INVALID_ARGUMENT, "write it as NAME=PATH, such as photo=cat.jpg");
    const char *name = arena_copy(arena, flag, equals - flag);
    if (upload_files_find(device->files, name, NULL))
        return FAULT(error, FAULT_INVALID_ARGUMENT, "%s is given twice; keep one", name);
    return upload_files_add(arena, &device->files, name, equals + 1, error);
}

bool wiring_device_settings(DeviceSettings *device, Arena *arena, const AgentSettings *settings,
                            GError **error)
{
    *device = (DeviceSettings){
        .url = settings->appium,
        .idle_seconds = settings->model.timeout_seconds + settings->cloud_timeout_seconds +
                        2 * WIRING_MODEL_MARGIN_SECONDS,
        .wait_seconds = settings->device_wait_seconds,
        .settle_ms = settings->settle_ms,
    };
    if (settings->capabilities) {
        device->capabilities = capabilities_read(arena, settings->capabilities, error);
        if (!device->capabilities) {
            g_prefix_error(error, "--capabilities: ");
            return false;
        }
    }
    for (const char *const *flag = settings->files; flag && *flag; flag++) {
        if (!add_file(device, arena, *flag, error)) {
            g_prefix_error(error, "--file: ");
            return false;
        }
    }
    device->secrets = wiring_secrets(arena, error);
    return device->secrets != NULL;
}

static Vision parse_vision(const char *setting)
{
    if (g_strcmp0(setting, "always") == 0)
        return VISION_ALWAYS;
    return g_strcmp0(setting, "auto") == 0 ? VISION_AUTO : VISION_OFF;
}

bool wiring_context(DeviceContext *context, Arena *arena, const AgentSettings *settings,
                    GError **error)
{
    *context = (DeviceContext){0};
    context->defaults = (TaskSpec){
        .origin = TASK_ORIGIN(COMMAND),
        .app = flag_text(arena, settings->app),
        .scope = settings->allow,
        .limits.steps = settings->max_steps ? settings->max_steps : SETTINGS_DEFAULT_MAX_STEPS,
        .limits.seconds = settings->max_seconds,
        .limits.tokens = settings->max_tokens,
        .confirm = settings->confirm,
        .confirm_seconds = settings->confirm_seconds ? settings->confirm_seconds
                                                     : SETTINGS_DEFAULT_CONFIRM_SECONDS,
    };
    context->model.vision = parse_vision(settings->vision);
    context->resources.stop = wiring_stop(arena);
    context->resources.keeps_screenshots = g_str_equal(settings->screenshots, "on");
    return wiring_device_settings(&context->resources.device_settings, arena, settings, error);
}
