#include "app/parts.h"

#include "base/fault.h"
#include "base/stop.h"
#include "base/text.h"
#include "driver/capabilities.h"
#include "secrets/secrets.h"

#include <string.h>

/* For what a wait on the model takes beyond the model's own time limit. */
enum { MARGIN_SECONDS = 30 };

enum { DELIVERY_PATIENCE_MS = 3000 };

Deadline parts_stop(Arena *arena)
{
    return stop_deadline(arena_adopt(arena, stop_new(), (GDestroyNotify)stop_free));
}

const ScreenSecret *parts_secrets(Arena *arena, GError **error)
{
    g_auto(GStrv) environment = g_get_environ();
    return secrets_load(arena, environment, error);
}

bool parts_device(DeviceSettings *device, Arena *arena, const AgentSettings *settings,
                  GError **error)
{
    *device = (DeviceSettings){
        .url = settings->appium,
        .idle_seconds =
            settings->model.timeout_seconds + settings->cloud_timeout_seconds + 2 * MARGIN_SECONDS,
        .settle_ms = settings->settle_ms,
    };
    if (settings->capabilities &&
        !(device->capabilities = capabilities_read(arena, settings->capabilities, error))) {
        g_prefix_error(error, "--capabilities: ");
        return false;
    }
    device->secrets = parts_secrets(arena, error);
    return device->secrets != NULL;
}

const char *parts_start_app(Arena *arena, const AgentSettings *settings)
{
    return settings->app ? text_mend(arena, settings->app, strlen(settings->app)) : NULL;
}

json_t *parts_assignments(Arena *arena, const AgentSettings *settings, GError **error)
{
    json_t *values = json_doc_adopt(arena, json_object());
    for (const char *const *given = settings->assignments; given && *given; given++) {
        char *name = text_mend(arena, *given, strlen(*given)), *equals = strchr(name, '=');
        if (!equals)
            return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                              "--set takes NAME=VALUE, such as item=milk");
        *equals = '\0';
        if (json_object_get(values, name))
            return FAULT_NULL(error, FAULT_INVALID_ARGUMENT, "--set gives %s twice", name);
        json_object_set_new(values, name, json_string(equals + 1));
    }
    return values;
}

bool parts_check_task_id(const char *task_id, GError **error)
{
    bool is_valid = event_check_id(task_id, error);
    g_prefix_error(error, "TASK_ID ");
    return is_valid;
}

static char *state_path(const AgentSettings *settings, const char *name)
{
    return settings->state_dir ? g_build_filename(settings->state_dir, name, NULL)
                               : g_build_filename(g_get_user_state_dir(), "whytap", name, NULL);
}

static Journal *open_journal(const AgentSettings *settings, GError **error)
{
    g_autofree char *folder = state_path(settings, NULL);
    return journal_open(folder, settings->token, error);
}

Journal *parts_journal(Arena *arena, const AgentSettings *settings, GError **error)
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
    return endpoint ? cloud_new(endpoint, settings->token) : NULL;
}

Cloud *parts_cloud(Arena *arena, const AgentSettings *settings, GError **error)
{
    return arena_adopt(arena, new_cloud(settings, error), (GDestroyNotify)cloud_free);
}

Uplink *parts_uplink(Arena *arena, const AgentSettings *settings, bool takes_unfinished,
                     GError **error)
{
    g_autoptr(Cloud) cloud = new_cloud(settings, error);
    Journal *journal = cloud ? open_journal(settings, error) : NULL;
    if (!journal)
        return NULL;
    return arena_adopt(arena, uplink_start(journal, g_steal_pointer(&cloud), takes_unfinished),
                       (GDestroyNotify)uplink_stop);
}

bool parts_is_direct(const AgentSettings *settings)
{
    return settings->transport ? g_str_equal(settings->transport, "direct") : !settings->cloud;
}

bool parts_shares_decisions(const AgentSettings *settings)
{
    return settings->cloud && (!parts_is_direct(settings) || settings->report_decisions);
}

const SkillClient *parts_skill_client(Arena *arena, const AgentSettings *settings, GError **error)
{
    SkillClient *skill_client = ARENA_NEW(arena, SkillClient, 1);
    g_autofree char *path = state_path(settings, "skills.db");
    if (parts_shares_decisions(settings))
        skill_client->cloud = parts_cloud(arena, settings, error);
    else
        skill_client->skill_store =
            arena_adopt(arena, skill_store_open(path, &settings->embedding, error),
                        (GDestroyNotify)skill_store_free);
    return skill_client->cloud || skill_client->skill_store ? skill_client : NULL;
}

