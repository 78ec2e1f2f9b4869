/* From libyaml's events, since its own loader has no limit on depth or on what aliases add. */
#include "yaml/node.h"

#include <string.h>
#include <yaml.h>

enum { DEEPEST = 16, NODE_WEIGHT = 8, MOST_WEIGHT = 8 * (YAML_LARGEST_MIB << 20) };

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_parser_t, yaml_parser_delete)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_event_t, yaml_event_delete)

typedef struct {
    Arena *arena;
    const char *text;
    yaml_parser_t *parser;
    GHashTable *anchors;
    const char *cursor; /* in `text`, at this many characters: */
    size_t cursor_index;
} Reader;

static bool next_event(Reader *reader, yaml_event_t *event, GError **error)
{
    const yaml_parser_t *parser = reader->parser;
    yaml_event_delete(event);
    if (yaml_parser_parse(reader->parser, event))
        return true;
    YamlNode place = {.line = (int)parser->problem_mark.line + 1};
    for (size_t i = 0; parser->error == YAML_READER_ERROR && i < parser->problem_offset; i++)
        place.line += reader->text[i] == '\n';
    int start = (int)parser->context_mark.line + 1;
    return YAML_FAULT(error, &place,
                      "this is not YAML: %s%s; check the quotes, and indent with spaces",
                      parser->problem ? parser->problem : "it cannot be read",
                      parser->context && start != place.line
                          ? arena_printf(reader->arena, ", %s from line %d", parser->context, start)
                          : "");
}

static YamlNode *read_node(Reader *reader, const yaml_event_t *event, const char *key, int depth,
                           GError **error);

/* libyaml drops comments, and gives positions in characters. */
static const char *find_comment(Reader *reader, const yaml_event_t *scalar)
{
    if (scalar->data.scalar.style != YAML_PLAIN_SCALAR_STYLE)
        return NULL;
    for (; reader->cursor_index < scalar->end_mark.index && *reader->cursor; reader->cursor_index++)
        reader->cursor = g_utf8_next_char(reader->cursor);
    const char *next = reader->cursor + strspn(reader->cursor, " \t");
    return *next == '#' ? next + 1 : NULL;
}

static bool read_scalar(YamlNode *node, Reader *reader, const yaml_event_t *event, GError **error)
{
    const char *bytes = (const char *)event->data.scalar.value;
    const char *tag = (const char *)event->data.scalar.tag;
    size_t size = event->data.scalar.length;
    if (!g_utf8_validate_len(bytes, size, NULL))
        return YAML_FAULT(error, node, "a text cannot hold NUL");
    if (tag && !g_regex_match_simple("\\A(!|tag:yaml.org,2002:(str|int|bool))\\z", tag, 0, 0))
        return YAML_FAULT(error, node, "a text that starts with ! needs quotes");
    const char *const nulls[] = {"", "~", "null", "Null", "NULL", NULL};
    node->text = arena_copy(reader->arena, bytes, size);
    node->kind = event->data.scalar.plain_implicit && g_strv_contains(nulls, node->text)
                     ? YAML_KIND_NULL
                     : YAML_KIND_TEXT;
    node->weight += size;
    node->comment = find_comment(reader, event);
    return true;
}

/* Reads the key that `event` starts, and leaves `event` at its value. */
static const YamlNode *read_key(Reader *reader, yaml_event_t *event, GHashTable *seen,
                                GError **error)
{
    YamlNode *key = ARENA_NEW(reader->arena, YamlNode, 1);
    key->line = (int)event->start_mark.line + 1;
    if (event->type != YAML_SCALAR_EVENT) {
        (void)YAML_FAULT(error, key, "a text that starts with {{ needs quotes");
        return NULL;
    }
    if (!read_scalar(key, reader, event, error))
        return NULL;
    if (!g_hash_table_add(seen, (char *)key->text)) {
        (void)YAML_FAULT(error, key, "this key is there twice; remove one");
        return NULL;
    }
    return next_event(reader, event, error) ? key : NULL;
}

