/* YAML that people write, as a tree that knows its lines. A scalar is the text that was written,
 * and becomes a number or a flag only where one is wanted, so `no` and `007` stay as they are.
 *
 * Every fault is INVALID_ARGUMENT, and its message starts with the line. */
#pragma once

#include "base/document.h"
#include "base/fault.h"

enum { FORM_LARGEST_MIB = 1 };

typedef enum { FORM_NULL, FORM_TEXT, FORM_LIST, FORM_MAP } FormKind;

typedef struct {
    FormKind kind;
    int line;
    const char *key;  /* in its map; for a list's item, the list's */
    const char *text; /* of a scalar */
    GPtrArray *items; /* of Form; empty for a scalar */
    size_t weight;    /* about its size once its aliases are written out */
} Form;

/* One document, in which no key repeats. */
const Form *form_parse(Arena *arena, const char *text, GError **error);

/* JSON as YAML in which any reader finds the same values. */
const char *form_write(Arena *arena, const json_t *value);

/* As FAULT does, at the line of `form`. */
#define FORM_FAULT(error, form, ...)                                         \
    (g_set_error(error, fault_quark(), FAULT_INVALID_ARGUMENT, __VA_ARGS__), \
     form_locate(form, error), false)

/* Puts the line of `form` before the message of `error`, and returns false. */
bool form_locate(const Form *form, GError **error);

/* NULL if `map` is, or lacks the key. */
const Form *form_get(const Form *map, const char *key);

/* The same, and NULL too for a key that was left blank. */
const Form *form_get_filled(const Form *map, const char *key);

/* Each of these succeeds, and leaves its result as it was, if `form` is NULL. */

/* `keys` are those that it may have, with ", " between them; NULL allows any. */
bool form_is_map(const Form *form, const char *keys, GError **error);
bool form_text(const char **text, const Form *form, GError **error);
bool form_flag(bool *flag, const Form *form, GError **error);
bool form_number(gint64 *number, const Form *form, gint64 least, gint64 most, GError **error);

/* Refuses a file whose key `format` is above `newest`. Call it first, since a newer file's other
 * keys may be unknown. */
bool form_check_format(const Form *root, int newest, GError **error);

/* A list's items, or else `form` by itself; none if it is NULL or blank. */
const GPtrArray *form_items(Arena *arena, const Form *form);
