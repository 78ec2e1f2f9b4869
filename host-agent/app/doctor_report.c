#include "app/doctor_report.h"

#include "base/file.h"
#include "driver/capabilities.h"
#include "http/url.h"
#include "screen/secret.h"
#include "whytap_version.h"

#include <string.h>

#define REMOVED "***"
#define WARNING "This file holds the text of one screen. Read it before you share it."

/* Capabilities that may hold a credential, by a part of their name. */
#define PRIVATE_NAME "key(?!board)|pass|secret|token|auth|credential|user|cookie|arguments|^env$"
/* The text of a password field, which a phone may give in clear. */
#define PASSWORD_FIELD "<[^<>]*(password=\"true\"|XCUIElementTypeSecureTextField)[^<]*"

/* A shorter value would match all over the file. */
enum { SHORTEST_CREDENTIAL = 8 };

typedef struct {
    Arena *arena;
    const char *appium_url;
    GArray *secrets; /* of ScreenSecret, with a row of zeros at its end */
} Redaction;

static const char *redact_text(const Redaction *redaction, const char *text)
{
    Arena *arena = redaction->arena;
    if (url_check(text, NULL))
        text = url_for_display(arena, text);
    text = secret_mask(arena, (const ScreenSecret *)redaction->secrets->data, text);
    return url_hide_credentials(arena, redaction->appium_url, text);
}

/* A new reference to a copy of `value`, with every text in it redacted. */
static json_t *redact(const Redaction *redaction, const json_t *value)
{
    if (json_is_string(value))
        return json_doc_string(redact_text(redaction, json_string_value(value)));
    json_t *copy = json_copy((json_t *)value);
    for (size_t i = 0; i < json_array_size(copy); i++)
        json_array_set_new(copy, i, redact(redaction, json_array_get(copy, i)));
    for (void *at = json_object_iter(copy); at; at = json_object_iter_next(copy, at))
        json_object_iter_set_new(copy, at, redact(redaction, json_object_iter_value(at)));
    return copy;
}

/* What is removed is also masked in the rest of the file, since a server's error may quote it. */
static void remove_credentials(Redaction *redaction, json_t *capabilities)
{
    for (size_t i = 0; i < json_array_size(capabilities); i++)
        remove_credentials(redaction, json_array_get(capabilities, i));
    for (void *at = json_object_iter(capabilities); at;
         at = json_object_iter_next(capabilities, at)) {
        json_t *value = json_object_iter_value(at);
        const char *name = json_object_iter_key(at);
        if (json_is_boolean(value) ||
            !g_regex_match_simple(PRIVATE_NAME, name, G_REGEX_CASELESS, 0)) {
            remove_credentials(redaction, value);
            continue;
        }
        if (json_string_length(value) >= SHORTEST_CREDENTIAL) {
            ScreenSecret secret = {arena_strdup(redaction->arena, json_string_value(value)),
                                   REMOVED};
            g_array_append_val(redaction->secrets, secret);
        }
        json_object_iter_set_new(capabilities, at, json_string(REMOVED));
    }
}

static json_t *describe_capabilities(Redaction *redaction, const json_t *capabilities)
{
    json_t *copy = json_deep_copy(capabilities);
    remove_credentials(redaction, copy);
    return copy;
}

static gboolean remove_password(const GMatchInfo *match, GString *result, void *context)
{
    g_autofree char *tag = g_match_info_fetch(match, 0);
    g_autofree char *masked = g_regex_replace(context, tag, -1, 0, " \\1=\"" REMOVED "\"", 0, NULL);
    g_string_append(result, masked);
    return false;
}

/* A secret on the screen may be spread over several views, where no search of the source finds it.
 */
static const char *describe_source(Arena *arena, const DoctorFindings *findings)
{
    if (!findings->measurement)
        return NULL;
    if (findings->screen->secret_rect_count > 0)
        return "left out, because the screen shows a secret";
    g_autoptr(GRegex) field = g_regex_new(PASSWORD_FIELD, G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) text = g_regex_new("\\s(text|value)=\"[^\"]+\"", G_REGEX_RAW, 0, NULL);
    char *source = g_regex_replace_eval(field, findings->measurement->source, -1, 0, 0,
                                        remove_password, text, NULL);
    return arena_adopt(arena, source, g_free);
}

static json_t *describe_timings(const DeviceMeasurement *measurement)
{
    if (!measurement)
        return json_null();
    json_t *timings = json_pack("{si}", "source_ms", (int)measurement->source_ms);
    if (!measurement->screenshot_error)
        json_object_set_new(timings, "screenshot_ms", json_integer(measurement->screenshot_ms));
    return timings;
}

static json_t *describe(Redaction *redaction, const DoctorFindings *findings)
{
    Arena *arena = redaction->arena;
    g_autofree char *system = g_get_os_info(G_OS_INFO_KEY_PRETTY_NAME);
    json_t *report = json_pack(
        "{ss s{ss so so} ss so}", "warning", WARNING, "versions", "host-agent", WHYTAP_BUILD,
        "appium", json_doc_string(findings->appium_version), "system", json_doc_string(system),
        "appium", findings->appium_url, "checks", json_deep_copy(findings->checks));
    const DeviceSettings *settings = findings->settings;
    if (settings) {
        const json_t *request =
            capabilities_request(arena, settings->capabilities, settings->idle_seconds);
        json_object_set_new(report, "request", describe_capabilities(redaction, request));
    }
    const DeviceMeasurement *measurement = findings->measurement;
    if (measurement)
        json_object_set_new(report, "session",
                            describe_capabilities(redaction, measurement->capabilities));
    json_object_set_new(report, "timings", describe_timings(measurement));
    json_object_set_new(report, "source", json_doc_string(describe_source(arena, findings)));
    return json_doc_adopt(arena, report);
}

bool doctor_report_write(const char *path, const DoctorFindings *findings, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GArray) secrets = g_array_new(true, true, sizeof(ScreenSecret));
    const ScreenSecret *own = findings->settings ? findings->settings->secrets : NULL;
    for (; own && own->text; own++)
        g_array_append_val(secrets, *own);

    Redaction redaction = {arena, findings->appium_url, secrets};
    g_autoptr(json_t) report = redact(&redaction, describe(&redaction, findings));
    const char *text = arena_adopt(arena, json_dumps(report, JSON_INDENT(2)), free);
    return file_write(path, arena_printf(arena, "%s\n", text), -1, error);
}
