#include "app/settings.h"

#include "event/event.h"
#include "http/url.h"
#include "rpc/address.h"
#include "tools/confirm_list.h"
#include "tools/scope.h"

#define AT(member) .offset = offsetof(AgentSettings, member)

static const Setting device_rows[] = {
    {AT(appium), .flag = "appium", .variable = "WHYTAP_APPIUM", .placeholder = "URL",
     .kind = SETTING_URL, .fallback = "http://127.0.0.1:4723", .check = url_check,
     .help = "the Appium server, with its base path and a device cloud's user and key, if any"},
    {AT(capabilities), .flag = "capabilities", .variable = "WHYTAP_CAPABILITIES",
     .placeholder = "FILE", .help = "a JSON file that describes the device to Appium"},
    {AT(app), .flag = "app", .variable = "WHYTAP_APP", .placeholder = "ID_OR_URL",
     .help = "start in this app (a package or bundle id), or at this URL"},
    {AT(settle_ms), .flag = "settle-ms", .variable = "WHYTAP_SETTLE_MS", .placeholder = "N",
     SETTING_RANGE(100, 60000), .fallback = "2000",
     .help = "how many milliseconds the app may take to react to an action"},
    {AT(device_wait_seconds), .flag = "device-wait", .variable = "WHYTAP_DEVICE_WAIT",
     .placeholder = "SECONDS", SETTING_RANGE(0, 86400), .fallback = "120",
     .help = "how long to wait for a device that is in use"},
    {AT(files), .flag = "file", .placeholder = "NAME=PATH", .kind = SETTING_LIST,
     .help = "a file that the task may upload by this name; may be repeated"},
    {0},
};
const SettingGroup settings_device = {"Device", device_rows};

static const Setting cloud_rows[] = {
    {AT(cloud), .flag = "cloud", .variable = "WHYTAP_CLOUD", .placeholder = "HOST:PORT",
     .check = rpc_address_check, .help = "the cloud-service to report to"},
    {AT(token), .variable = "WHYTAP_TOKEN", .kind = SETTING_SECRET,
     .help =
         "a token for that service, with the role host; to submit tasks, submitter or operator"},
    {AT(cloud_timeout_seconds), .flag = "cloud-timeout", .variable = "WHYTAP_CLOUD_TIMEOUT",
     .placeholder = "SECONDS", SETTING_RANGE(1, 86400), .fallback = "15",
     .help = "how long to keep trying a cloud that is unavailable"},
    {0},
};
const SettingGroup settings_cloud = {"Cloud", cloud_rows};

static const Setting state_rows[] = {
    {AT(state_dir), .flag = "state-dir", .variable = "WHYTAP_STATE_DIR", .placeholder = "DIR",
     .help =
         "the folder of the journal and this host's own skills (default: ~/.local/state/whytap)"},
    {0},
};
const SettingGroup settings_state = {"Journal", state_rows};

static const Setting task_id_rows[] = {
    {AT(task_id), .flag = "task-id", .placeholder = "ID", .check = event_check_id,
     .help = "an id that no task has yet (default: the time and a random part)"},
    {0},
};
const SettingGroup settings_task_id = {"Task", task_id_rows};

static const Setting checks_rows[] = {
    {AT(until), .flag = "until", .placeholder = "CHECK", .kind = SETTING_LIST,
     .help = "succeed as soon as this holds, such as 'shows: Buy milk'; may be repeated"},
    {AT(checks), .flag = "check", .placeholder = "CHECK", .kind = SETTING_LIST,
     .help = "fail unless this holds at the end, whatever the model says; may be repeated"},
    {0},
};
const SettingGroup settings_checks = {"Checks", checks_rows};

