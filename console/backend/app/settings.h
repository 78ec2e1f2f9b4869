/* Every setting of cloud-console. */
#pragma once

#include "rpc/security.h"

typedef struct {
    const char *listen;
    const char *hostnames;
    const char *log_format;
    const char *cloud;
    RpcSecuritySettings security;
    const char *link_token;
    const char *link_path;
    const char *url;
} ConsoleSettings;

extern const SettingGroup settings_listen;
extern const SettingGroup settings_cloud;
extern const SettingGroup settings_link;
extern const SettingGroup settings_health;
