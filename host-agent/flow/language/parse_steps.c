/* A list of steps, and the steps that hold other steps. */
#include "base/text.h"
#include "event/event.h"
#include "flow/yaml_text.h"
#include "language/parse_state.h"
#include "language/recordings.h"
#include "language/suggestion.h"
#include "skill/wording.h"
#include "text_match/text_match.h"

#include <string.h>

enum { LONGEST_QUOTED_KEY = 60 };

Statement *parse_new_statement(const Block *block, StatementKind kind, const char *keyword,
                               const YamlNode *node, GError **error)
{
    FlowParser *parser = block->parser;
    parser->taken_steps += block->times;
    const char *excess = NULL;
    if (parser->flow->statements->len == FLOW_MOST_WRITTEN_STEPS)
        excess = arena_printf(parser->arena, "a case can have at most %d steps, with its includes",
                              FLOW_MOST_WRITTEN_STEPS);
    else if (parser->statement_count++ == FLOW_MOST_SUITE_STEPS)
        excess = arena_printf(parser->arena, "a suite can have at most %d steps, with its includes",
                              FLOW_MOST_SUITE_STEPS);
    else if (parser->taken_steps > FLOW_MOST_TAKEN_STEPS)
        excess = arena_printf(parser->arena, "a case can take at most %d steps, with its repeats",
                              FLOW_MOST_TAKEN_STEPS);
    if (excess) {
        (void)YAML_FAULT(error, node, "%s; split it", excess);
        return NULL;
    }
    Statement *statement = ARENA_NEW(parser->arena, Statement, 1);
    *statement = (Statement){.kind = kind,
                             .keyword = keyword,
                             .file = block->file,
                             .line = node->line,
                             .names = arena_list(parser->arena),
                             .platforms = block->platforms,
                             .is_conditional = block->is_conditional,
                             .timeout_seconds = CHECK_DEFAULT_TIMEOUT};
    g_ptr_array_add(parser->flow->statements, statement);
    return statement;
}

bool parse_variables_used(Values *values, Statement *statement, const Block *block,
                          const YamlNode *node, GError **error)
{
    if (!variables_check_used(block->scope, node, error))
        return false;
    if (!variables_check_braces(block->scope, node, error))
        return false;
    variables_collect_names(statement->names, block->parser->arena, node);
    *values = variables_select(block->parser->arena, block->scope, statement->names);
    statement->sample_values = values->plain;
    return true;
}

bool parse_text(const char **text, const YamlNode *node, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const char *trimmed = NULL;
    if (!check_yaml_read_screen_text(&trimmed, arena, node, error))
        return false;
    return yaml_read_text(text, node, error);
}

/* The same sentence at another place may need other steps, so it gets a number. */
static const char *name_recording(const Block *block, const YamlNode *node)
{
    FlowParser *parser = block->parser;
    const char *place = arena_printf(parser->arena, "%p", (const void *)node);
    const char *stem = arena_printf(parser->arena, "%s--%s", block->recording_owner,
                                    recordings_slug(parser->arena, node->text));
    const char *name = stem;
    for (int number = 2;; number++) {
        const char *holder = g_hash_table_lookup(parser->recordings, name);
        if (!holder || g_str_equal(holder, place))
            break;
        name = arena_printf(parser->arena, "%s--%d", stem, number);
    }
    g_hash_table_insert(parser->recordings, (char *)name, (char *)place);
    return name;
}

bool parse_do(Statement *statement, const Block *block, const YamlNode *node, GError **error)
{
    Arena *arena = block->parser->arena;
    Values values;
    if (!parse_text(&statement->text, node, error))
        return false;
    if (!parse_variables_used(&values, statement, block, node, error))
        return false;
    statement->sample_text =
        event_check_goal(arena, wording_fill(arena, statement->text, values.plain), error);
    if (!statement->sample_text)
        return yaml_locate(node, error);
    statement->recording = name_recording(block, node);
    return true;
}

