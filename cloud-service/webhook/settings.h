/* Where the webhook is, and the key that signs its requests. */
#pragma once

#include "cli/setting.h"

typedef struct {
    const char *url; /* NULL if there is no webhook */
    const char *secret;
} WebhookSettings;

/* Fills a WebhookSettings. */
extern const SettingGroup webhook_settings;

/* Fails with INVALID_ARGUMENT if there is a URL but no secret. */
bool webhook_settings_check(const WebhookSettings *settings, GError **error);

/* The key in a secret that the settings have accepted. Free it with g_bytes_unref. */
GBytes *webhook_settings_key(const char *secret);
