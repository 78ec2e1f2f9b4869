#include "app/commands.h"
#include "app/parts.h"
#include "base/log.h"
#include "fleet/worker.h"
#include "message/message.h"

enum { PRUNE_EVERY_MS = 3600 * 1000 };

static Roster *make_roster(Arena *arena, const AgentSettings *settings)
{
    Pb__Host *host = message_new(arena, &pb__host__descriptor);
    host->version = WHYTAP_VERSION;
    host->transport = parts_is_direct(settings) ? PB__TRANSPORT__TRANSPORT_DIRECT
                                                : PB__TRANSPORT__TRANSPORT_CLOUD;
    return arena_adopt(arena, roster_new(host), (GDestroyNotify)roster_free);
}

static void serve(const AgentSettings *settings, const Station *shared, Roster *roster,
                  const GPtrArray *benches)
{
    g_autoptr(GPtrArray) workers = g_ptr_array_new_with_free_func((GDestroyNotify)worker_join);
    for (guint i = 0; i < benches->len; i++)
        g_ptr_array_add(workers, worker_start(benches->pdata[i], roster));

    for (Deadline prune = {0}; deadline_check(shared->stop, NULL);) {
        roster_beat(roster, shared->cloud, shared->stop);
        if (deadline_left_ms(prune) == 0) {
            parts_prune(shared->recorder.journal, settings);
            prune = deadline_within(DEADLINE_NEVER, PRUNE_EVERY_MS);
        }
    }
    g_message("stopping, once each task has finished its step");
}

ExitCode command_serve(Arena *arena, const void *values, const char *operand G_GNUC_UNUSED,
                       GError **error)
{
    const AgentSettings *settings = values;
    log_start_service(g_str_equal(settings->log_format, "json"));
    Station shared = {.stop = parts_stop(arena)};
    Roster *roster = make_roster(arena, settings);
    const GPtrArray *devices = NULL, *benches = NULL;
    if (!parts_cloud(arena, settings, error) || !parts_task(&shared.task, arena, settings, error) ||
        !(shared.task.planner = parts_planner(arena, settings, error)) ||
        !parts_skills(&shared.task.skills, arena, settings, error) ||
        !(devices = parts_rack(arena, settings, &shared.task, error)) ||
        !parts_connect(&shared, arena, settings, error) ||
        !(benches = parts_benches(arena, settings, &shared, devices, error)))
        return cli_exit_code(*error);

    serve(settings, &shared, roster, benches);
    parts_deliver(shared.recorder.uplink, shared.recorder.journal);
    return EXIT_DONE;
}
