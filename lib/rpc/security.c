#include "rpc/security.h"

#include "base/fault.h"
#include "base/file.h"
#include "rpc/address.h"

#include <string.h>

#define AT(member) .offset = offsetof(RpcSecuritySettings, member)
#define PLAINTEXT_ROW                                                                            \
    {                                                                                            \
        AT(allows_plaintext),                                                                    \
            .flag = "allow-plaintext", .variable = "WHYTAP_ALLOW_PLAINTEXT",                     \
            .kind = SETTING_SWITCH,                                                              \
            .help = "use no TLS between machines, although others could read tokens and prompts" \
    }

static const Setting server_rows[] = {
    {AT(certificate_path), .flag = "tls-cert", .variable = "WHYTAP_TLS_CERT", .placeholder = "FILE",
     .help = "serve TLS with this PEM certificate chain"},
    {AT(key_path), .flag = "tls-key", .variable = "WHYTAP_TLS_KEY", .placeholder = "FILE",
     .help = "its PEM private key, with no passphrase"},
    PLAINTEXT_ROW,
    {0},
};
const SettingGroup rpc_server_settings = {"Serving TLS", server_rows};

static const Setting client_rows[] = {
    {AT(tls), .flag = "tls", .variable = "WHYTAP_TLS", .kind = SETTING_SWITCH,
     .help = "use TLS on loopback too"},
    {AT(authority_path), .flag = "tls-ca", .variable = "WHYTAP_TLS_CA", .placeholder = "FILE",
     .help = "use TLS, and trust this PEM authority in place of the system's"},
    PLAINTEXT_ROW,
    {0},
};
const SettingGroup rpc_client_settings = {"Connecting with TLS", client_rows};

static const char *read_pem(Arena *arena, const char *flag, const char *path, const char *kind,
                            GError **error)
{
    const char *pem = file_read_text(arena, path, 4, error);
    if (pem && !strstr(pem, arena_printf(arena, "%s-----", kind)))
        pem = FAULT_NULL(error, FAULT_INVALID_ARGUMENT, "%s holds no %s in PEM form", path, kind);
    else if (pem && strstr(pem, "ENCRYPTED"))
        pem = FAULT_NULL(error, FAULT_INVALID_ARGUMENT, "%s must have no passphrase", path);
    g_prefix_error(error, "%s: ", flag);
    return pem;
}

RpcEndpoint *rpc_server_endpoint(Arena *arena, const char *address,
                                 const RpcSecuritySettings *settings, GError **error)
{
    RpcEndpoint *endpoint = ARENA_NEW(arena, RpcEndpoint, 1);
    *endpoint = (RpcEndpoint){.address = address, .uses_tls = settings->certificate_path != NULL};
    if (!settings->certificate_path != !settings->key_path)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT, "--tls-cert and --tls-key go together");
    if (!endpoint->uses_tls && !settings->allows_plaintext && !rpc_address_is_loopback(address))
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                          "%s is beyond loopback, where others could read tokens and prompts; give "
                          "--tls-cert and --tls-key, or --allow-plaintext",
                          address);
    if (!endpoint->uses_tls)
        return endpoint;
    endpoint->certificate =
        read_pem(arena, "--tls-cert", settings->certificate_path, "CERTIFICATE", error);
    if (endpoint->certificate)
        endpoint->key = read_pem(arena, "--tls-key", settings->key_path, "PRIVATE KEY", error);
    return endpoint->key ? endpoint : NULL;
}

RpcEndpoint *rpc_client_endpoint(Arena *arena, const char *address,
                                 const RpcSecuritySettings *settings, GError **error)
{
    RpcEndpoint *endpoint = ARENA_NEW(arena, RpcEndpoint, 1);
    endpoint->address = address;
    endpoint->uses_tls = settings->tls || settings->authority_path ||
                         !(settings->allows_plaintext || rpc_address_is_loopback(address));
    if (!settings->authority_path)
        return endpoint;
    endpoint->authority =
        read_pem(arena, "--tls-ca", settings->authority_path, "CERTIFICATE", error);
    return endpoint->authority ? endpoint : NULL;
}