static bool read_items(YamlNode *node, Reader *reader, int depth, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_auto(yaml_event_t) event = {0};
    if (depth == DEEPEST)
        return YAML_FAULT(error, node, "this is nested more than %d deep", DEEPEST);
    while (next_event(reader, &event, error)) {
        if (event.type == YAML_SEQUENCE_END_EVENT || event.type == YAML_MAPPING_END_EVENT)
            return true;
        const YamlNode *key = NULL;
        if (node->kind == YAML_KIND_MAP && !(key = read_key(reader, &event, seen, error)))
            return false;
        YamlNode *item = read_node(reader, &event, key ? key->text : node->key, depth + 1, error);
        if (!item)
            return false;
        item->line = key ? key->line : item->line;
        g_ptr_array_add(node->items, item);
        node->weight += item->weight + (key ? key->weight : 0);
        if (node->weight > MOST_WEIGHT)
            return YAML_FAULT(error, item, "the file is too large with its aliases written out");
    }
    return false;
}

static bool read_alias(YamlNode *node, const Reader *reader, const yaml_event_t *event,
                       GError **error)
{
    const YamlNode *original = g_hash_table_lookup(reader->anchors, event->data.alias.anchor);
    if (!original)
        return YAML_FAULT(error, node,
                          "no anchor has this name; a text that starts with * needs quotes");
    *node = (YamlNode){original->kind,  node->line,       node->key,        original->text,
                       original->items, original->weight, original->comment};
    return true;
}

static YamlNode *read_node(Reader *reader, const yaml_event_t *event, const char *key, int depth,
                           GError **error)
{
    YamlNode *node = ARENA_NEW(reader->arena, YamlNode, 1);
    *node = (YamlNode){.line = (int)event->start_mark.line + 1,
                       .key = key,
                       .items = arena_list(reader->arena),
                       .weight = NODE_WEIGHT};
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(node, reader, event, error) ? node : NULL;

    const yaml_char_t *anchor = NULL;
    bool is_read = false;
    if (event->type == YAML_SCALAR_EVENT) {
        anchor = event->data.scalar.anchor;
        is_read = read_scalar(node, reader, event, error);
    } else if (event->type == YAML_MAPPING_START_EVENT) {
        anchor = event->data.mapping_start.anchor;
        node->kind = YAML_KIND_MAP;
        is_read = read_items(node, reader, depth, error);
    } else {
        anchor = event->data.sequence_start.anchor;
        node->kind = YAML_KIND_LIST;
        is_read = read_items(node, reader, depth, error);
    }
    if (!is_read)
        return NULL;
    if (anchor)
        g_hash_table_insert(reader->anchors, arena_strdup(reader->arena, (const char *)anchor),
                            node);
    return node;
}

static gboolean append_as_plain_spaces(const GMatchInfo *match, GString *result,
                                       gpointer unused G_GNUC_UNUSED)
{
    g_autofree char *start = g_match_info_fetch(match, 0);
    for (const char *at = start; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        g_string_append_unichar(result, g_unichar_isspace(character) ? ' ' : character);
    }
    return FALSE;
}

/* Text that was copied from a web page has no-break spaces, which YAML takes for letters. These are
 * the ones that indent a line, or follow its dashes or its key. */
static const char *with_plain_layout(Arena *arena, const char *text)
{
    if (g_str_is_ascii(text) || !g_utf8_validate(text, -1, NULL))
        return text;
    g_autoptr(GRegex) layout = g_regex_new("^(?:\\p{Zs}++|-(?=\\p{Zs}))*+(?:[a-z0-9_]++:\\p{Zs})?",
                                           G_REGEX_MULTILINE, G_REGEX_MATCH_NOTEMPTY, NULL);
    char *plain = g_regex_replace_eval(layout, text, -1, 0, 0, append_as_plain_spaces, NULL, NULL);
    return plain ? arena_adopt(arena, plain, g_free) : text;
}

const YamlNode *yaml_parse(Arena *arena, const char *text, GError **error)
{
    text = with_plain_layout(arena, text);
    g_auto(yaml_parser_t) parser;
    g_auto(yaml_event_t) event = {0};
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
    Reader reader = {arena, text, &parser, arena_text_table(arena), text, 0};

    const YamlNode *root = NULL;
    while (next_event(&reader, &event, error)) {
        if (event.type == YAML_STREAM_END_EVENT)
            return root ? root
                        : FAULT_NULL(error, FAULT_INVALID_ARGUMENT, "line 1: the file is empty");
        if (event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        if (!next_event(&reader, &event, error))
            return NULL;
        const YamlNode *document = read_node(&reader, &event, "the file", 0, error);
        if (!document)
            return NULL;
        if (root && document->kind != YAML_KIND_NULL) {
            (void)YAML_FAULT(error, document,
                             "a second document starts here; give it a file of its own");
            return NULL;
        }
        root = document->kind == YAML_KIND_NULL ? root : document;
    }
    return NULL;
}
