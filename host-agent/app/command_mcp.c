#include "app/commands.h"
#include "app/journal_upkeep.h"
#include "app/wiring.h"
#include "mcp/server.h"

#include <unistd.h>

enum { IDLE_SECONDS = 3600 }; /* the device's session must outlast a long pause */

ExitCode command_mcp(Arena *arena, const void *values, const char *operand G_GNUC_UNUSED,
                     GError **error)
{
    const AgentSettings *settings = values;
    McpOptions options = {.version = WHYTAP_VERSION, .input = STDIN_FILENO, .output = stdout};
    DeviceContext *context = &options.context;
    if (!wiring_context(context, arena, settings, error))
        return cli_exit_code(*error);
    if (!wiring_add_skills(context, arena, settings, error))
        return cli_exit_code(*error);
    if (!wiring_add_recorder(context, arena, settings, error))
        return cli_exit_code(*error);
    options.no_model = wiring_add_optional_model(context, arena, settings);
    context->defaults.origin = TASK_ORIGIN(MCP);
    if (!wiring_add_approver(context, &context->defaults, arena, settings, error))
        return cli_exit_code(*error);
    TaskResources *resources = &context->resources;
    resources->device_settings.idle_seconds =
        MAX(resources->device_settings.idle_seconds, IDLE_SECONDS);

    mcp_serve(&options);
    journal_upkeep_deliver(&resources->recorder);
    journal_upkeep_prune(&resources->recorder, settings);
    return deadline_check(resources->stop, NULL) ? EXIT_DONE : EXIT_INTERRUPTED;
}
