/* YAML that people write, as a tree that knows its lines. A scalar is the text that was written,
 * and becomes a number or a flag only where one is wanted, so `no` and `007` stay as they are.
 *
 * Every fault is INVALID_ARGUMENT, and its message starts with the line. */
#pragma once

#include "base/fault.h"
#include "base/json_doc.h"

enum { YAML_LARGEST_MIB = 1 };

typedef enum { YAML_KIND_NULL, YAML_KIND_TEXT, YAML_KIND_LIST, YAML_KIND_MAP } YamlKind;

typedef struct {
    YamlKind kind;
    int line;
    const char *key;  /* in its map; for a list's item, the list's */
    const char *text; /* of a scalar */
    GPtrArray *items; /* of YamlNode; empty for a scalar */
    size_t weight;    /* about its size once its aliases are written out */
    /* If a # on the same line ends an unquoted scalar: the document's text after that #. */
    const char *comment;
} YamlNode;

/* One document, in which no key repeats. */
const YamlNode *yaml_parse(Arena *arena, const char *text, GError **error);

/* JSON as YAML in which any reader finds the same values. */
const char *yaml_write(Arena *arena, const json_t *value);

/* As FAULT does, at the line of `node`. */
#define YAML_FAULT(error, node, ...)                                         \
    (g_set_error(error, fault_quark(), FAULT_INVALID_ARGUMENT, __VA_ARGS__), \
     yaml_locate(node, error), false)

/* Puts the line of `node` before the message of `error`, and returns false. */
bool yaml_locate(const YamlNode *node, GError **error);

/* NULL if `map` is, or lacks the key. */
const YamlNode *yaml_get(const YamlNode *map, const char *key);

/* The same, and NULL too for a key that was left blank. */
const YamlNode *yaml_get_filled(const YamlNode *map, const char *key);

/* Each of these succeeds, and leaves its result as it was, if `node` is NULL. */

/* `keys` are those that it may have, with ", " between them; NULL allows any. */
bool yaml_is_map(const YamlNode *node, const char *keys, GError **error);
bool yaml_read_text(const char **text, const YamlNode *node, GError **error);
bool yaml_read_flag(bool *flag, const YamlNode *node, GError **error);
bool yaml_read_number(gint64 *number, const YamlNode *node, gint64 least, gint64 most,
                      GError **error);

/* Refuses a file whose key `format` is above `newest`. Call it first, since a newer file's other
 * keys may be unknown. */
bool yaml_check_format(const YamlNode *root, int newest, GError **error);

/* A list's items, or else `node` by itself; none if it is NULL or blank. */
const GPtrArray *yaml_items(Arena *arena, const YamlNode *node);
