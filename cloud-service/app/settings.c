#include "app/settings.h"

#include "event/event.h"
#include "rpc/address.h"

#define AT(member) .offset = offsetof(CloudSettings, member)

static const Setting database_rows[] = {
    {AT(database), .flag = "database", .variable = "WHYTAP_DATABASE", .placeholder = "URL",
     .kind = SETTING_URL, .check = sql_check_url,
     .help = "postgresql://…, or a SQLite file (default: ~/.local/share/whytap/cloud.db)"},
    {0},
};
const SettingGroup settings_database = {"Database", database_rows};

static const Setting listen_rows[] = {
    {AT(listen), .flag = "listen", .variable = "WHYTAP_LISTEN", .placeholder = "HOST:PORT",
     .fallback = "127.0.0.1:50051", .check = rpc_address_check,
     .help = "where to serve gRPC; port 0 picks a free one"},
    {AT(metrics), .flag = "metrics", .variable = "WHYTAP_METRICS", .placeholder = "HOST:PORT",
     .check = rpc_address_check,
     .help = "serve Prometheus metrics at /metrics here, over plain HTTP and with no token"},
    {AT(log_format), .flag = "log-format", .variable = "WHYTAP_LOG_FORMAT", .placeholder = "FORMAT",
     SETTING_CHOICES("text", "json"), .fallback = "text", .help = "how log lines look"},
    {0},
};
const SettingGroup settings_listen = {"Serving", listen_rows};

static const Setting task_rows[] = {
    {AT(lease_seconds), .flag = "lease-seconds", .variable = "WHYTAP_LEASE_SECONDS",
     .placeholder = "N", SETTING_RANGE(1, 3600), .fallback = "30",
     .help =
         "how long a submitted task's host may go unheard before it stops and the task is lost"},
    {AT(silence_seconds), .flag = "silence-seconds", .variable = "WHYTAP_SILENCE_SECONDS",
     .placeholder = "N", SETTING_RANGE(1, 604800), .fallback = "900",
     .help = "how long any other task may go unheard before it counts as lost"},
    {AT(retention_days), .flag = "retention-days", .variable = "WHYTAP_RETENTION_DAYS",
     .placeholder = "N", SETTING_RANGE(1, 36500),
     .help = "delete tasks this long after their last record (default: never)"},
    {AT(screenshot_retention_days), .flag = "screenshot-retention-days",
     .variable = "WHYTAP_SCREENSHOT_RETENTION_DAYS", .placeholder = "N", SETTING_RANGE(1, 36500),
     .help = "delete only their screenshots after this long (default: with the task)"},
    {0},
};
const SettingGroup settings_tasks = {"Tasks", task_rows};

static const Setting plan_rows[] = {
    {AT(allowed_models), .variable = "AI_PLANNER_ALLOWED_MODELS",
     .help = "the provider's other models that hosts may ask for, with commas between"},
    {AT(max_plans), .flag = "max-plans", .variable = "WHYTAP_MAX_PLANS", .placeholder = "N",
     SETTING_RANGE(1, 2048), .fallback = "64",
     .help = "the most model requests in flight; hosts beyond it wait their turn"},
    {0},
};
const SettingGroup settings_plans = {"Planning", plan_rows};

static const Setting limit_rows[] = {
    {AT(limits.streams), .flag = "max-streams", .variable = "WHYTAP_MAX_STREAMS",
     .placeholder = "N", SETTING_RANGE(1, RPC_MAX_CALLS), .fallback = "2000",
     .help = "the most streams that one token may have open"},
    {AT(limits.requests), .flag = "max-requests", .variable = "WHYTAP_MAX_REQUESTS",
     .placeholder = "N", SETTING_RANGE(1, RPC_MAX_CALLS), .fallback = "1000",
     .help = "the most other calls that one token may have in flight"},
    {AT(limits.buffer_mib), .flag = "buffer-mib", .variable = "WHYTAP_BUFFER_MIB",
     .placeholder = "N", SETTING_RANGE(128, 65536), .fallback = "256",
     .help = "the memory for messages in transit; beyond it, clients wait"},
    {AT(stall_seconds), .flag = "stall-seconds", .variable = "WHYTAP_STALL_SECONDS",
     .placeholder = "N", SETTING_RANGE(1, 3600), .fallback = "60",
     .help = "end a call whose client takes this long to read a response or to send its request"},
    {0},
};
const SettingGroup settings_limits = {"Limits", limit_rows};

static const Setting cloud_rows[] = {
    {AT(cloud), .flag = "cloud", .variable = "WHYTAP_CLOUD", .placeholder = "HOST:PORT",
     .fallback = "127.0.0.1:50051", .check = rpc_address_check, .help = "the service to ask"},
    {0},
};
const SettingGroup settings_cloud = {"Service", cloud_rows};

static const Setting migrate_rows[] = {
    {AT(migrate_to), .flag = "to", .placeholder = "N", SETTING_RANGE(1, 9999),
     .help = "stop after migration N"},
    {0},
};
const SettingGroup settings_migrate = {"Migrations", migrate_rows};

static const Setting new_token_rows[] = {
    {AT(role), .flag = "role", .placeholder = "ROLE", .required = true,
     .choices = access_role_names, .help = "what the token may do"},
    {AT(name), .flag = "name", .placeholder = "NAME", .required = true, .check = event_check_id,
     .help = "who holds the token; a host is known by this name"},
    {AT(expires_days), .flag = "expires-days", .placeholder = "N", SETTING_RANGE(1, 36500),
     .help = "make it stop working after this long (default: never)"},
    {0},
};
const SettingGroup settings_new_token = {"Token", new_token_rows};

static const Setting rotation_rows[] = {
    {AT(overlap_seconds), .flag = "overlap-seconds", .placeholder = "N", SETTING_RANGE(0, 2592000),
     .fallback = "3600", .help = "how long the old token goes on working"},
    {AT(expires_days), .flag = "expires-days", .placeholder = "N", SETTING_RANGE(1, 36500),
     .help = "make the new token stop working after this long (default: the old one's lifetime)"},
    {0},
};
const SettingGroup settings_rotation = {"Rotation", rotation_rows};

static const Setting export_rows[] = {
    {AT(task_ids), .flag = "task", .placeholder = "TASK_ID", .kind = SETTING_LIST,
     .check = event_check_id, .help = "only this task; may be repeated"},
    {AT(since), .flag = "since", .placeholder = "TIME",
     .help = "only tasks with news since then: 2030-01-31 (UTC) or 2030-01-31T12:00:00+01:00"},
    {AT(host), .flag = "host", .placeholder = "NAME", .check = event_check_id,
     .help = "only this host's tasks"},
    {0},
};
const SettingGroup settings_export = {"Which tasks", export_rows};

static const Setting import_rows[] = {
    {AT(requeue), .flag = "requeue", .kind = SETTING_SWITCH,
     .help = "let hosts run the file's queued tasks, which are otherwise held"},
    {0},
};
const SettingGroup settings_import = {"Queued tasks", import_rows};

static const Setting pause_rows[] = {
    {AT(cancel_queued), .flag = "cancel-queued", .kind = SETTING_SWITCH,
     .help = "also cancel every queued task, as is safest after a restore"},
    {0},
};
const SettingGroup settings_pause = {"Pausing", pause_rows};

static const Setting output_rows[] = {
    {AT(json), .flag = "json", .kind = SETTING_SWITCH, .help = "print one JSON document"},
    {0},
};
const SettingGroup settings_output = {"Output", output_rows};
