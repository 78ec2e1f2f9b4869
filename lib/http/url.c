#include "http/url.h"

#include "base/fault.h"

#include <string.h>

enum { SHORTEST_QUERY_KEY = 8 };

static GUri *parse(const char *url)
{
    return g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL);
}

bool url_check(const char *url, GError **error)
{
    g_autoptr(GUri) uri = parse(url);
    const char *scheme = uri ? g_uri_get_scheme(uri) : "";
    const char *host = uri ? g_uri_get_host(uri) : NULL;
    if ((!g_str_equal(scheme, "http") && !g_str_equal(scheme, "https")) || !host || !*host ||
        strpbrk(url, " \t\r\n#"))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "must be a URL that starts with http:// or https://, with special "
                     "characters percent-encoded");
    return true;
}

const char *url_join(Arena *arena, const char *base, const char *path)
{
    size_t query = strcspn(base, "?");
    size_t end = query;
    while (end > 0 && base[end - 1] == '/')
        end--;
    return arena_printf(arena, "%.*s%s%s", (int)end, base, path, base + query);
}

const char *url_for_display(Arena *arena, const char *url)
{
    g_autoptr(GUri) uri = parse(url);
    return arena_adopt(arena, g_uri_to_string_partial(uri, G_URI_HIDE_USERINFO | G_URI_HIDE_QUERY),
                       g_free);
}

bool url_is_loopback(const char *url)
{
    g_autoptr(GUri) uri = parse(url);
    const char *host = g_uri_get_host(uri);
    return g_str_equal(host, "localhost") || g_str_equal(host, "::1") ||
           (g_hostname_is_ip_address(host) && g_str_has_prefix(host, "127."));
}

static void hide(GString *text, Arena *arena, const char *secret)
{
    g_string_replace(text, secret, "***", 0);
    g_string_replace(text, url_escape(arena, secret), "***", 0);
}

const char *url_hide_credentials(Arena *arena, const char *url, const char *text)
{
    g_autoptr(GUri) uri =
        g_uri_parse(url, G_URI_FLAGS_HAS_PASSWORD | G_URI_FLAGS_ENCODED_QUERY, NULL);
    const char *user = uri && g_uri_get_user(uri) ? g_uri_get_user(uri) : "";
    const char *password = uri && g_uri_get_password(uri) ? g_uri_get_password(uri) : "";
    GString *hidden = g_string_append(arena_string(arena), text);
    if (*user || *password) {
        const char *pair = arena_printf(arena, "%s:%s", user, password);
        g_autofree char *basic = g_base64_encode((const guchar *)pair, strlen(pair));
        hide(hidden, arena, basic);
        hide(hidden, arena, *password ? password : user);
    }

    g_auto(GStrv) parts =
        g_strsplit(uri && g_uri_get_query(uri) ? g_uri_get_query(uri) : "", "&", -1);
    for (char **part = parts; *part; part++) {
        const char *equals = strchr(*part, '=');
        g_autofree char *value = g_uri_unescape_string(equals ? equals + 1 : *part, NULL);
        if (value && strlen(value) >= SHORTEST_QUERY_KEY)
            hide(hidden, arena, value);
    }
    return hidden->str;
}

const char *url_escape(Arena *arena, const char *text)
{
    return arena_adopt(arena, g_uri_escape_string(text, NULL, FALSE), g_free);
}
