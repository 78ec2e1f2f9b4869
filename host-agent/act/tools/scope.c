#include "tools/scope.h"

#include "base/fault.h"

#include <string.h>

bool scope_check(const char *scope, GError **error)
{
#define ENTRY " *([\\w.+-]+|\\[[[:xdigit:]:]+\\])(:\\d*)? *"
    if (!g_regex_match_simple("\\A" ENTRY "(," ENTRY ")*\\z", scope, G_REGEX_RAW, 0))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "must list app ids and host names, such as com.android.settings,example.com, "
                     "with no paths or wildcards");
    return true;
}

static bool is_within(const char *host, const char *domain)
{
    size_t start = strlen(host) - strlen(domain);
    return g_str_has_suffix(host, domain) &&
           (start == 0 || (host[start - 1] == '.' && !g_hostname_is_ip_address(host)));
}

static bool allows_url(const char *entry, GUri *url)
{
    g_autofree char *wanted = g_ascii_strdown(entry, -1);
    g_autofree char *scheme = g_strconcat(g_uri_get_scheme(url), ":", NULL);
    if (g_str_equal(wanted, scheme))
        return true;
    bool is_secure = g_str_equal(scheme, "https:");
    if ((!is_secure && !g_str_equal(scheme, "http:")) || !g_uri_get_host(url))
        return false;

    g_autofree char *site_url = g_strconcat("http://", wanted, NULL);
    g_autoptr(GUri) site = g_uri_parse(site_url, G_URI_FLAGS_ENCODED, NULL);
    g_autofree char *host = g_ascii_strdown(g_uri_get_host(url), -1);
    int port = g_uri_get_port(url) >= 0 ? g_uri_get_port(url) : is_secure ? 443 : 80;
    return site && is_within(host, g_uri_get_host(site)) &&
           (g_uri_get_port(site) < 0 || g_uri_get_port(site) == port);
}

/* Only the part up to the path matters, and a browser ends that at a backslash too. */
static GUri *parse_origin(const char *url)
{
    const char *rest = strchr(url, ':') + 1;
    rest += g_str_has_prefix(rest, "//") ? 2 + strcspn(rest + 2, "/\\?#") : 0;
    g_autofree char *origin = g_strndup(url, (size_t)(rest - url));
    return g_uri_parse(origin, G_URI_FLAGS_ENCODED, NULL);
}

bool scope_allows(Scope scope, const char *place)
{
    if (!scope || !place)
        return !scope;
    g_auto(GStrv) entries = g_strsplit(scope, ",", -1);
    g_autoptr(GUri) url = strchr(place, ':') ? parse_origin(place) : NULL;
    for (char **entry = entries; *entry; entry++) {
        g_strstrip(*entry);
        if (url ? allows_url(*entry, url) : g_str_equal(*entry, place))
            return true;
    }
    return false;
}