static const Setting task_rows[] = {
    {AT(max_steps), .flag = "max-steps", .variable = "WHYTAP_MAX_STEPS", .placeholder = "N",
     SETTING_RANGE(1, 100000),
     .help = "give up after this many of the model's steps (default: " G_STRINGIFY(
         SETTINGS_DEFAULT_MAX_STEPS) ")"},
    {AT(max_seconds), .flag = "max-seconds", .variable = "WHYTAP_MAX_SECONDS", .placeholder = "N",
     SETTING_RANGE(1, 604800), .help = "give up after this many seconds"},
    {AT(allow), .flag = "allow", .variable = "WHYTAP_ALLOW", .placeholder = "LIST",
     .check = scope_check,
     .help = "limit the task to these app ids and sites, separated by commas"},
    {AT(confirm), .flag = "confirm", .variable = "WHYTAP_CONFIRM", .placeholder = "LIST",
     .check = confirm_list_check, .joins_repeats = true,
     .help =
         "ask a person before these actions: labels such as 'Pay*', tool names, or irreversible"},
    {AT(confirm_seconds), .flag = "confirm-seconds", .variable = "WHYTAP_CONFIRM_SECONDS",
     .placeholder = "N", SETTING_RANGE(1, 86400),
     .help = "refuse the action if nobody answers within this many seconds (default: " G_STRINGIFY(
         SETTINGS_DEFAULT_CONFIRM_SECONDS) ")"},
    {AT(screenshots), .flag = "screenshots", .variable = "WHYTAP_SCREENSHOTS",
     .placeholder = "WHEN", SETTING_CHOICES("on", "off"), .fallback = "on",
     .help = "keep a scaled screenshot of each step"},
    {AT(retention_days), .flag = "retention-days", .variable = "WHYTAP_RETENTION_DAYS",
     .placeholder = "N", SETTING_RANGE(1, 36500),
     .help = "delete tasks from the journal after this many days, if the cloud has stored them "
             "(default: never)"},
    {0},
};
const SettingGroup settings_task = {"Limits and records", task_rows};

static const Setting planning_rows[] = {
    {AT(max_tokens), .flag = "max-tokens", .variable = "WHYTAP_MAX_TOKENS", .placeholder = "N",
     SETTING_RANGE(1, G_MAXINT32),
     .help = "give up once the model has used this many tokens, in and out"},
    {AT(prompt), .variable = "AI_PLANNER_PROMPT", SETTING_CHOICES("full", "compact"),
     .fallback = "full",
     .help = "compact is a short prompt, with few tools, for small local models"},
    {AT(vision), .flag = "vision", .variable = "WHYTAP_VISION", .placeholder = "WHEN",
     SETTING_CHOICES("off", "auto", "always"), .fallback = "off",
     .help =
         "show the model a screenshot too; auto does so if the screen has a canvas, or few labels"},
    {0},
};
const SettingGroup settings_planning = {"Planning", planning_rows};

static const Setting skills_rows[] = {
    {AT(no_skills), .flag = "no-skills", .variable = "WHYTAP_NO_SKILLS", .kind = SETTING_SWITCH,
     .help = "ask the model at every step, and learn nothing"},
    {0},
};
const SettingGroup settings_skills = {"Skills", skills_rows};

static const Setting assignments_rows[] = {
    {AT(assignments), .flag = "set", .placeholder = "NAME=VALUE", .kind = SETTING_LIST,
     .help = "set one of the file's variables or parameters; may be repeated"},
    {0},
};
const SettingGroup settings_assignments = {"Values", assignments_rows};

static const Setting skill_version_rows[] = {
    {AT(skill_version), .flag = "skill-version", .placeholder = "N", SETTING_RANGE(1, G_MAXINT32),
     .help = "this version (default: the current one)"},
    {0},
};
const SettingGroup settings_skill_version = {"Skill", skill_version_rows};

static const Setting devices_rows[] = {
    {AT(devices), .flag = "devices", .variable = "WHYTAP_DEVICES", .placeholder = "FILE",
     .help = "a JSON file of several devices"},
    {AT(labels), .flag = "labels", .variable = "WHYTAP_LABELS", .placeholder = "LIST",
     .help = "the device's labels, separated by commas; a task or a case can require them"},
    {0},
};
const SettingGroup settings_devices = {"Devices", devices_rows};

static const Setting serve_rows[] = {
    {AT(drain_seconds), .flag = "drain-seconds", .variable = "WHYTAP_DRAIN_SECONDS",
     .placeholder = "N", SETTING_RANGE(0, 86400), .fallback = "0",
     .help = "on SIGTERM, take no new task, and give running ones this many seconds to finish"},
    {AT(log_format), .flag = "log-format", .variable = "WHYTAP_LOG_FORMAT", .placeholder = "FORMAT",
     SETTING_CHOICES("text", "json"), .fallback = "text", .help = "the format of log lines"},
    {0},
};
const SettingGroup settings_serve = {"Serving", serve_rows};

static const Setting submit_rows[] = {
    {AT(app), .flag = "app", .placeholder = "ID_OR_URL",
     .help = "start in this app, or at this URL (default: the device's own)"},
    {AT(platform), .flag = "platform", .placeholder = "NAME",
     SETTING_CHOICES("android", "ios", "web"), .help = "only a device of this platform"},
    {AT(labels), .flag = "labels", .placeholder = "LIST", .joins_repeats = true,
     .help = "only a device with all of these labels, separated by commas"},
    {AT(max_steps), .flag = "max-steps", .placeholder = "N", SETTING_RANGE(1, 100000),
     .help = "give up after this many of the model's steps, or at the host's own limit"},
    {AT(max_seconds), .flag = "max-seconds", .placeholder = "N", SETTING_RANGE(1, 604800),
     .help = "give up after this many seconds on the device, or at the host's own limit"},
    {AT(max_tokens), .flag = "max-tokens", .placeholder = "N", SETTING_RANGE(1, G_MAXINT32),
     .help = "give up after this many tokens, or at the host's own limit"},
    {AT(wait), .flag = "wait", .kind = SETTING_SWITCH,
     .help = "print each step, wait for the end, and exit with the same code as run"},
    {0},
};
const SettingGroup settings_submit = {"Submitting", submit_rows};

