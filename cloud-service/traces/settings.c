#include "traces/settings.h"

#include "base/fault.h"
#include "base/text.h"
#include "event/event.h"
#include "http/url.h"
#include "message/message.h"
#include "traces/attribute.h"

#include <string.h>

#define AT(member) .offset = offsetof(TraceSettings, member)
#define OTLP "OTEL_EXPORTER_OTLP_"
#define CONTENT "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
#define IN_ITS_PLACE "the same, for traces only; it overrides the one above"

static const Setting rows[] = {
    {AT(endpoint.general), .variable = OTLP "ENDPOINT", .kind = SETTING_URL,
     .help = "send tasks as traces to this collector, at /v1/traces"},
    {AT(endpoint.traces), .variable = OTLP "TRACES_ENDPOINT", .kind = SETTING_URL,
     .help = "the collector's full URL, which overrides the one above"},
    {AT(headers.general), .variable = OTLP "HEADERS", .kind = SETTING_SECRET, .has_spaces = true,
     .help = "NAME=VALUE,… for each request"},
    {AT(headers.traces), .variable = OTLP "TRACES_HEADERS", .kind = SETTING_SECRET,
     .has_spaces = true, .help = IN_ITS_PLACE},
    {AT(protocol.general), .variable = OTLP "PROTOCOL", .help = "only http/protobuf"},
    {AT(protocol.traces), .variable = OTLP "TRACES_PROTOCOL", .help = IN_ITS_PLACE},
    {AT(timeout.general), .variable = OTLP "TIMEOUT", .fallback = "10000",
     .help = "the timeout of a request, in milliseconds"},
    {AT(timeout.traces), .variable = OTLP "TRACES_TIMEOUT", .help = IN_ITS_PLACE},
    {AT(delay), .variable = "OTEL_BSP_SCHEDULE_DELAY", .fallback = "5000",
     .help = "how often to check for finished tasks, in milliseconds"},
    {AT(service_name), .variable = "OTEL_SERVICE_NAME",
     .help = "the traces' service.name (default: whytap)"},
    {AT(resource_attributes), .variable = "OTEL_RESOURCE_ATTRIBUTES",
     .help = "NAME=VALUE,… for the traces' resource"},
    {AT(content), .variable = CONTENT, .fallback = "false",
     .help = "true also sends goals, prompts, replies and arguments"},
    {AT(projects), .variable = "WHYTAP_TRACE_PROJECTS",
     .help = "send only these projects' tasks, separated by commas (default: all)"},
    {AT(exporter), .variable = "OTEL_TRACES_EXPORTER",
     .help = "none, or otlp, whose default collector is http://localhost:4318"},
    {AT(disabled), .variable = "OTEL_SDK_DISABLED", .help = "true sends no traces"},
    {0},
};
const SettingGroup trace_settings = {"Traces", rows};

typedef struct {
    const char *name;
    const char *value;
} Pair;

/* The variable that counts, and its value. */
static Pair choose(Arena *arena, const char *ending, TraceOption option)
{
    return (Pair){arena_printf(arena, OTLP "%s%s", option.traces ? "TRACES_" : "", ending),
                  option.traces ? option.traces : option.general};
}

static bool is(const char *value, const char *word)
{
    return value && g_ascii_strcasecmp(value, word) == 0;
}

/* Reads "a=1, b=x%20y" as a list of Pair. */
static GPtrArray *parse_pairs(Arena *arena, Pair variable, GError **error)
{
    GPtrArray *pairs = arena_list(arena);
    char **items = arena_adopt(arena, g_strsplit(variable.value ? variable.value : "", ",", -1),
                               (GDestroyNotify)g_strfreev);
    for (int i = 0; items[i]; i++) {
        if (!*g_strstrip(items[i]))
            continue;
        char *equals = strchr(items[i], '=');
        Pair *pair = ARENA_NEW(arena, Pair, 1);
        if (equals && equals > items[i] && g_utf8_validate(items[i], -1, NULL)) {
            *equals = '\0';
            pair->name = g_strchomp(items[i]);
            pair->value =
                arena_adopt(arena, g_uri_unescape_string(g_strchug(equals + 1), NULL), g_free);
        }
        if (!pair->value || !g_utf8_validate(pair->value, -1, NULL))
            return FAULT_NULL(
                error, FAULT_INVALID_ARGUMENT,
                "%s: item %d must be NAME=VALUE, with %%2C for a comma and %%25 for a "
                "percent sign",
                variable.name, i + 1);
        g_ptr_array_add(pairs, pair);
    }
    return pairs;
}

