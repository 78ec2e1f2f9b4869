/* Where a task's records go: the journal, the uplink and the cloud. */
#include "app/wiring.h"
#include "base/fault.h"

static Journal *open_journal(const AgentSettings *settings, GError **error)
{
    g_autofree char *folder = settings_state_path(settings, NULL);
    return journal_open(folder, settings->token, error);
}

Journal *wiring_journal(Arena *arena, const AgentSettings *settings, GError **error)
{
    return arena_adopt(arena, open_journal(settings, error), (GDestroyNotify)journal_close);
}

static Cloud *new_cloud(const AgentSettings *settings, GError **error)
{
    if (!settings->cloud)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                          "no cloud is set; give its address with --cloud or WHYTAP_CLOUD");
    if (!settings->token)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                          "the cloud needs WHYTAP_TOKEN or WHYTAP_TOKEN_FILE; make a token with "
                          "`cloud-service token create --role host --name NAME`");
    g_autoptr(Arena) scratch = arena_new();
    const RpcEndpoint *endpoint =
        rpc_client_endpoint(scratch, settings->cloud, &settings->security, error);
    if (!endpoint)
        return NULL;
    return cloud_new(endpoint, settings->token, g_getenv("WHYTAP_TOKEN_FILE"));
}

Cloud *wiring_cloud(Arena *arena, const AgentSettings *settings, GError **error)
{
    return arena_adopt(arena, new_cloud(settings, error), (GDestroyNotify)cloud_free);
}

Uplink *wiring_uplink(Arena *arena, const AgentSettings *settings, bool takes_unfinished,
                      GError **error)
{
    g_autoptr(Cloud) cloud = new_cloud(settings, error);
    if (!cloud)
        return NULL;
    Journal *journal = open_journal(settings, error);
    if (!journal)
        return NULL;
    return arena_adopt(arena, uplink_start(journal, g_steal_pointer(&cloud), takes_unfinished),
                       (GDestroyNotify)uplink_stop);
}

bool wiring_add_recorder(DeviceContext *context, Arena *arena, const AgentSettings *settings,
                         GError **error)
{
    if (settings->report_decisions && !settings->cloud)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "--report-decisions needs --cloud");
    if (settings->cloud || !settings_is_direct(settings)) {
        context->cloud = wiring_cloud(arena, settings, error);
        if (!context->cloud)
            return false;
    }

    Recorder *recorder = &context->resources.recorder;
    recorder->withholds_decisions = !settings_share_decisions(settings);
    recorder->journal = wiring_journal(arena, settings, error);
    if (!recorder->journal)
        return false;
    if (!context->cloud)
        return true;
    recorder->uplink = wiring_uplink(arena, settings, false, error);
    return recorder->uplink != NULL;
}
