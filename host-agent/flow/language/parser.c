/* A case as a flow: its sections and its interruptions. */
#include "base/text.h"
#include "flow/check.h"
#include "language/parse_state.h"
#include "skill/wording.h"

FlowParser *flow_parser_new(Arena *arena, const FlowParserOptions *options)
{
    FlowParser *parser = ARENA_NEW(arena, FlowParser, 1);
    *parser = (FlowParser){.arena = arena,
                           .options = *options,
                           .trees = arena_text_table(arena),
                           .recordings = arena_text_table(arena)};
    return parser;
}

static bool check_uses_only_built_ins(const char *text, const YamlNode *entry, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const GPtrArray *names = wording_names(arena, text);
    for (guint i = 0; i < names->len; i++) {
        if (!variables_is_built_in(names->pdata[i]))
            return YAML_FAULT(error, entry, "%s cannot use another variable; write its value out",
                              entry->key);
    }
    return true;
}

bool flow_parser_read_variables(json_t *templates, const YamlNode *map,
                                const FlowParserOptions *options, GError **error)
{
    if (!yaml_is_map(map, NULL, error))
        return false;
    for (guint i = 0; map && i < map->items->len; i++) {
        const YamlNode *entry = map->items->pdata[i];
        const char *text = json_doc_text(options->overrides, entry->key);
        if (i == VARIABLES_MOST)
            return YAML_FAULT(error, entry, "there can be at most %d variables", VARIABLES_MOST);
        if (!variables_check_name(entry, error))
            return false;
        if (!text && entry->kind == YAML_KIND_NULL)
            return YAML_FAULT(error, entry,
                              "%s has no value; give one here, or with --set %s=VALUE", entry->key,
                              entry->key);
        if (!text && !yaml_read_text(&text, entry, error))
            return false;
        if (!check_uses_only_built_ins(text, entry, error))
            return false;
        json_object_set_new(templates, entry->key, json_string(text));
        json_object_set_new(options->declared, entry->key, json_true());
    }
    return true;
}

static bool uses_built_in(const FlowCase *test)
{
    g_autoptr(Arena) arena = arena_new();
    GPtrArray *names = arena_list(arena);
    variables_collect_names(names, arena, test->node);
    variables_collect_names(names, arena, yaml_get(test->suite, "app"));
    for (guint i = 0; i < names->len; i++) {
        const char *template = json_doc_text(test->variables, names->pdata[i]);
        if (template ? wording_names(arena, template)->len > 0
                     : variables_is_built_in(names->pdata[i]))
            return true;
    }
    return false;
}

bool flow_parser_is_needed(const FlowCase *test)
{
    const char *const keys[] = {"steps", "setup", "teardown", "interruptions"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (yaml_get(test->node, keys[i]) || yaml_get(test->suite, keys[i]))
            return true;
    }
    return uses_built_in(test);
}

static void add_section(const Block *block, SectionKind kind, const GPtrArray *statements)
{
    Section *section = ARENA_NEW(block->parser->arena, Section, 1);
    *section = (Section){kind, statements};
    g_ptr_array_add(block->parser->flow->sections, section);
}

/* `list` may be NULL, blank or empty. */
static bool read_section(const Block *block, SectionKind kind, const YamlNode *list, GError **error)
{
    if (yaml_items(block->parser->arena, list)->len == 0)
        return true;
    const GPtrArray *statements = parse_steps(block, list, error);
    if (!statements)
        return false;
    add_section(block, kind, statements);
    return true;
}

/* A goal is one `do`, whose recording has the name that the goal's skill would have. */
static GPtrArray *read_goal(const Block *block, const FlowCase *test, GError **error)
{
    const YamlNode *goal = yaml_get(test->node, "goal");
    Statement *statement = parse_new_statement(block, STATEMENT_DO, "do", goal, error);
    if (!statement || !parse_do(statement, block, goal, error))
        return NULL;
    statement->recording = test->recording;
    GPtrArray *statements = arena_list(block->parser->arena);
    g_ptr_array_add(statements, statement);
    return statements;
}

/* A skill file is like an included file that has a `do`, and a `check` for its `finally`. */
static GPtrArray *read_skill(const Block *block, const FlowCase *test, GError **error)
{
    Arena *arena = block->parser->arena;
    const YamlNode *node = yaml_get(test->node, "skill");
    Statement *run = parse_new_statement(block, STATEMENT_RUN, "run", node, error);
    Statement *replay = run ? parse_new_statement(block, STATEMENT_DO, "do", node, error) : NULL;
    if (!replay)
        return NULL;
    for (size_t i = 0; i < test->skill->n_parameters; i++)
        g_ptr_array_add(replay->names, (char *)test->skill->parameters[i]->name);
    replay->skill = test->skill;
    replay->sample_values = test->parameters;
    replay->text = test->skill->wording;
    replay->sample_text = wording_fill(arena, replay->text, test->parameters);
    GPtrArray *body = arena_list(arena);
    g_ptr_array_add(body, replay);

    CheckList *final = arena_list(arena);
    check_list_add_final(final, arena, test->skill, test->parameters);
    if (final->len > 0) {
        Statement *check = parse_new_statement(block, STATEMENT_CHECK, "check", node, error);
        if (!check)
            return NULL;
        check->checks = final;
        check->names = replay->names;
        g_ptr_array_add(body, check);
    }
    run->text = test->skill_file;
    run->templates = test->parameters;
    run->body = body;
    GPtrArray *statements = arena_list(arena);
    g_ptr_array_add(statements, run);
    return statements;
}

