#include "runner/device_list.h"

#include "base/fault.h"
#include "base/file.h"
#include "driver/capabilities.h"
#include "event/event.h"
#include "http/url.h"

static const char *const keys[] = {"name", "appium", "capabilities", "labels", "app", NULL};

static bool check_keys(json_t *entry, GError **error)
{
    if (!json_is_object(entry))
        return FAULT(error, FAULT_INVALID_ARGUMENT, "it must be a JSON object");
    for (void *at = json_object_iter(entry); at; at = json_object_iter_next(entry, at)) {
        if (!g_strv_contains(keys, json_object_iter_key(at)))
            return FAULT(
                error, FAULT_INVALID_ARGUMENT,
                "\"%s\" is not a key of a device; use name, appium, capabilities, labels or app",
                json_object_iter_key(at));
    }
    return true;
}

/* Leaves `*text` as it is if the key is absent. `check` may be NULL. */
static bool read_text(const char **text, const json_t *entry, const char *key,
                      bool (*check)(const char *, GError **), GError **error)
{
    if (!json_object_get(entry, key))
        return true;
    *text = json_doc_text(entry, key);
    if (!*text || !**text)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "%s must be a text that is not empty", key);
    if (check && !check(*text, error)) {
        g_prefix_error(error, "%s ", key);
        return false;
    }
    return true;
}

static bool read_labels(DeviceConfig *device, Arena *arena, const json_t *labels, GError **error)
{
    if (!labels)
        return true;
    device->labels = arena_list(arena);
    for (size_t i = 0; i < json_array_size(labels) && json_is_string(json_array_get(labels, i));
         i++)
        g_ptr_array_add(device->labels, (char *)json_string_value(json_array_get(labels, i)));
    if (!json_is_array(labels) || device->labels->len < json_array_size(labels))
        return FAULT(error, FAULT_INVALID_ARGUMENT, "labels must be a list of texts");
    if (event_check_labels((const char **)device->labels->pdata, device->labels->len, error))
        return true;
    g_prefix_error(error, "labels ");
    return false;
}

static bool read_capabilities(DeviceConfig *device, Arena *arena, json_t *given, const char *folder,
                              GError **error)
{
    if (json_is_string(given)) {
        g_autofree char *path = g_canonicalize_filename(json_string_value(given), folder);
        device->capabilities = capabilities_read(arena, path, error);
    } else if (given) {
        device->capabilities = capabilities_flatten(arena, given, error);
    } else if (!device->capabilities) {
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "capabilities is missing; it is an object, or a file's path");
    }
    return device->capabilities != NULL;
}

/* Two workers on one device would fight over it. */
static bool check_unique(const DeviceConfig *device, const GPtrArray *others, GError **error)
{
    for (guint i = 0; i < others->len; i++) {
        const DeviceConfig *other = others->pdata[i];
        if (g_str_equal(device->name, other->name))
            return FAULT(error, FAULT_INVALID_ARGUMENT, "device %u has the name %s too", i + 1,
                         device->name);
        const char *udid = capabilities_text(device->capabilities, "udid");
        if (udid && g_str_equal(device->appium, other->appium) &&
            g_strcmp0(udid, capabilities_text(other->capabilities, "udid")) == 0)
            return FAULT(error, FAULT_INVALID_ARGUMENT, "device %u has the same udid", i + 1);
        /* A device cloud gives each such session a phone of its own, so this is not refused. */
        if (g_str_equal(device->appium, other->appium) &&
            json_equal(device->capabilities, other->capabilities) &&
            !capabilities_text(device->capabilities, "browserName")) {
            g_warning("%s and %s may be one phone; if they are not, give each its appium:udid",
                      other->name, device->name);
        }
    }
    return true;
}

static bool read_device(GPtrArray *devices, Arena *arena, json_t *entry,
                        const DeviceConfig *defaults, const char *folder, GError **error)
{
    DeviceConfig *device = ARENA_NEW(arena, DeviceConfig, 1);
    *device = *defaults;
    device->name = arena_printf(arena, "device-%u", devices->len + 1);
    if (!check_keys(entry, error) ||
        !read_text(&device->name, entry, "name", event_check_id, error) ||
        !read_text(&device->appium, entry, "appium", url_check, error) ||
        !read_text(&device->app, entry, "app", NULL, error) ||
        !read_labels(device, arena, json_object_get(entry, "labels"), error) ||
        !read_capabilities(device, arena, json_object_get(entry, "capabilities"), folder, error) ||
        !check_unique(device, devices, error))
        return false;
    g_ptr_array_add(devices, device);
    return true;
}

GPtrArray *device_list_read(Arena *arena, const char *path, const DeviceConfig *defaults,
                            GError **error)
{
    json_t *root = file_read_json(arena, path, error);
    if (!root)
        return NULL;
    json_t *list = json_is_array(root) ? root : json_object_get(root, "devices");
    if (json_array_size(list) == 0)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                          "%s: it must be {\"devices\": [{…}, …]}, with at least one device", path);

    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *folder = g_path_get_dirname(absolute);
    GPtrArray *devices = arena_list(arena);
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (!read_device(devices, arena, json_array_get(list, i), defaults, folder, error)) {
            g_prefix_error(error, "%s: device %zu: ", path, i + 1);
            return NULL;
        }
    }
    return devices;
}
