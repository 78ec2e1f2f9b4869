#include "llm/schema.h"

#include "base/fault.h"
#include "base/text.h"

#include <float.h>
#include <string.h>

/* Beyond this a double no longer holds every whole number. */
#define LARGEST_EXACT 9007199254740992.0

/* With the fewest decimals that give it back: jansson writes 19.99 as 19.989999999999998. */
static const char *spell_real(Arena *arena, const json_t *real)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    double value = json_real_value(real);
    for (int decimals = 1; decimals <= DBL_DECIMAL_DIG && ABS(value) < LARGEST_EXACT; decimals++) {
        g_ascii_formatd(digits, sizeof digits, arena_printf(arena, "%%.%df", decimals), value);
        if (g_ascii_strtod(digits, NULL) == value)
            return arena_strdup(arena, digits);
    }
    return json_doc_dump(arena, real);
}

/* Each of these gives the value as one type, or NULL if it cannot be read so. */

static json_t *as_string(Arena *arena, json_t *value)
{
    if (json_is_real(value))
        return json_doc_adopt(arena, json_string(spell_real(arena, value)));
    if (json_is_integer(value) || json_is_boolean(value))
        return json_doc_adopt(arena, json_string(json_doc_dump(arena, value)));
    return json_is_string(value) ? value : NULL;
}

/* Small models quote values of every type. */
static json_t *unquoted(Arena *arena, json_t *value)
{
    if (!json_is_string(value))
        return value;
    return json_doc_parse(arena, json_string_value(value), json_string_length(value), NULL);
}

static json_t *as_number(Arena *arena, json_t *value)
{
    value = unquoted(arena, value);
    return json_is_number(value) ? value : NULL;
}

static json_t *as_integer(Arena *arena, json_t *value)
{
    value = as_number(arena, value);
    if (!json_is_real(value))
        return value;
    double real = json_real_value(value);
    if (ABS(real) >= LARGEST_EXACT || real != (double)(json_int_t)real)
        return NULL;
    return json_doc_adopt(arena, json_integer((json_int_t)real));
}

static json_t *as_boolean(Arena *arena, json_t *value)
{
    const char *word = text_trim(arena, json_string_value(value));
    if (word && g_ascii_strcasecmp(word, "true") == 0)
        return json_true();
    if (word && g_ascii_strcasecmp(word, "false") == 0)
        return json_false();
    return json_is_boolean(value) ? value : NULL;
}

static json_t *as_array(Arena *arena, json_t *value)
{
    value = unquoted(arena, value);
    return json_is_array(value) ? value : NULL;
}

static json_t *as_object(Arena *arena, json_t *value)
{
    value = unquoted(arena, value);
    return json_is_object(value) ? value : NULL;
}

static const struct {
    const char *name;
    json_t *(*convert)(Arena *arena, json_t *value);
} types[] = {
    {"number", as_number}, {"integer", as_integer}, {"boolean", as_boolean},
    {"array", as_array},   {"object", as_object},   {"string", as_string},
};

/* Whether `names`, which is a string or a list of them, holds `name`. */
static bool includes(const json_t *names, const char *name)
{
    for (size_t i = 0; i < json_array_size(names); i++) {
        if (g_strcmp0(json_string_value(json_array_get(names, i)), name) == 0)
            return true;
    }
    return g_strcmp0(json_string_value(names), name) == 0;
}

/* Where several types are allowed, one that the value already has wins. */
static json_t *fit_type(Arena *arena, const json_t *allowed, json_t *value)
{
    json_t *converted = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        json_t *fitted = includes(allowed, types[i].name) ? types[i].convert(arena, value) : NULL;
        if (fitted == value)
            return value;
        converted = converted ? converted : fitted;
    }
    return converted;
}

static const char *folded(Arena *arena, const json_t *string)
{
    return g_strstrip(arena_adopt(arena, g_utf8_casefold(json_string_value(string), -1), g_free));
}

static json_t *fit_enum(Arena *arena, const json_t *choices, const json_t *value)
{
    const char *wanted = json_is_string(value) ? folded(arena, value) : NULL;
    json_t *alike = NULL;
    for (size_t i = 0; i < json_array_size(choices); i++) {
        json_t *choice = json_array_get(choices, i);
        if (json_equal(choice, value))
            return choice;
        if (!alike && wanted && json_is_string(choice) &&
            g_str_equal(folded(arena, choice), wanted))
            alike = choice;
    }
    return alike;
}

static bool is_blank(Arena *arena, const json_t *property, const json_t *value)
{
    const json_t *shortest = json_object_get(property, "minLength");
    bool may_be = json_is_integer(shortest) && json_integer_value(shortest) == 0;
    return !may_be && json_is_string(value) && !text_trim(arena, json_string_value(value));
}

/* Replaces `*value` with what fits the property, or returns what is wrong with it. */
static const char *fit_member(json_t **value, Arena *arena, const json_t *property, bool required)
{
    const json_t *type = json_object_get(property, "type");
    const json_t *choices = json_object_get(property, "enum");
    if (!*value || json_is_null(*value))
        return "is missing";
    if (required && is_blank(arena, property, *value))
        return "is blank";
    *value = type ? fit_type(arena, type, *value) : *value;
    if (!*value)
        return arena_printf(arena, "must be of type %s", json_doc_dump(arena, type));
    *value = choices ? fit_enum(arena, choices, *value) : *value;
    if (!*value)
        return arena_printf(arena, "must be one of %s", json_doc_dump(arena, choices));
    return NULL;
}

/* Whether an optional member that does not fit can be left out. Without any other, the call would
 * do something that the model did not ask for. */
static bool is_dispensable(Arena *arena, const json_t *property, const json_t *value)
{
    return !value || json_is_null(value) || is_blank(arena, property, value) ||
           json_object_get(property, "enum");
}

json_t *llm_schema_fit(Arena *arena, const json_t *schema, const json_t *given, GError **error)
{
    json_t *fitted = json_doc_adopt(arena, json_object());
    GString *problems = arena_string(arena);
    json_t *properties = json_object_get(schema, "properties");
    for (void *at = json_object_iter(properties); at; at = json_object_iter_next(properties, at)) {
        const char *name = json_object_iter_key(at);
        bool required = includes(json_object_get(schema, "required"), name);
        json_t *value = json_object_get(given, name);
        const json_t *property = json_object_iter_value(at);
        const char *problem = fit_member(&value, arena, property, required);
        if (!problem)
            json_object_set(fitted, name, value);
        else if (required || !is_dispensable(arena, property, json_object_get(given, name)))
            g_string_append_printf(problems, "%s%s %s", problems->len ? " and " : "", name,
                                   problem);
    }
    if (problems->len > 0)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT, "%s", problems->str);
    return fitted;
}

bool llm_schema_check(const json_t *schema, GError **error)
{
    if (g_strcmp0(json_doc_text(schema, "type"), "object") != 0)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "its type must be \"object\"");
    const json_t *required = json_object_get(schema, "required");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (!json_object_get(json_object_get(schema, "properties"), name))
            return FAULT(error, FAULT_INVALID_ARGUMENT,
                         "entry %zu of \"required\" is not among its properties", i + 1);
    }
    return true;
}
