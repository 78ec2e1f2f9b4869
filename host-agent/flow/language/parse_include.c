/* A `run` step, and the file that it includes. */
#include "base/text.h"
#include "language/parse_state.h"
#include "language/recordings.h"
#include "skill/wording.h"

#include <string.h>

enum { FORMAT = 1, LONGEST_VALUE = 64 << 10 };

static bool check_chain(const Block *block, const char *file, const YamlNode *node, GError **error)
{
    int depth = 0;
    for (const Block *outer = block; outer; outer = outer->includer) {
        if (g_str_equal(outer->file, file))
            return YAML_FAULT(error, node,
                              "%s includes itself, in a cycle; remove this step, or use `repeat`",
                              file);
        depth++;
    }
    if (depth > FLOW_MOST_INCLUDE_DEPTH)
        return YAML_FAULT(error, node, "includes can be nested at most %d deep",
                          FLOW_MOST_INCLUDE_DEPTH);
    return true;
}

/* Puts the included file and the line of the `run` before the message, and returns false. */
static bool locate_in_file(const Statement *statement, const YamlNode *node, GError **error)
{
    g_prefix_error(error, "%s, ", statement->text);
    return yaml_locate(node, error);
}

static const YamlNode *load_tree(FlowParser *parser, const Statement *statement,
                                 const YamlNode *node, GError **error)
{
    const YamlNode *tree = g_hash_table_lookup(parser->trees, statement->text);
    if (tree)
        return tree;
    const FileSource *files = parser->options.files;
    g_autoptr(GError) cause = NULL;
    const char *text = files->read_text(files, parser->arena, statement->text, &cause);
    if (!text) {
        (void)YAML_FAULT(error, node, "%s; a path is relative to the file that contains it",
                         cause->message);
        return NULL;
    }
    tree = yaml_parse(parser->arena, text, error);
    if (!tree) {
        locate_in_file(statement, node, error);
        return NULL;
    }
    variables_rename_dates(parser->arena, tree);
    g_hash_table_insert(parser->trees, (char *)statement->text, (void *)tree);
    g_ptr_array_add(parser->options.included, (char *)statement->text);
    return tree;
}

/* A file may be a bare list of steps. */
static const YamlNode *find_steps(const YamlNode *tree, GError **error)
{
    if (tree->kind == YAML_KIND_LIST)
        return tree;
    if (!yaml_check_format(tree, FORMAT, error) || !yaml_is_map(tree, FLOW_FILE_KEYS, error))
        return NULL;
    if (!yaml_get(tree, "steps"))
        (void)YAML_FAULT(error, tree, "an included file needs `steps`");
    return yaml_get(tree, "steps");
}

/* Adds the file's own variables, but for those that `set` has given, and for blank ones that the
 * including file has. */
static bool read_defaults(json_t *templates, const Block *block, const YamlNode *map,
                          GError **error)
{
    if (!map || !yaml_is_map(map, NULL, error))
        return !map;
    YamlNode needed = *map;
    needed.items = arena_list(block->parser->arena);
    for (guint i = 0; i < map->items->len; i++) {
        YamlNode *entry = map->items->pdata[i];
        const bool is_inherited =
            entry->kind == YAML_KIND_NULL && variables_has(block->scope, entry->key);
        if (!is_inherited && !json_object_get(templates, entry->key))
            g_ptr_array_add(needed.items, entry);
    }
    return flow_parser_read_variables(templates, &needed, &block->parser->options, error);
}

