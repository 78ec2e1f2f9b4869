#include "webhook/settings.h"

#include "base/fault.h"
#include "http/url.h"

#include <string.h>

#define PREFIX "whsec_"
#define HOW_TO_MAKE "make one with: echo \"" PREFIX "$(openssl rand -base64 32)\""

enum { SHORTEST_KEY = 24 };

GBytes *webhook_settings_key(const char *secret)
{
    gsize size = 0;
    guchar *key = g_base64_decode(secret + strlen(PREFIX), &size);
    return g_bytes_new_take(key, size);
}

static bool check_secret(const char *secret, GError **error)
{
    const char *form = "\\A" PREFIX "([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}[A-Za-z0-9+/=]=)?\\z";
    if (g_regex_match_simple(form, secret, G_REGEX_RAW, 0)) {
        g_autoptr(GBytes) key = webhook_settings_key(secret);
        if (g_bytes_get_size(key) >= SHORTEST_KEY)
            return true;
    }
    return FAULT(error, FAULT_INVALID_ARGUMENT,
                 "must be " PREFIX " and at least %d bytes in base64; " HOW_TO_MAKE, SHORTEST_KEY);
}

#define AT(member) .offset = offsetof(WebhookSettings, member)

static const Setting rows[] = {
    {AT(url), .flag = "webhook", .variable = "WHYTAP_WEBHOOK", .placeholder = "URL",
     .kind = SETTING_URL, .check = url_check,
     .help = "post here when an action waits for approval, and when a task or a suite ends"},
    {AT(secret), .variable = "WHYTAP_WEBHOOK_SECRET", .kind = SETTING_SECRET, .check = check_secret,
     .help = "the key that signs those requests: " PREFIX " and base64"},
    {0},
};
const SettingGroup webhook_settings = {"Webhook", rows};

bool webhook_settings_check(const WebhookSettings *settings, GError **error)
{
    if (settings->url && !settings->secret)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "--webhook needs WHYTAP_WEBHOOK_SECRET; " HOW_TO_MAKE);
    return true;
}
