/* Every setting of cloud-service. */
#pragma once

#include "api/access.h"
#include "llm/embedding_settings.h"
#include "llm/settings.h"
#include "rpc/security.h"
#include "traces/settings.h"
#include "webhook/settings.h"

typedef struct {
    const char *database; /* NULL for the default */
    const char *listen;
    const char *metrics; /* NULL for none */
    const char *log_format;
    gint64 lease_seconds;
    gint64 silence_seconds;
    gint64 retention_days; /* 0 keeps everything */
    gint64 screenshot_retention_days;
    const char *allowed_models;
    gint64 max_plans;
    AccessLimits limits;
    gint64 stall_seconds;
    const char *cloud;
    RpcSecuritySettings security;
    gint64 migrate_to; /* 0 for the latest */
    const char *role;
    const char *name;
    const char *project; /* NULL if it is not given */
    gint64 expires_days; /* 0 if it is not given */
    gint64 overlap_seconds;
    const char *const *task_ids;
    const char *since;
    const char *host;
    bool requeue;
    bool cancel_queued;
    gint64 days;
    gint64 daily_tokens; /* 0 if it is not given */
    /* Amounts of money, as settings_parse_money takes them, or NULL. */
    const char *daily_cost, *input_price, *output_price, *cached_input_price;
    bool json;
    LlmSettings model;
    EmbeddingSettings embedding;
    TraceSettings traces;
    WebhookSettings webhook;
} CloudSettings;

/* A decimal number as millionths. -1 if it is not one, or has over 9 digits before the point or 6
 * after it. */
gint64 settings_parse_money(const char *text);

/* Each fills a part of CloudSettings. */
extern const SettingGroup settings_database;
extern const SettingGroup settings_listen;
extern const SettingGroup settings_tasks;
extern const SettingGroup settings_plans;
extern const SettingGroup settings_limits;
extern const SettingGroup settings_cloud;
extern const SettingGroup settings_migrate;
extern const SettingGroup settings_new_token;
extern const SettingGroup settings_rotation;
extern const SettingGroup settings_export;
extern const SettingGroup settings_import;
extern const SettingGroup settings_pause;
extern const SettingGroup settings_spend;
extern const SettingGroup settings_budget;
extern const SettingGroup settings_price;
extern const SettingGroup settings_output;
