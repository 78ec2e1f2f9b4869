#include "app/settings.h"

#include "base/fault.h"
#include "http/url.h"
#include "request/route.h"
#include "request/session.h"
#include "rpc/address.h"

#define AT(member) .offset = offsetof(ConsoleSettings, member)

static const Setting listen_rows[] = {
    {AT(listen), .flag = "listen", .variable = "WHYTAP_CONSOLE_LISTEN", .placeholder = "HOST:PORT",
     .fallback = "127.0.0.1:8080", .check = rpc_address_check,
     .help = "where to serve browsers; port 0 picks a free one"},
    {AT(hostnames), .flag = "hostnames", .variable = "WHYTAP_CONSOLE_HOSTNAMES",
     .placeholder = "LIST", .check = route_check_hostnames,
     .help =
         "the names that browsers may use besides localhost and addresses, separated by commas"},
    {AT(security.certificate_path), .flag = "tls-cert", .variable = "WHYTAP_CONSOLE_TLS_CERT",
     .placeholder = "FILE", .help = "serve HTTPS with this PEM certificate chain"},
    {AT(security.key_path), .flag = "tls-key", .variable = "WHYTAP_CONSOLE_TLS_KEY",
     .placeholder = "FILE", .help = "its PEM private key, with no passphrase"},
    {AT(log_format), .flag = "log-format", .variable = "WHYTAP_LOG_FORMAT", .placeholder = "FORMAT",
     SETTING_CHOICES("text", "json"), .fallback = "text", .help = "the format of log lines"},
    {0},
};
const SettingGroup settings_listen = {"Serving", listen_rows};

static const Setting cloud_rows[] = {
    {AT(cloud), .flag = "cloud", .variable = "WHYTAP_CLOUD", .placeholder = "HOST:PORT",
     .fallback = "127.0.0.1:50051", .check = rpc_address_check,
     .help = "the cloud-service to show"},
    {0},
};
const SettingGroup settings_cloud = {"Cloud", cloud_rows};

static bool check_path(const char *path, GError **error)
{
    if (!g_regex_match_simple("\\A/[!\"$-~]*\\z", path, G_REGEX_RAW, 0))
        return FAULT(error, FAULT_INVALID_ARGUMENT, "must be a path, such as /tasks/TASK_ID");
    return true;
}

static const Setting link_rows[] = {
    {AT(link_token), .variable = "WHYTAP_CONSOLE_LINK_TOKEN", .kind = SETTING_SECRET,
     .check = session_check_token,
     .help = "print a link that signs one browser in with this token, once"},
    {AT(link_path), .flag = "link-to", .placeholder = "PATH", .fallback = "/", .check = check_path,
     .help = "the page that the link opens"},
    {0},
};
const SettingGroup settings_link = {"Single-use link", link_rows};

static const Setting health_rows[] = {
    {AT(url), .flag = "url", .placeholder = "URL", .fallback = "http://127.0.0.1:8080",
     .check = url_check, .help = "the Console to ask"},
    {0},
};
const SettingGroup settings_health = {"Console", health_rows};