bool parts_skills(TaskSkills *skills, Arena *arena, const AgentSettings *settings, GError **error)
{
    g_autoptr(GError) cause = NULL;
    *skills = (TaskSkills){
        .skill_client = settings->no_skills ? NULL : parts_skill_client(arena, settings, &cause)};
    if (fault_is(cause, FAULT_INVALID_ARGUMENT))
        return fault_pass(error, &cause);
    if (cause)
        g_warning("going on without skills: %s", cause->message);
    return true;
}

const Planner *parts_planner(Arena *arena, const AgentSettings *settings, GError **error)
{
    Planner *planner = ARENA_NEW(arena, Planner, 1);
    planner->uses_compact_prompt = g_strcmp0(settings->prompt, "compact") == 0;
    if (parts_is_direct(settings)) {
        planner->llm =
            arena_adopt(arena, llm_new(&settings->model, error), (GDestroyNotify)llm_free);
        return planner->llm ? planner : NULL;
    }
    planner->model = settings->model.model;
    planner->timeout_ms = (settings->model.timeout_seconds + MARGIN_SECONDS) * 1000;
    planner->patience_ms = settings->cloud_timeout_seconds * 1000;
    planner->cloud = parts_cloud(arena, settings, error);
    if (!settings->cloud)
        g_prefix_error(error, "AI_PLANNER_TRANSPORT is cloud, but ");
    return planner->cloud ? planner : NULL;
}

bool parts_task(Task *task, Arena *arena, const AgentSettings *settings, GError **error)
{
    *task = (Task){
        .app = parts_start_app(arena, settings),
        .scope = settings->allow,
        .keeps_screenshots = g_str_equal(settings->screenshots, "on"),
        .vision = g_strcmp0(settings->vision, "always") == 0 ? VISION_ALWAYS
                  : g_strcmp0(settings->vision, "auto") == 0 ? VISION_AUTO
                                                             : VISION_OFF,
        .max_steps = settings->max_steps,
        .max_seconds = settings->max_seconds,
        .max_tokens = settings->max_tokens,
    };
    return parts_device(&task->device, arena, settings, error);
}

const char *parts_try_planner(Task *task, Arena *arena, const AgentSettings *settings)
{
    g_autoptr(GError) fault = NULL;
    task->planner = parts_planner(arena, settings, &fault);
    return task->planner ? NULL : arena_strdup(arena, fault->message);
}

bool parts_connect(Station *station, Arena *arena, const AgentSettings *settings, GError **error)
{
    Recorder *recorder = &station->recorder;
    if (settings->report_decisions && !settings->cloud)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "--report-decisions needs --cloud");
    recorder->withholds_decisions = !parts_shares_decisions(settings);
    bool needs_cloud = settings->cloud || !parts_is_direct(settings);
    return (!needs_cloud || (station->cloud = parts_cloud(arena, settings, error))) &&
           (recorder->journal = parts_journal(arena, settings, error)) &&
           (!needs_cloud || (recorder->uplink = parts_uplink(arena, settings, false, error)));
}

void parts_prune(Journal *journal, const AgentSettings *settings)
{
    g_autoptr(GError) fault = NULL;
    gint64 age_ms = settings->retention_days * G_TIME_SPAN_DAY / G_TIME_SPAN_MILLISECOND;
    if (age_ms > 0 && !journal_prune(journal, age_ms, &fault))
        g_warning("cannot prune the journal: %s", fault->message);
}

/* A signal does not cut this short, or the cloud would never hear that a task was cancelled. */
gint64 parts_deliver(Uplink *uplink, Journal *journal)
{
    g_autoptr(GError) fault = NULL;
    if (!uplink || uplink_drain(uplink, DELIVERY_PATIENCE_MS, DEADLINE_NEVER, &fault))
        return 0;
    gint64 left = journal_count_waiting(journal, false, NULL);
    if (left > 0)
        g_warning("undelivered records: %" G_GINT64_FORMAT
                  ". They wait in the journal for `host-agent flush` or the next run (%s)",
                  left, fault->message);
    return MAX(left, 0);
}