bool parse_check(Statement *statement, const Block *block, const YamlNode *node, GError **error)
{
    Values values;
    if (!parse_variables_used(&values, statement, block, node, error))
        return false;
    CheckList *checks = arena_list(block->parser->arena);
    statement->checks = checks;
    if (!check_list_read(checks, block->parser->arena, node, values.plain, error))
        return false;
    if (checks->len == 0)
        return YAML_FAULT(error, node, "%s needs a check, such as {shows: Saved}", node->key);
    return true;
}

static bool parse_screenshot(Statement *statement, const Block *block, const YamlNode *node,
                             GError **error)
{
    Values values;
    if (node->kind == YAML_KIND_NULL)
        return true;
    if (!parse_text(&statement->text, node, error))
        return false;
    return parse_variables_used(&values, statement, block, node, error);
}

static bool read_platforms(Platforms *platforms, Arena *arena, const YamlNode *condition,
                           GError **error)
{
    const YamlNode *list = yaml_get(condition, "platform");
    if (condition->items->len > 1)
        return YAML_FAULT(error, condition,
                          "platform is a condition of its own; put a second `if` under `then`");
    const GPtrArray *items = yaml_items(arena, list);
    for (guint i = 0; i < items->len; i++) {
        const char *name = NULL;
        if (!yaml_read_text(&name, items->pdata[i], error))
            return false;
        ScreenKind kind = SCREEN_ANDROID;
        while (kind <= SCREEN_WEB && !text_same(name, flow_platform_name(kind), TEXT_ANY_CASE))
            kind++;
        if (kind > SCREEN_WEB)
            return YAML_FAULT(error, list, "platform must be android, ios or web");
        *platforms |= 1 << kind;
    }
    return *platforms || YAML_FAULT(error, list, "platform must be android, ios or web");
}

