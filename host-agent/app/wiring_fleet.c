/* The cloud as a submitter uses it: for `submit`, and for `suite --fleet`. */
#include "app/flag_values.h"
#include "app/wiring.h"
#include "base/fault.h"
#include "message/message.h"

bool wiring_submitter(Submitter *submitter, Arena *arena, const AgentSettings *settings,
                      Deadline stop, GError **error)
{
    if (settings->cloud && !settings->token)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "the cloud needs WHYTAP_TOKEN or WHYTAP_TOKEN_FILE; make a token with "
                     "`cloud-service token create --role submitter --name NAME`");
    *submitter = (Submitter){wiring_cloud(arena, settings, error),
                             settings->cloud_timeout_seconds * 1000, stop};
    return submitter->cloud != NULL;
}

/* Ignoring one of these would run something other than what was asked for. */
static bool check_flags(const AgentSettings *settings, GError **error)
{
    if (settings->allow || settings->confirm)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "with --fleet, each host's own %s applies; give it to `host-agent serve`, and "
                     "leave it out here",
                     settings->allow ? "--allow" : "--confirm");
    if (settings->files)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "--file cannot go with --fleet; list the file under the suite's `files`");
    if (settings->every_device)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "--every-device cannot go with --fleet; run the suite once for each "
                     "--platform or --labels");
    return true;
}

static const FleetOptions *make_options(Arena *arena, const AgentSettings *settings,
                                        const DeviceContext *shared, GError **error)
{
    FleetOptions *options = ARENA_NEW(arena, FleetOptions, 1);
    *options = (FleetOptions){
        .app = shared->defaults.app,
        .limits = {settings->max_steps, settings->max_seconds, settings->max_tokens},
        .queue_seconds = settings->queue_seconds,
        .secrets = shared->resources.device_settings.secrets,
    };
    if (settings->platform)
        options->platform = message_enum_value(&pb__platform__descriptor, settings->platform);
    options->overrides = flag_assignments(arena, settings->assignments, error);
    if (!options->overrides)
        return NULL;
    options->labels = flag_names(arena, "--labels", settings->labels, error);
    return options->labels ? options : NULL;
}

typedef struct {
    Arena *arena;
    const AgentSettings *settings;
    Deadline stop;
} Connection;

static bool connect_sender(Submitter *submitter, Journal **journal, void *context, GError **error)
{
    const Connection *given = context;
    if (!wiring_submitter(submitter, given->arena, given->settings, given->stop, error))
        return false;
    *journal = wiring_journal(given->arena, given->settings, error);
    return *journal != NULL;
}

FleetScheduler *wiring_fleet_scheduler(Arena *arena, const AgentSettings *settings,
                                       DeviceContext *shared, const GPtrArray *runs, GError **error)
{
    if (!check_flags(settings, error))
        return NULL;
    const FleetOptions *options = make_options(arena, settings, shared, error);
    if (!options)
        return NULL;
    Connection connection = {arena, settings, shared->resources.stop};
    Submitter submitter;
    if (!connect_sender(&submitter, &shared->resources.recorder.journal, &connection, error))
        return NULL;
    shared->cloud = submitter.cloud;
    if (!submitter_check_service(&submitter, arena, error))
        return NULL;
    const GPtrArray *devices = fleet_devices_list(&submitter, arena, error);
    if (!devices)
        return NULL;
    return fleet_scheduler_new(arena, runs, devices, options, connect_sender, &connection, error);
}