static bool read_own_steps(const Block *block, const FlowCase *test, GError **error)
{
    GPtrArray *statements = NULL;
    if (test->skill)
        statements = read_skill(block, test, error);
    else if (yaml_get(test->node, "goal"))
        statements = read_goal(block, test, error);
    else
        statements = parse_steps(block, yaml_get(test->node, "steps"), error);
    if (!statements)
        return false;
    add_section(block, SECTION_STEPS, statements);

    const YamlNode *checks = yaml_get(test->node, "checks");
    if (yaml_items(block->parser->arena, checks)->len == 0)
        return true;
    Statement *last = parse_new_statement(block, STATEMENT_CHECK, "check", checks, error);
    if (!last || !parse_check(last, block, checks, error))
        return false;
    g_ptr_array_add(statements, last);
    return true;
}

/* It is tested on every screen on which a step waits. */
static bool check_is_quick(const CheckList *checks, const YamlNode *when, GError **error)
{
    for (guint i = 0; i < checks->len; i++) {
        const Check *check = checks->pdata[i];
        if (check->sign->kind == CHECK_KIND(ASK) || check->sign->kind == CHECK_KIND(ABSENT) ||
            check->timeout_seconds != CHECK_DEFAULT_TIMEOUT)
            return YAML_FAULT(error, when,
                              "`when` looks at one screen, so it cannot have ask, absent or a "
                              "timeout; use shows");
    }
    return true;
}

static bool read_interruption(const Block *outer, const YamlNode *node, GError **error)
{
    if (!yaml_is_map(node, "when, steps", error))
        return false;
    const YamlNode *when = yaml_get(node, "when"), *steps = yaml_get(node, "steps");
    if (!when || !steps)
        return YAML_FAULT(error, node, "an interruption needs `when` and `steps`");
    Block block = *outer;
    block.is_conditional = true;
    Statement *statement = parse_new_statement(&block, STATEMENT_IF, "if", node, error);
    if (!statement || !parse_check(statement, &block, when, error))
        return false;
    if (!check_is_quick(statement->checks, when, error))
        return false;
    statement->body = parse_steps(&block, steps, error);
    if (!statement->body)
        return false;
    json_object_clear(block.scope->read); /* it may never run */
    g_ptr_array_add(block.parser->flow->interruptions, statement);
    return true;
}

static bool read_interruptions(const Block *block, const YamlNode *list, GError **error)
{
    const GPtrArray *items = yaml_items(block->parser->arena, list);
    if (items->len > FLOW_MOST_INTERRUPTIONS)
        return YAML_FAULT(error, list, "there can be at most %d interruptions",
                          FLOW_MOST_INTERRUPTIONS);
    for (guint i = 0; i < items->len; i++) {
        if (!read_interruption(block, items->pdata[i], error))
            return false;
    }
    return true;
}

static bool read_sections(const Block *own, const FlowCase *test, GError **error)
{
    /* All cases share the recordings of the suite's own steps. */
    Block shared = *own;
    shared.recording_owner =
        arena_printf(own->parser->arena, "%s/_suite", own->parser->options.recordings_folder);
    if (!read_interruptions(own, yaml_get(test->node, "interruptions"), error))
        return false;
    if (!read_interruptions(&shared, yaml_get(test->suite, "interruptions"), error))
        return false;
    if (!read_section(&shared, SECTION_SETUP, yaml_get(test->suite, "setup"), error))
        return false;
    if (!read_section(own, SECTION_SETUP, yaml_get(test->node, "setup"), error))
        return false;
    if (!read_own_steps(own, test, error))
        return false;
    if (!read_section(own, SECTION_TEARDOWN, yaml_get(test->node, "teardown"), error))
        return false;
    return read_section(&shared, SECTION_TEARDOWN, yaml_get(test->suite, "teardown"), error);
}

Flow *flow_parser_read(FlowParser *parser, const FlowCase *test, GError **error)
{
    Arena *arena = parser->arena;
    Flow *flow = ARENA_NEW(arena, Flow, 1);
    *flow = (Flow){.file = parser->options.suite_file,
                   .line = test->node->line,
                   .variables = test->variables,
                   .sections = arena_list(arena),
                   .interruptions = arena_list(arena),
                   .statements = arena_list(arena)};
    parser->flow = flow;
    parser->readers = arena_text_table(arena);
    parser->taken_steps = 0;
    const Block block = {
        .parser = parser,
        .file = flow->file,
        .scope = variables_new_scope(arena, test->variables, variables_sample_built_ins(arena)),
        .recording_owner = test->recording,
        .platforms = ON_ALL,
        .times = 1,
    };
    return read_sections(&block, test, error) ? flow : NULL;
}
