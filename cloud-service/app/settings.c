#include "app/settings.h"

#include "base/fault.h"
#include "event/event.h"
#include "rpc/address.h"
#include "store/spend.h"

#include <math.h>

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
     SETTING_CHOICES("text", "json"), .fallback = "text", .help = "the format of log lines"},
    {0},
};
const SettingGroup settings_listen = {"Serving", listen_rows};

static const Setting task_rows[] = {
    {AT(lease_seconds), .flag = "lease-seconds", .variable = "WHYTAP_LEASE_SECONDS",
     .placeholder = "N", SETTING_RANGE(1, 3600), .fallback = "30",
     .help =
         "a submitted task stops and is lost if its host is out of touch for this many seconds"},
    {AT(silence_seconds), .flag = "silence-seconds", .variable = "WHYTAP_SILENCE_SECONDS",
     .placeholder = "N", SETTING_RANGE(1, 604800), .fallback = "900",
     .help = "any other task is lost if nothing is reported for this many seconds"},
    {AT(retention_days), .flag = "retention-days", .variable = "WHYTAP_RETENTION_DAYS",
     .placeholder = "N", SETTING_RANGE(1, 36500),
     .help = "delete tasks this many days after their last record (default: never)"},
    {AT(screenshot_retention_days), .flag = "screenshot-retention-days",
     .variable = "WHYTAP_SCREENSHOT_RETENTION_DAYS", .placeholder = "N", SETTING_RANGE(1, 36500),
     .help = "delete only their screenshots after this many days (default: with the task)"},
    {0},
};
const SettingGroup settings_tasks = {"Tasks", task_rows};

static const Setting plan_rows[] = {
    {AT(allowed_models), .variable = "AI_PLANNER_ALLOWED_MODELS",
     .help = "the provider's other models that hosts may ask for, separated by commas"},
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
     .help = "the most non-streaming calls that one token may have in progress"},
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
    {AT(project), .flag = "project", .placeholder = "NAME", .fallback = DEFAULT_PROJECT,
     .check = event_check_id, .help = "the project whose tasks, hosts and skills it may use"},
    {AT(expires_days), .flag = "expires-days", .placeholder = "N", SETTING_RANGE(1, 36500),
     .help = "make it stop working after this many days (default: never)"},
    {0},
};
const SettingGroup settings_new_token = {"Token", new_token_rows};

static const Setting rotation_rows[] = {
    {AT(overlap_seconds), .flag = "overlap-seconds", .placeholder = "N", SETTING_RANGE(0, 2592000),
     .fallback = "3600", .help = "how long the old token goes on working"},
    {AT(expires_days), .flag = "expires-days", .placeholder = "N", SETTING_RANGE(1, 36500),
     .help =
         "make the new token stop working after this many days (default: the old one's lifetime)"},
    {0},
};
const SettingGroup settings_rotation = {"Rotation", rotation_rows};

static const Setting export_rows[] = {
    {AT(task_ids), .flag = "task", .placeholder = "TASK_ID", .kind = SETTING_LIST,
     .check = event_check_id, .help = "only this task; may be repeated"},
    {AT(since), .flag = "since", .placeholder = "TIME",
     .help = "only tasks that have changed since this time: 2030-01-31 (UTC) or "
             "2030-01-31T12:00:00+01:00"},
    {AT(host), .flag = "host", .placeholder = "NAME", .check = event_check_id,
     .help = "only this host's tasks"},
    {AT(project), .flag = "project", .placeholder = "NAME", .check = event_check_id,
     .help = "only this project's tasks (default: every project's)"},
    {0},
};
const SettingGroup settings_export = {"Which tasks", export_rows};

static const Setting import_rows[] = {
    {AT(requeue), .flag = "requeue", .kind = SETTING_SWITCH,
     .help = "let hosts run the file's queued tasks, which are otherwise held"},
    {AT(project), .flag = "project", .placeholder = "NAME", .check = event_check_id,
     .help = "put every task in this project (default: the one that it was exported from)"},
    {0},
};
const SettingGroup settings_import = {"Importing", import_rows};

static const Setting pause_rows[] = {
    {AT(cancel_queued), .flag = "cancel-queued", .kind = SETTING_SWITCH,
     .help = "also cancel every queued task, as is safest after a restore"},
    {0},
};
const SettingGroup settings_pause = {"Pausing", pause_rows};

gint64 settings_parse_money(const char *text)
{
    if (!g_regex_match_simple("\\A([0-9]{1,9}|[0-9]{0,9}\\.[0-9]{1,6})\\z", text, 0, 0))
        return -1;
    return llround(g_ascii_strtod(text, NULL) * SPEND_MONEY_SCALE);
}

static bool check_money(const char *text, GError **error)
{
    if (settings_parse_money(text) < 0)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "must be a number such as 3 or 0.25, with no currency sign or comma, at most "
                     "9 digits before the point and 6 after it");
    return true;
}

static const Setting spend_rows[] = {
    {AT(project), .flag = "project", .placeholder = "NAME", .check = event_check_id,
     .help = "only this project (default: every project)"},
    {AT(days), .flag = "days", .placeholder = "N", SETTING_RANGE(1, 366), .fallback = "30",
     .help = "how many days to show, up to and including today in UTC"},
    {0},
};
const SettingGroup settings_spend = {"Spend", spend_rows};

static const Setting budget_rows[] = {
    {AT(daily_tokens), .flag = "daily-tokens", .placeholder = "N", SETTING_RANGE(1, 1000000000000),
     .help = "the most input and output tokens in a day (default: no limit)"},
    {AT(daily_cost), .flag = "daily-cost", .placeholder = "AMOUNT", .check = check_money,
     .help = "the most that the models with a price may cost in a day (default: no limit)"},
    {0},
};
const SettingGroup settings_budget = {"Budget", budget_rows};

static const Setting price_rows[] = {
    {AT(input_price), .flag = "input", .placeholder = "AMOUNT", .required = true,
     .check = check_money, .help = "the price of a million input tokens"},
    {AT(output_price), .flag = "output", .placeholder = "AMOUNT", .required = true,
     .check = check_money, .help = "the price of a million output tokens"},
    {AT(cached_input_price), .flag = "cached-input", .placeholder = "AMOUNT", .check = check_money,
     .help = "the price of a million that are read from the cache (default: that of --input)"},
    {0},
};
const SettingGroup settings_price = {"Price", price_rows};

static const Setting output_rows[] = {
    {AT(json), .flag = "json", .kind = SETTING_SWITCH, .help = "print one JSON document"},
    {0},
};
const SettingGroup settings_output = {"Output", output_rows};