/* Removes from `read` each variable that `other` lacks. */
static void keep_common(json_t *read, const json_t *other)
{
    const char *name;
    json_t *value;
    void *next;
    json_object_foreach_safe(read, next, name, value)
    {
        if (!json_object_get(other, name))
            json_object_del(read, name);
    }
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as FLOW_MOST_NESTING
static bool parse_if(Statement *statement, const Block *block, const YamlNode *step, GError **error)
{
    Arena *arena = block->parser->arena;
    const YamlNode *condition = yaml_get(step, "if"), *otherwise = yaml_get(step, "else");
    if (!yaml_get(step, "then"))
        return YAML_FAULT(error, step, "`if` needs `then`, indented as far as the `if` itself");
    Block then_block = *block, else_block = *block;
    if (yaml_get(condition, "platform")) {
        if (!read_platforms(&statement->wanted_platforms, arena, condition, error))
            return false;
        then_block.platforms &= statement->wanted_platforms;
        else_block.platforms &= ~statement->wanted_platforms;
    } else {
        if (!parse_check(statement, block, condition, error))
            return false;
        then_block.is_conditional = else_block.is_conditional = true;
    }

    /* Afterwards a variable has a value only if both branches read it. */
    json_t *read = block->scope->read;
    g_autoptr(json_t) before = json_copy(read);
    statement->body = parse_steps(&then_block, yaml_get(step, "then"), error);
    if (!statement->body)
        return false;
    g_autoptr(json_t) after_then = json_copy(read);
    keep_common(read, before);
    if (otherwise && !(statement->otherwise = parse_steps(&else_block, otherwise, error)))
        return false;
    keep_common(read, after_then);
    return true;
}

static bool read_while(Statement *statement, const Block *block, const YamlNode *node,
                       GError **error)
{
    if (!yaml_is_map(node, "while, max", error))
        return false;
    if (!yaml_get(node, "while"))
        return YAML_FAULT(error, node, "repeat takes a number, or {while: CHECK}");
    statement->rounds = FLOW_DEFAULT_ROUNDS;
    if (!yaml_read_number(&statement->rounds, yaml_get(node, "max"), 1, FLOW_MOST_ROUNDS, error))
        return false;
    return parse_check(statement, block, yaml_get(node, "while"), error);
}

/* The number may come from a variable that the files declare. */
static bool read_rounds(Statement *statement, const Block *block, const YamlNode *node,
                        GError **error)
{
    Values values;
    if (!parse_variables_used(&values, statement, block, node, error))
        return false;
    YamlNode filled = *node;
    filled.text = wording_fill(block->parser->arena, node->text, values.authored);
    return yaml_read_number(&statement->rounds, &filled, 1, FLOW_MOST_ROUNDS, error);
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as FLOW_MOST_NESTING
static bool parse_repeat(Statement *statement, const Block *block, const YamlNode *step,
                         GError **error)
{
    const YamlNode *node = yaml_get(step, "repeat");
    if (!yaml_get(step, "steps"))
        return YAML_FAULT(error, step,
                          "`repeat` needs `steps`, indented as far as the `repeat` itself");
    Block inner = *block;
    if (node->kind == YAML_KIND_MAP) {
        if (!read_while(statement, block, node, error))
            return false;
        inner.is_conditional = true;
    } else {
        if (!read_rounds(statement, block, node, error))
            return false;
        inner.times *= statement->rounds;
        block->parser->taken_steps += inner.times - block->times; /* each round is a step */
    }
    g_autoptr(json_t) before = json_copy(block->scope->read);
    statement->body = parse_steps(&inner, yaml_get(step, "steps"), error);
    if (statement->checks) /* it may have no round */
        keep_common(block->scope->read, before);
    return statement->body != NULL;
}

typedef struct {
    const char *keyword;
    StatementKind kind;
    bool (*parse)(Statement *statement, const Block *block, const YamlNode *node, GError **error);
    const char *keys; /* if it has several; `parse` then gets the whole step */
} StepSyntax;

static const StepSyntax syntaxes[] = {
    {"do", STATEMENT_DO, parse_do, NULL},
    {"check", STATEMENT_CHECK, parse_check, NULL},
    {"read", STATEMENT_READ, parse_read, NULL},
    {"run", STATEMENT_RUN, parse_include, NULL},
    {"if", STATEMENT_IF, parse_if, "if, then, else"},
    {"repeat", STATEMENT_REPEAT, parse_repeat, "repeat, steps"},
    {"scroll_to", STATEMENT_SCROLL_TO, parse_tool, NULL},
    {"screenshot", STATEMENT_SCREENSHOT, parse_screenshot, NULL},
};

static bool find_syntax(StepSyntax *syntax, const char *key)
{
    for (size_t i = 0; i < G_N_ELEMENTS(syntaxes); i++) {
        if (g_str_equal(syntaxes[i].keyword, key)) {
            *syntax = syntaxes[i];
            return true;
        }
    }
    const Tool *tool = tool_find(key);
    if (!tool || (tool->traits & TOOL_NEEDS_NO_DEVICE))
        return false;
    *syntax = (StepSyntax){tool->name, STATEMENT_TOOL, parse_tool, NULL};
    return true;
}

static const char *list_keywords(Arena *arena)
{
    GString *keywords = arena_string(arena);
    for (size_t i = 0; i < G_N_ELEMENTS(syntaxes); i++)
        g_string_append_printf(keywords, "%s%s", i > 0 ? ", " : "", syntaxes[i].keyword);
    for (const Tool *tool = tool_catalog; tool->name; tool++) {
        if (tool == tool_find(tool->name) && !(tool->traits & TOOL_NEEDS_NO_DEVICE))
            g_string_append_printf(keywords, ", %s", tool->name);
    }
    return keywords->str;
}

/* For a check that lacks its `check`, and for the commonest of Maestro's commands. */
static const char *find_equivalent(const char *key)
{
    static const char *const equivalents[][2] = {
        {"shows", "check: {shows: TEXT}"},
        {"hides", "check: {hides: TEXT}"},
        {"absent", "check: {absent: TEXT}"},
        {"assertVisible", "check: {shows: TEXT}"},
        {"assertNotVisible", "check: {hides: TEXT}"},
        {"extendedWaitUntil", "check: {shows: TEXT, timeout: SECONDS}"},
        {"tapOn", "tap: TARGET"},
        {"inputText", "type_text: {target: TARGET, text: TEXT}"},
        {"type", "type_text: {target: TARGET, text: TEXT}"},
        {"runFlow", "run: FILE"},
        {"launchApp", "restart_app"},
        {"scrollUntilVisible", "scroll_to: TARGET"},
        {"back", "press_key: back"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(equivalents); i++) {
        if (g_str_equal(key, equivalents[i][0]))
            return equivalents[i][1];
    }
    return NULL;
}

static bool refuse_keyword(Arena *arena, const YamlNode *entry, GError **error)
{
    const char *keywords = list_keywords(arena);
    const char *nearest = suggestion_find(arena, entry->key, keywords);
    const char *meant = find_equivalent(entry->key) ? find_equivalent(entry->key) : nearest;
    const char *key = text_shorten(arena, entry->key, LONGEST_QUOTED_KEY, "…");
    if (meant)
        return YAML_FAULT(error, entry, "unknown step \"%s\"; did you mean `%s`?", key, meant);
    return YAML_FAULT(error, entry, "unknown step \"%s\"; a step is one of %s", key, keywords);
}

/* Sets `value` to the node that the step's parser takes. */
static bool identify_step(StepSyntax *syntax, const YamlNode **value, Arena *arena,
                          const YamlNode *step, GError **error)
{
    if (step->kind == YAML_KIND_TEXT) { /* a step without a value, such as `- hide_keyboard` */
        YamlNode *blank = ARENA_NEW(arena, YamlNode, 1);
        *blank = (YamlNode){.line = step->line, .key = step->text, .items = step->items};
        *value = blank;
        return find_syntax(syntax, step->text) || refuse_keyword(arena, blank, error);
    }
    if (step->kind != YAML_KIND_MAP || step->items->len == 0)
        return YAML_FAULT(error, step, "expected a step here, such as `- tap: Save`");

    guint index = 0;
    while (index < step->items->len &&
           !find_syntax(syntax, ((const YamlNode *)step->items->pdata[index])->key))
        index++;
    if (index == step->items->len)
        return refuse_keyword(arena, step->items->pdata[0], error);
    *value = syntax->keys ? step : step->items->pdata[index];
    if (syntax->keys)
        return yaml_is_map(step, syntax->keys, error);
    if (step->items->len == 1)
        return true;
    const YamlNode *extra = step->items->pdata[index == 0 ? 1 : 0];
    return YAML_FAULT(error, extra,
                      "\"%s\" stands beside %s; start a new step with a dash, or move it inside, "
                      "as in `tap: {target: Save, timeout: 10}`",
                      text_shorten(arena, extra->key, LONGEST_QUOTED_KEY, "…"), syntax->keyword);
}

GPtrArray *parse_steps(const Block *outer, const YamlNode *list, GError **error)
{
    Arena *arena = outer->parser->arena;
    Block block = *outer;
    const GPtrArray *steps = yaml_items(arena, list);
    if (steps->len == 0) {
        (void)YAML_FAULT(error, list, "%s needs at least one step", list->key);
        return NULL;
    }
    if (block.depth++ > FLOW_MOST_NESTING) {
        (void)YAML_FAULT(error, list, "if, repeat and run can be nested at most %d deep",
                         FLOW_MOST_NESTING);
        return NULL;
    }
    GPtrArray *statements = arena_list(arena);
    for (guint i = 0; i < steps->len; i++) {
        StepSyntax syntax;
        const YamlNode *value = NULL;
        if (!identify_step(&syntax, &value, arena, steps->pdata[i], error))
            return NULL;
        Statement *statement =
            parse_new_statement(&block, syntax.kind, syntax.keyword, steps->pdata[i], error);
        if (!statement || !syntax.parse(statement, &block, value, error))
            return NULL;
        g_ptr_array_add(statements, statement);
    }
    return statements;
}
