/* Every setting of host-agent. */
#pragma once

#include "llm/embedding_settings.h"
#include "llm/settings.h"
#include "rpc/security.h"

#define SETTINGS_DEFAULT_MAX_STEPS 50
#define SETTINGS_DEFAULT_CONFIRM_SECONDS 600

typedef struct {
    const char *appium;
    const char *capabilities;
    const char *app;
    gint64 settle_ms;
    gint64 device_wait_seconds;
    const char *const *files;

    const char *cloud;
    const char *token;
    gint64 cloud_timeout_seconds;
    RpcSecuritySettings security;

    const char *state_dir; /* NULL for the default */

    const char *task_id;   /* NULL for a new one */
    gint64 retention_days; /* 0 keeps everything */
    gint64 max_steps;      /* 0 if it is not given */
    gint64 max_seconds;
    gint64 max_tokens;
    const char *const *checks, *const *until; /* NULL if there are none */
    const char *allow;
    const char *confirm;
    gint64 confirm_seconds; /* 0 if it is not given */
    const char *prompt;
    const char *vision;
    const char *screenshots;
    bool report_decisions;

    bool no_skills;
    EmbeddingSettings embedding;
    const char *const *assignments; /* NULL if there are none */
    gint64 skill_version;           /* 0 for the current one */

    const char *transport; /* NULL for the default */
    LlmSettings model;

    const char *devices;
    const char *labels;
    const char *log_format;
    gint64 drain_seconds;

    const char *platform; /* NULL for any */
    bool wait;

    const char *junit;
    const char *tags, *skip_tags;
    const char *const *cases; /* NULL if there are none */
    bool validate;
    bool fail_flaky;
    bool fleet;
    gint64 queue_seconds;
    bool heal;
    const char *keep_session;
    bool every_device;

    const char *source;
    bool targets;
    const char *report;
    bool json;
} AgentSettings;

/* Each fills a part of AgentSettings. */
extern const SettingGroup settings_device;
extern const SettingGroup settings_cloud;
extern const SettingGroup settings_state;
extern const SettingGroup settings_task_id;
extern const SettingGroup settings_checks;
extern const SettingGroup settings_task;
extern const SettingGroup settings_planning;
extern const SettingGroup settings_skills;
extern const SettingGroup settings_assignments;
extern const SettingGroup settings_skill_version;
extern const SettingGroup settings_devices;
extern const SettingGroup settings_serve;
extern const SettingGroup settings_submit;
extern const SettingGroup settings_suite;
extern const SettingGroup settings_transport;
extern const SettingGroup settings_source;
extern const SettingGroup settings_report;
extern const SettingGroup settings_output;

/* Whether the host calls the model itself. */
bool settings_is_direct(const AgentSettings *settings);

/* Whether the host's decisions go to a cloud, and its skills with them. */
bool settings_share_decisions(const AgentSettings *settings);

/* A file of the state folder, or with NULL the folder itself. Free it with g_free. */
char *settings_state_path(const AgentSettings *settings, const char *name);
