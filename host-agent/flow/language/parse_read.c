/* A `read` step. */
#include "base/text.h"
#include "flow/target_yaml.h"
#include "language/parse_state.h"
#include "skill/pattern.h"
#include "skill/wording.h"

#include <string.h>

enum { LONGEST_PATTERN = 1000, MOST_PLACEHOLDERS = 16 };

static bool has_name(const GPtrArray *names, const char *name)
{
    return g_ptr_array_find_with_equal_func((GPtrArray *)names, name, g_str_equal, NULL);
}

/* A name that has a value stands for that value. The step reads the others, and those that it set
 * itself when its file was included before. A pattern that has no such name reads its own anew. */
static void choose_outputs(Statement *statement, const Block *block, const YamlNode *node,
                           const GPtrArray *names)
{
    GPtrArray *earlier = arena_list(block->parser->arena);
    statement->outputs = arena_list(block->parser->arena);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        if (variables_is_declared(block->scope, name) || variables_is_built_in(name))
            continue;
        const bool is_from_other_step = json_object_get(block->scope->read, name) &&
                                        g_hash_table_lookup(block->parser->readers, name) != node;
        g_ptr_array_add(is_from_other_step ? earlier : statement->outputs, (char *)name);
    }
    if (statement->outputs->len == 0)
        statement->outputs = earlier;
}

static bool check_pattern(const Statement *statement, const YamlNode *node, const GPtrArray *names,
                          GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_auto(GStrv) pieces = g_strsplit(statement->text, "{{", MOST_PLACEHOLDERS + 2);
    if (strlen(statement->text) > LONGEST_PATTERN || g_strv_length(pieces) > MOST_PLACEHOLDERS + 1)
        return YAML_FAULT(error, node, "a pattern can have at most %d bytes and %d of {{…}}",
                          LONGEST_PATTERN, MOST_PLACEHOLDERS);
    if (statement->outputs->len == 0)
        return YAML_FAULT(error, node,
                          "this pattern sets no variable; give it a name that is not under "
                          "`variables`, as in \"Invoice {{number}} was added\"");
    for (guint i = 0; i < statement->outputs->len; i++) {
        const char *name = statement->outputs->pdata[i];
        const char *placeholder = arena_printf(arena, "{{%s}}", name);
        const char *after = strstr(statement->text, placeholder) + strlen(placeholder);
        if (strstr(after, placeholder))
            return YAML_FAULT(error, node, "the pattern has %s twice; write {{*}} for one of them",
                              placeholder);
        if (has_name(statement->outputs,
                     arena_copy(arena, after + MIN(2, strlen(after)), wording_name_length(after))))
            return YAML_FAULT(error, node,
                              "nothing shows where %s ends; put the text that follows it there",
                              placeholder);
        if (!statement->targets[0] && names->len == 1 && g_str_equal(statement->text, placeholder))
            return YAML_FAULT(error, node,
                              "any text matches %s; add the words around it, or a target",
                              placeholder);
    }
    return true;
}

/* The pattern without what the step reads or passes over. */
static YamlNode known_part(Arena *arena, const Statement *statement, const YamlNode *node)
{
    GString *text = g_string_append(arena_string(arena), statement->text);
    g_string_replace(text, PATTERN_ANY_TEXT, " ", 0);
    g_string_replace(text, PATTERN_ANY_NUMBER, " ", 0);
    for (guint i = 0; i < statement->outputs->len; i++)
        g_string_replace(text, arena_printf(arena, "{{%s}}", (char *)statement->outputs->pdata[i]),
                         " ", 0);
    YamlNode part = *node;
    part.text = text->str;
    return part;
}

static bool read_pattern(Statement *statement, const Block *block, const YamlNode *node,
                         GError **error)
{
    Arena *arena = block->parser->arena;
    const char *text = NULL;
    if (!parse_text(&text, node, error))
        return false;
    statement->text = text_trim(arena, text);
    if (!statement->text)
        return YAML_FAULT(error, node, "the pattern is empty");
    const GPtrArray *names = wording_names(arena, statement->text);
    choose_outputs(statement, block, node, names);
    if (!check_pattern(statement, node, names, error))
        return false;
    Values values;
    const YamlNode known = known_part(arena, statement, node);
    if (!parse_variables_used(&values, statement, block, &known, error))
        return false;
    for (guint i = 0; i < statement->outputs->len; i++) {
        char *name = statement->outputs->pdata[i];
        json_object_set_new(block->scope->read, name, json_string("1"));
        g_hash_table_insert(block->parser->readers, name, (void *)node);
    }
    return true;
}

bool parse_read(Statement *statement, const Block *block, const YamlNode *node, GError **error)
{
    if (node->kind != YAML_KIND_MAP)
        return read_pattern(statement, block, node, error);
    if (!yaml_is_map(node, "pattern, target, timeout", error))
        return false;
    const YamlNode *pattern = yaml_get(node, "pattern"), *target = yaml_get(node, "target");
    if (!pattern)
        return YAML_FAULT(error, node,
                          "read lacks its pattern; write `read: {pattern: \"Order {{number}}\"}`");
    if (!yaml_read_number(&statement->timeout_seconds, yaml_get(node, "timeout"), 0,
                          CHECK_LONGEST_TIMEOUT_SECONDS, error))
        return false;
    Values values;
    if (!parse_variables_used(&values, statement, block, target, error))
        return false;
    if (target) {
        statement->targets[0] =
            target_yaml_read_authored(block->parser->arena, target, values.plain, error);
        if (!statement->targets[0])
            return false;
    }
    return read_pattern(statement, block, pattern, error);
}