static const Setting suite_rows[] = {
    {AT(junit), .flag = "junit", .placeholder = "FILE",
     .help = "write the results here as JUnit XML"},
    {AT(tags), .flag = "tags", .placeholder = "LIST",
     .help = "only the cases with one of these tags, separated by commas"},
    {AT(skip_tags), .flag = "skip-tags", .placeholder = "LIST",
     .help = "skip the cases with one of these tags"},
    {AT(cases), .flag = "case", .placeholder = "NAME", .kind = SETTING_LIST,
     .help = "only the case with this name; may be repeated"},
    {AT(validate), .flag = "validate", .kind = SETTING_SWITCH,
     .help = "check the files, and run nothing"},
    {AT(fail_flaky), .flag = "fail-flaky", .kind = SETTING_SWITCH,
     .help = "fail a case that passes only on a retry"},
    {AT(keep_session), .flag = "keep-session", .variable = "WHYTAP_KEEP_SESSION",
     .placeholder = "WHERE", SETTING_CHOICES("browsers", "always", "never"), .fallback = "browsers",
     .help = "use one session for many cases; a browser is emptied between them, and a phone's app "
             "only restarted"},
    {AT(heal), .flag = "heal", .kind = SETTING_SWITCH,
     .help = "let the model repair a skill that no longer works, and save the repair"},
    {AT(fleet), .flag = "fleet", .kind = SETTING_SWITCH,
     .help = "run the cases on the cloud's devices, with a submitter's token"},
    {AT(platform), .flag = "platform", .placeholder = "NAME",
     SETTING_CHOICES("android", "ios", "web"),
     .help = "with --fleet, only on devices of this platform"},
    {AT(queue_seconds), .flag = "queue-seconds", .placeholder = "N", SETTING_RANGE(1, 604800),
     .fallback = "1800",
     .help = "with --fleet, a case that waits this long for a device is an error"},
    {AT(every_device), .flag = "every-device", .kind = SETTING_SWITCH,
     .help = "run each case on every device that suits it, not just on one"},
    {0},
};
const SettingGroup settings_suite = {"Suite", suite_rows};

static const Setting transport_rows[] = {
    {AT(transport), .variable = "AI_PLANNER_TRANSPORT", SETTING_CHOICES("cloud", "direct"),
     .help = "whether the cloud or this host (direct) calls the model (default: the cloud, if "
             "there is one)"},
    {AT(report_decisions), .flag = "report-decisions", .variable = "WHYTAP_REPORT_DECISIONS",
     .kind = SETTING_SWITCH,
     .help = "on the direct transport, send decisions, screenshots and skills to the cloud too"},
    {0},
};
const SettingGroup settings_transport = {"Transport", transport_rows};

static const Setting source_rows[] = {
    {AT(source), .flag = "source", .placeholder = "FILE",
     .help = "read a saved page source, and use no device"},
    {AT(targets), .flag = "targets", .kind = SETTING_SWITCH,
     .help = "print a target for each element, to paste into a flow"},
    {0},
};
const SettingGroup settings_source = {"Source", source_rows};

static const Setting report_rows[] = {
    {AT(report), .flag = "report", .placeholder = "FILE",
     .help = "write versions, capabilities, timings and one page source here, for a bug report"},
    {0},
};
const SettingGroup settings_report = {"Report", report_rows};

static const Setting output_rows[] = {
    {AT(json), .flag = "json", .kind = SETTING_SWITCH, .help = "print one JSON document"},
    {0},
};
const SettingGroup settings_output = {"Output", output_rows};

bool settings_is_direct(const AgentSettings *settings)
{
    return settings->transport ? g_str_equal(settings->transport, "direct") : !settings->cloud;
}

bool settings_share_decisions(const AgentSettings *settings)
{
    return settings->cloud && (!settings_is_direct(settings) || settings->report_decisions);
}

char *settings_state_path(const AgentSettings *settings, const char *name)
{
    if (settings->state_dir)
        return g_build_filename(settings->state_dir, name, NULL);
    return g_build_filename(g_get_user_state_dir(), "whytap", name, NULL);
}
