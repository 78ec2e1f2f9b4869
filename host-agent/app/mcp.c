#include "app/commands.h"
#include "app/parts.h"
#include "mcp/server.h"

#include <unistd.h>

enum { IDLE_SECONDS = 3600 }; /* a client's person may go to lunch */

ExitCode command_mcp(Arena *arena, const void *values, const char *operand G_GNUC_UNUSED,
                     GError **error)
{
    const AgentSettings *settings = values;
    McpParts parts = {
        .station.stop = parts_stop(arena), .version = WHYTAP_VERSION, STDIN_FILENO, stdout};
    Station *station = &parts.station;
    if (!parts_task(&station->task, arena, settings, error) ||
        !parts_skills(&station->task.skills, arena, settings, error) ||
        !parts_connect(station, arena, settings, error))
        return cli_exit_code(*error);
    station->task.device.idle_seconds = MAX(station->task.device.idle_seconds, IDLE_SECONDS);
    parts.no_model = parts_try_planner(&station->task, arena, settings);
    mcp_serve(&parts);
    parts_deliver(station->recorder.uplink, station->recorder.journal);
    parts_prune(station->recorder.journal, settings);
    return deadline_check(station->stop, NULL) ? EXIT_DONE : EXIT_INTERRUPTED;
}
