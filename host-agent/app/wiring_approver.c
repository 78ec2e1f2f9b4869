/* Who is asked about an action that --confirm holds. */
#include "app/wiring.h"
#include "approvers/cloud_approver.h"
#include "approvers/terminal_approver.h"

#include <unistd.h>

/* A cloud that does not get a task's steps must not get its screens either. */
static bool asks_cloud(const DeviceContext *context)
{
    return context->cloud && !context->resources.recorder.withholds_decisions;
}

bool wiring_add_approver(DeviceContext *context, const TaskSpec *spec, Arena *arena,
                         const AgentSettings *settings, GError **error)
{
    TaskResources *resources = &context->resources;
    if (!spec->confirm)
        return true;
    resources->device_settings.idle_seconds += spec->confirm_seconds;
    if (asks_cloud(context)) {
        Cloud *own = wiring_cloud(arena, settings, error);
        if (own)
            resources->approver = cloud_approver_new(arena, own);
        return own != NULL;
    }
    /* An MCP client has the standard input. */
    if (spec->origin != TASK_ORIGIN(MCP) && isatty(STDIN_FILENO) && isatty(STDERR_FILENO)) {
        resources->approver = terminal_approver_new(arena, STDIN_FILENO, stderr);
        return true;
    }
    g_warning("every action that --confirm holds will be refused, since nobody can be asked: %s",
              context->cloud ? "add --report-decisions, so that the cloud's operators see it"
                             : "use a terminal, or a cloud with --cloud");
    return true;
}

/* Devices share the terminal, but each needs its own connection to the cloud. */
bool wiring_add_approvers(const GPtrArray *slots, Arena *arena, const AgentSettings *settings,
                          GError **error)
{
    for (guint i = 0; i < slots->len; i++) {
        DeviceContext *context = &((DeviceSlot *)slots->pdata[i])->context;
        if (i == 0 || asks_cloud(context)) {
            if (!wiring_add_approver(context, &context->defaults, arena, settings, error))
                return false;
            continue;
        }
        const TaskResources *first = &((DeviceSlot *)slots->pdata[0])->context.resources;
        context->resources.approver = first->approver;
        context->resources.device_settings.idle_seconds = first->device_settings.idle_seconds;
    }
    return true;
}
