#include "secrets/secrets.h"

#include "base/fault.h"
#include "base/file.h"

#include <string.h>

#define VARIABLE_PREFIX "WHYTAP_SECRET_"
#define FILE_SUFFIX "_FILE"
#define OPENING "{{secret:"
#define CLOSING "}}"

/* The secret whose placeholder `at` starts with, or NULL. */
static const ScreenSecret *find_by_placeholder(const ScreenSecret *secrets, const char *at)
{
    for (const ScreenSecret *secret = secrets; secret->text; secret++) {
        if (g_str_has_prefix(at, secret->mask))
            return secret;
    }
    return NULL;
}

/* Spaces may be part of a password; the line break that ends its file is not. */
static const char *read_value(Arena *arena, const char *path, GError **error)
{
    char *value = file_read_text(arena, path, 1, error);
    for (size_t end = value ? strlen(value) : 0; end > 0 && strchr("\r\n", value[end - 1]); end--)
        value[end - 1] = '\0';
    return value;
}

/* `assignment` is WHYTAP_SECRET_NAME=VALUE. An empty value adds nothing. */
static bool add_secret(ScreenSecret *secrets, Arena *arena, const char *assignment, GError **error)
{
    const char *equals = strchr(assignment, '=');
    if (!equals || !equals[1])
        return true;
    const char *variable = arena_copy(arena, assignment, (size_t)(equals - assignment));
    const char *name = variable + strlen(VARIABLE_PREFIX);
    const char *value = arena_strdup(arena, equals + 1);
    if (g_str_has_suffix(name, FILE_SUFFIX)) {
        name = arena_copy(arena, name, strlen(name) - strlen(FILE_SUFFIX));
        if (!(value = read_value(arena, value, error))) {
            g_prefix_error(error, "%s: ", variable);
            return false;
        }
    }

    const char *mask = arena_printf(arena, OPENING "%s" CLOSING, name);
    if (!g_utf8_validate(value, -1, NULL) || !g_utf8_validate(name, -1, NULL))
        return FAULT(error, FAULT_INVALID_ARGUMENT, "%s must be UTF-8", variable);
    if (find_by_placeholder(secrets, mask))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     VARIABLE_PREFIX "%s and its " FILE_SUFFIX
                                     " form are both set; unset one of them",
                     name);
    while (secrets->text)
        secrets++;
    if (*value)
        *secrets = (ScreenSecret){value, mask};
    return true;
}

const ScreenSecret *secrets_load(Arena *arena, char **environment, GError **error)
{
    ScreenSecret *secrets = ARENA_NEW(arena, ScreenSecret, g_strv_length(environment) + 1);
    for (char **assignment = environment; *assignment; assignment++) {
        if (g_str_has_prefix(*assignment, VARIABLE_PREFIX) &&
            !add_secret(secrets, arena, *assignment, error))
            return NULL;
    }
    return secrets;
}

bool secrets_check(const ScreenSecret *secrets, const char *what, const char *text, GError **error)
{
    for (const char *at = strstr(text, OPENING); at; at = strstr(at + 1, OPENING)) {
        const char *name = at + strlen(OPENING);
        int length = (int)strcspn(name, "}");
        if (!find_by_placeholder(secrets, at))
            return FAULT(error, FAULT_INVALID_ARGUMENT,
                         "%s mentions the secret %.*s, but " VARIABLE_PREFIX "%.*s is not set",
                         what, length, name, length, name);
    }
    return true;
}

const char *secrets_expand(Arena *arena, const ScreenSecret *secrets, const char *goal,
                           const char *text)
{
    GString *expanded = arena_string(arena);
    while (*text) {
        const ScreenSecret *secret = find_by_placeholder(secrets, text);
        if (secret && strstr(goal, secret->mask)) {
            g_string_append(expanded, secret->text);
            text += strlen(secret->mask);
        } else {
            g_string_append_c(expanded, *text++);
        }
    }
    return expanded->str;
}
