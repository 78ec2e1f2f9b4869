/* The capabilities that tell Appium which device to drive. */
#pragma once

#include "base/json_doc.h"

#include <stdbool.h>

/* Reads a JSON file that holds a flat object of capabilities, or a new-session request with
 * `alwaysMatch` and at most one `firstMatch`. Names that lack a prefix get "appium:". Fails with
 * INVALID_ARGUMENT, naming the file and, where it can, the line. */
json_t *capabilities_read(Arena *arena, const char *path, GError **error);

/* The same for what has been parsed already. */
json_t *capabilities_flatten(Arena *arena, json_t *given, GError **error);

/* The body of a new-session request. The session will outlive `idle_seconds` with no command, a
 * browser will leave dialogs open, and a phone's driver gets its settings. `capabilities` may be
 * NULL. */
json_t *capabilities_request(Arena *arena, const json_t *capabilities, gint64 idle_seconds);

/* The value of "appium:NAME", at the top or in appium:options; NULL if it is absent. */
json_t *capabilities_get(const json_t *capabilities, const char *name);

/* The text of a capability, with or without its prefix, at the top or in appium:options; NULL if it
 * is absent or empty. */
const char *capabilities_text(const json_t *capabilities, const char *name);

/* Whether that text is `value`, in any case. */
bool capabilities_text_equals(const json_t *capabilities, const char *name, const char *value);

bool capabilities_ask_for_browser(const json_t *capabilities);

/* Whether they ask for a phone or an emulator that is attached to the Appium server, and not for
 * one of a device cloud or a grid. Those are known by a capability with their own prefix. */
bool capabilities_ask_for_own_phone(const json_t *capabilities);

/* What tells that phone from the server's others; NULL if they name none. */
const char *capabilities_phone_name(Arena *arena, const json_t *capabilities);

/* How long a device cloud is sure to keep a session that gets no command. */
gint64 capabilities_cloud_idle_seconds(const json_t *capabilities);