static const char *const *make_headers(Arena *arena, Pair variable, GError **error)
{
    const GPtrArray *pairs = parse_pairs(arena, variable, error);
    if (!pairs)
        return NULL;
    const char **headers = ARENA_NEW(arena, const char *, pairs->len + 2);
    for (guint i = 0; i < pairs->len; i++) {
        const Pair *pair = pairs->pdata[i];
        headers[i] = arena_printf(arena, "%s: %s", pair->name, pair->value);
        if (strchr(pair->name, ':') ||
            !g_regex_match_simple("\\A[\\w.-]+: [ -~]*\\z", headers[i], G_REGEX_RAW, 0))
            return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                              "%s: item %u has a character that no header may have", variable.name,
                              i + 1);
    }
    headers[pairs->len] = "Content-Type: application/x-protobuf";
    return headers;
}

static Pb__Resource *make_resource(Arena *arena, const TraceSettings *settings, GError **error)
{
    GPtrArray *pairs = parse_pairs(
        arena, (Pair){"OTEL_RESOURCE_ATTRIBUTES", settings->resource_attributes}, error);
    if (!pairs)
        return NULL;
    Pair fallback = {"service.name", "whytap"}, named = {"service.name", settings->service_name};
    g_ptr_array_insert(pairs, 0, &fallback);
    if (named.value) {
        named.value = text_mend(arena, named.value, strlen(named.value));
        g_ptr_array_add(pairs, &named);
    }

    Attributes attributes = attributes_new(arena);
    GHashTable *seen = arena_text_table(arena);
    for (guint i = pairs->len; i > 0; i--) { /* the last of one name wins */
        const Pair *pair = pairs->pdata[i - 1];
        if (g_hash_table_add(seen, (char *)pair->name))
            attribute_text(attributes, pair->name, pair->value);
    }
    Pb__Resource *resource = message_new(arena, &pb__resource__descriptor);
    MESSAGE_SET_LIST(resource, attributes, attributes.list);
    return resource;
}

static bool read_milliseconds(gint64 *milliseconds, Arena *arena, Pair variable, GError **error)
{
    Setting setting = {.variable = variable.name, SETTING_RANGE(1, 600000)};
    return setting_resolve(milliseconds, arena, &setting, variable.value, NULL, error);
}

/* Python's instrumentations name where content goes, and the others say true or false. */
static bool read_content(bool *with_content, const char *value, GError **error)
{
    *with_content = is(value, "true") || is(value, "span_only") || is(value, "span_and_event");
    if (*with_content || is(value, "false") || is(value, "no_content") || is(value, "event_only"))
        return true;
    return FAULT(error, FAULT_INVALID_ARGUMENT, CONTENT " must be true or false, not \"%s\"",
                 value);
}

static bool check_transport(Arena *arena, const TraceSettings *settings, GError **error)
{
    if (settings->exporter && !is(settings->exporter, "otlp"))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "OTEL_TRACES_EXPORTER must be otlp or none, not \"%s\"", settings->exporter);
    Pair protocol = choose(arena, "PROTOCOL", settings->protocol);
    if (!protocol.value || is(protocol.value, "http/protobuf"))
        return true;
    return FAULT(error, FAULT_INVALID_ARGUMENT,
                 "%s must be http/protobuf, not \"%s\"; set it so, and name the collector's HTTP "
                 "port, which is usually 4318",
                 protocol.name, protocol.value);
}

static const char *make_url(Arena *arena, TraceOption option, GError **error)
{
    Pair endpoint = choose(arena, "ENDPOINT", option);
    const char *url = endpoint.value ? endpoint.value : "http://localhost:4318";
    if (url_check(url, error))
        return option.traces ? url : url_join(arena, url, "/v1/traces");
    g_prefix_error(error, "%s ", endpoint.name);
    return NULL;
}

static bool read_projects(const char **projects, Arena *arena, const char *list, GError **error)
{
    if (!list)
        return true;
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    for (char **name = names; *name; name++) {
        if (!event_check_id_field("each name in WHYTAP_TRACE_PROJECTS", g_strstrip(*name), error))
            return false;
    }
    *projects = arena_adopt(arena, g_strjoinv(",", names), g_free);
    return true;
}

bool trace_target_resolve(TraceTarget *target, Arena *arena, const TraceSettings *settings,
                          GError **error)
{
    *target = (TraceTarget){0};
    bool is_asked_for =
        settings->endpoint.general || settings->endpoint.traces || settings->exporter;
    if (!is_asked_for || is(settings->disabled, "true") || is(settings->exporter, "none"))
        return true;
    if (!check_transport(arena, settings, error) ||
        !read_content(&target->with_content, settings->content, error) ||
        !read_milliseconds(&target->timeout_ms, arena, choose(arena, "TIMEOUT", settings->timeout),
                           error) ||
        !read_milliseconds(&target->delay_ms, arena,
                           (Pair){"OTEL_BSP_SCHEDULE_DELAY", settings->delay}, error))
        return false;
    if (!read_projects(&target->projects, arena, settings->projects, error))
        return false;
    target->headers = make_headers(arena, choose(arena, "HEADERS", settings->headers), error);
    if (!target->headers)
        return false;
    target->resource = make_resource(arena, settings, error);
    if (!target->resource)
        return false;
    target->url = make_url(arena, settings->endpoint, error);
    return target->url != NULL;
}