static bool read_set(json_t *templates, Statement *statement, const Block *block,
                     const YamlNode *map, GError **error)
{
    Values values;
    if (!yaml_is_map(map, NULL, error))
        return false;
    if (map && map->items->len > VARIABLES_MOST)
        return YAML_FAULT(error, map, "there can be at most %d variables", VARIABLES_MOST);
    if (!parse_variables_used(&values, statement, block, map, error))
        return false;
    for (guint i = 0; map && i < map->items->len; i++) {
        const YamlNode *entry = map->items->pdata[i];
        const char *text = NULL;
        if (!variables_check_name(entry, error) || !parse_text(&text, entry, error))
            return false;
        /* Each file of a chain could multiply its length. */
        const GPtrArray *names = wording_names(block->parser->arena, text);
        size_t length = strlen(text);
        for (guint j = 0; j < names->len; j++)
            length += json_string_length(json_object_get(values.plain, names->pdata[j]));
        if (length > LONGEST_VALUE)
            return YAML_FAULT(error, entry, "a value can have at most %d bytes", LONGEST_VALUE);
        json_object_set_new(templates, entry->key, json_string(text));
    }
    return true;
}

/* A mistyped name would leave the file's own value in force. */
static bool check_set_is_used(const Statement *statement, const YamlNode *map, const YamlNode *tree,
                              const GPtrArray *statements, guint first, GError **error)
{
    g_autoptr(GHashTable) used = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = first; map && i < statements->len; i++) {
        const GPtrArray *names = ((const Statement *)statements->pdata[i])->names;
        for (guint j = 0; j < names->len; j++)
            g_hash_table_add(used, names->pdata[j]);
    }
    for (guint i = 0; map && i < map->items->len; i++) {
        const YamlNode *entry = map->items->pdata[i];
        if (!g_hash_table_contains(used, entry->key) &&
            !yaml_get(yaml_get(tree, "variables"), entry->key))
            return YAML_FAULT(error, entry, "%s has no variable %s; check its spelling",
                              statement->text, entry->key);
    }
    return true;
}

static bool read_file_name(Statement *statement, const Block *block, const YamlNode *node,
                           GError **error)
{
    Arena *arena = block->parser->arena;
    const char *text = NULL;
    if (!parse_text(&text, node, error))
        return false;
    const char *path = text_trim(arena, text);
    if (!path || strstr(path, "{{"))
        return YAML_FAULT(
            error, node,
            "run needs a file's path, without variables; choose among files with `if`");
    statement->text = file_source_resolve(arena, block->file, path);
    return check_chain(block, statement->text, node, error);
}

static bool read_body(Statement *statement, json_t *templates, const Block *block,
                      const YamlNode *tree, GError **error)
{
    FlowParser *parser = block->parser;
    const YamlNode *steps = find_steps(tree, error);
    if (!steps || !read_defaults(templates, block, yaml_get_filled(tree, "variables"), error))
        return false;
    Block inner = *block;
    inner.file = statement->text;
    inner.includer = block;
    inner.scope = variables_nest_scope(parser->arena, templates, block->scope);
    /* All cases share the recordings of an included file. */
    inner.recording_owner = arena_printf(parser->arena, "%s/_%s", parser->options.recordings_folder,
                                         recordings_slug(parser->arena, statement->text));
    statement->body = parse_steps(&inner, steps, error);
    return statement->body != NULL;
}

bool parse_include(Statement *statement, const Block *block, const YamlNode *node, GError **error)
{
    FlowParser *parser = block->parser;
    const YamlNode *file = node, *set = yaml_get_filled(node, "set");
    if (node->kind == YAML_KIND_MAP) {
        if (!yaml_is_map(node, "file, set", error))
            return false;
        if (!(file = yaml_get(node, "file")))
            return YAML_FAULT(error, node, "run lacks its file; write `run: {file: …, set: …}`");
    }
    json_t *templates = json_doc_adopt(parser->arena, json_object());
    statement->templates = templates;
    if (!read_file_name(statement, block, file, error))
        return false;
    if (!read_set(templates, statement, block, set, error))
        return false;
    const YamlNode *tree = load_tree(parser, statement, file, error);
    if (!tree)
        return false;
    const guint first = parser->flow->statements->len;
    if (!read_body(statement, templates, block, tree, error))
        return locate_in_file(statement, file, error);
    return check_set_is_used(statement, set, tree, parser->flow->statements, first, error);
}
