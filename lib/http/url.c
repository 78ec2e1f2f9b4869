#include "http/url.h"

#include "base/fault.h"
#include "base/text.h"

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

static const char *unescape(Arena *arena, const char *escaped)
{
    const char *plain = arena_adopt(arena, g_uri_unescape_string(escaped, NULL), g_free);
    return plain ? plain : escaped;
}

static void add_spellings(GPtrArray *secrets, Arena *arena, const char *escaped, size_t shortest)
{
    const char *plain = unescape(arena, escaped);
    if (strlen(plain) < shortest)
        return;
    g_ptr_array_add(secrets, arena_strdup(arena, escaped));
    g_ptr_array_add(secrets, (char *)url_escape(arena, plain));
    g_ptr_array_add(secrets, text_mend(arena, plain, strlen(plain)));
}

static void add_userinfo(GPtrArray *secrets, Arena *arena, const char *userinfo)
{
    g_auto(GStrv) parts = g_strsplit(userinfo, ":", 2);
    const char *password = parts[1] ? parts[1] : "";
    const char *pair =
        arena_printf(arena, "%s:%s", unescape(arena, parts[0]), unescape(arena, password));
    g_autofree char *basic = g_base64_encode((const guchar *)pair, strlen(pair));
    add_spellings(secrets, arena, basic, 1);
    add_spellings(secrets, arena, *password ? password : parts[0], 1);
}

GPtrArray *url_secrets(Arena *arena, const char *url, size_t shortest_value)
{
    g_autoptr(GUri) uri = parse(url);
    const char *userinfo = uri ? g_uri_get_userinfo(uri) : NULL;
    const char *query = uri ? g_uri_get_query(uri) : NULL;
    GPtrArray *secrets = arena_list(arena);
    if (userinfo && *userinfo)
        add_userinfo(secrets, arena, userinfo);

    g_auto(GStrv) parameters = g_strsplit(query ? query : "", "&", -1);
    for (char **parameter = parameters; *parameter; parameter++) {
        const char *equals = strchr(*parameter, '=');
        add_spellings(secrets, arena, equals ? equals + 1 : *parameter, shortest_value);
    }
    return secrets;
}

const char *url_hide_credentials(Arena *arena, const char *url, const char *text)
{
    const GPtrArray *secrets = url_secrets(arena, url, SHORTEST_QUERY_KEY);
    GString *hidden = g_string_append(arena_string(arena), text);
    for (guint i = 0; i < secrets->len; i++)
        g_string_replace(hidden, secrets->pdata[i], "***", 0);
    return hidden->str;
}

const char *url_escape(Arena *arena, const char *text)
{
    return arena_adopt(arena, g_uri_escape_string(text, NULL, FALSE), g_free);
}

const char *url_origin(Arena *arena, const char *url)
{
    g_autoptr(GUri) parts = g_uri_parse(
        url, G_URI_FLAGS_ENCODED | G_URI_FLAGS_PARSE_RELAXED | G_URI_FLAGS_SCHEME_NORMALIZE, NULL);
    if (!parts || !g_uri_get_host(parts))
        return NULL;
    const char *scheme = g_uri_get_scheme(parts);
    bool is_secure = g_str_equal(scheme, "https");
    if (!is_secure && !g_str_equal(scheme, "http"))
        return NULL;
    int port = g_uri_get_port(parts);
    if (port == (is_secure ? 443 : 80))
        port = -1;
    g_autofree char *host = g_ascii_strdown(g_uri_get_host(parts), -1);
    return arena_adopt(
        arena, g_uri_join(G_URI_FLAGS_ENCODED, scheme, NULL, host, port, "", NULL, NULL), g_free);
}

const char *url_redirect(Arena *arena, const char *trusted, const char *from, const char *location)
{
    g_autofree char *resolved = g_uri_resolve_relative(from, location, G_URI_FLAGS_ENCODED, NULL);
    if (!resolved || !url_check(resolved, NULL))
        return NULL;
    g_autoptr(GUri) old = parse(from);
    g_autoptr(GUri) new = parse(resolved);
    const char *scheme = g_uri_get_scheme(new);
    if (g_str_equal(g_uri_get_scheme(old), "https") && !g_str_equal(scheme, "https"))
        return NULL;

    g_autoptr(GUri) owner = parse(trusted);
    const bool is_trusted = g_strcmp0(url_origin(arena, trusted), url_origin(arena, resolved)) == 0;
    char *url = g_uri_join(G_URI_FLAGS_ENCODED, scheme,
                           is_trusted ? g_uri_get_userinfo(owner) : NULL, g_uri_get_host(new),
                           g_uri_get_port(new), g_uri_get_path(new), g_uri_get_query(new), NULL);
    return arena_adopt(arena, url, g_free);
}
