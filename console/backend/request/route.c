#include "request/route.h"

#include "base/fault.h"

#include <string.h>

#define WORD "[A-Za-z0-9_]+"
#define NAME "[A-Za-z0-9_.-]+"
#define GRPC_WEB "application/grpc-web(\\+proto)?"
#define JSON "application/json(;.*)?"

enum { SMALL_BODY = 4 << 10, LARGE_BODY = 4 << 20 };

/* The first row whose path matches is the route. An HTML form can send none of these content types,
 * so a cross-site POST needs a CORS preflight, which is never granted. */
static const struct {
    const char *path;
    RouteKind kind;
    const char *name_after;
    const char *content_type; /* NULL for what is read, and not posted */
    size_t body_limit;
} routes[] = {
    {"/healthz", ROUTE_HEALTH, "", NULL, 0},
    {"/assets/.*", ROUTE_ASSET, "/assets/", NULL, 0},
    {"/api/sign-in", ROUTE_SIGN_IN, "", JSON, SMALL_BODY},
    {"/api/use-link", ROUTE_USE_LINK, "", JSON, SMALL_BODY},
    {"/api/sign-out", ROUTE_SIGN_OUT, "", JSON, SMALL_BODY},
    {"/api/(" WORD "\\.){1,8}" WORD "/" WORD, ROUTE_CALL, "/api", GRPC_WEB, LARGE_BODY},
    {"/(?!api/).*", ROUTE_PAGE, "", NULL, 0},
};

static bool matches(const char *pattern, const char *bytes)
{
    g_autofree char *whole = g_strconcat("\\A(?:", pattern, ")\\z", NULL);
    return bytes && g_regex_match_simple(whole, bytes, G_REGEX_RAW | G_REGEX_DOTALL, 0);
}

static Route refuse(unsigned status, const char *reason)
{
    return (Route){.kind = ROUTE_REFUSED, .status = status, .reason = reason};
}

/* Checking the Host header defeats DNS rebinding. */
static bool is_our_host(const char *host, const char *hostnames)
{
    if (matches("(\\d+(\\.\\d+){3}|\\[[[:xdigit:]:.]+\\]|(?i)localhost)(:\\d+)?", host))
        return true;
    if (!hostnames || !matches(NAME "(:\\d+)?", host))
        return false;
    g_autofree char *name = g_strndup(host, strcspn(host, ":"));
    g_auto(GStrv) ours = g_strsplit(hostnames, ",", -1);
    for (char **each = ours; *each; each++) {
        if (g_ascii_strcasecmp(g_strstrip(*each), name) == 0)
            return true;
    }
    return false;
}

/* A client that sends neither header is no browser, and has nobody else's cookie. */
static bool is_from_our_page(const RequestHead *head)
{
    if (head->fetch_site)
        return g_str_equal(head->fetch_site, "same-origin");
    if (!head->origin)
        return true;
    const char *after_scheme = strstr(head->origin, "://");
    return after_scheme && g_ascii_strcasecmp(after_scheme + 3, head->host) == 0;
}

static Route route_post(const RequestHead *head, Route route, const char *content_type)
{
    if (!g_str_equal(head->method, "POST"))
        return refuse(405, "This address takes only POST.");
    if (!is_from_our_page(head))
        return refuse(403, "The Console takes requests only from its own page.");
    if (!matches(content_type, head->content_type))
        return refuse(415, "A call is application/grpc-web+proto, and a sign-in application/json.");
    if (head->content_length &&
        !g_ascii_string_to_unsigned(head->content_length, 10, 0, route.body_limit, NULL, NULL))
        return refuse(413, "That is too large: a call may take 4 MiB, and a sign-in 4 KiB.");
    return route;
}

Route route_request(const RequestHead *head, const char *hostnames)
{
    size_t row = 0;
    while (row < G_N_ELEMENTS(routes) && !matches(routes[row].path, head->path))
        row++;
    if (row == G_N_ELEMENTS(routes))
        return refuse(404, "There is nothing at this address.");

    Route route = {.kind = routes[row].kind,
                   .name = head->path + strlen(routes[row].name_after),
                   .body_limit = routes[row].body_limit};
    /* A load balancer's health check may use any Host, and the answer reveals nothing. */
    if (route.kind != ROUTE_HEALTH && !is_our_host(head->host, hostnames))
        return refuse(421, "The Console is not known by this name. To allow it, start "
                           "cloud-console with the name in --hostnames.");
    if (routes[row].content_type)
        return route_post(head, route, routes[row].content_type);
    return matches("GET|HEAD", head->method) ? route : refuse(405, "This address takes only GET.");
}

bool route_check_hostnames(const char *hostnames, GError **error)
{
    if (!matches(" *" NAME "( *, *" NAME ")* *", hostnames))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "must be names separated by commas and no scheme or port, such as "
                     "console.example.com");
    return true;
}
