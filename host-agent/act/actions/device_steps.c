/* The tools that set a device up for a flow. The arguments have been checked against their rows. */
#include "actions/actions.h"
#include "base/fault.h"

/* The app that the call names, or else the task's. */
static const char *find_app(ToolCall *call, GError **error)
{
    const char *app = json_doc_text(call->arguments, "app");
    /* A submitted flow must not open this machine's files. */
    if (app && !device_may_visit(device_settings(call->device), app))
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                          "`app` must start with http:// or https:// for a browser");
    if (!app)
        app = device_task_app(call->device);
    if (!app)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                          "%s needs `app`, because the task did not start with an app's id or a "
                          "site's address",
                          call->tool->name);
    if (!scope_allows(call->scope, app))
        return FAULT_NULL(error, FAULT_PERMISSION_DENIED,
                          "that is outside the task's apps and sites, which are: %s", call->scope);
    return app;
}

bool action_restart_app(ToolCall *call, GError **error)
{
    const char *app = find_app(call, error);
    if (!app)
        return false;
    call->may_leave_app = true;
    return device_restart_app(call->device, app, error);
}

bool action_clear_app(ToolCall *call, GError **error)
{
    const char *app = find_app(call, error);
    if (!app)
        return false;
    call->may_leave_app = true;
    return device_clear_app(call->device, app, error);
}

/* A phone stops an app that loses a permission. That is an incident, until the flow restarts it. */
bool action_set_permission(ToolCall *call, GError **error)
{
    const char *app = find_app(call, error);
    if (!app)
        return false;
    return device_set_permission(call->device, app, json_doc_text(call->arguments, "permission"),
                                 json_is_true(json_object_get(call->arguments, "allow")), error);
}

bool action_set_location(ToolCall *call, GError **error)
{
    const Location location = {
        .latitude = json_number_value(json_object_get(call->arguments, "latitude")),
        .longitude = json_number_value(json_object_get(call->arguments, "longitude")),
    };
    return device_set_location(call->device, location, error);
}

bool action_set_orientation(ToolCall *call, GError **error)
{
    bool is_landscape = g_str_equal(json_doc_text(call->arguments, "orientation"), "landscape");
    return device_set_orientation(call->device, is_landscape, error);
}
