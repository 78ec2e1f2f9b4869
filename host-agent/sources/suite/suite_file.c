#include "suite/suite_file.h"

#include "base/text.h"
#include "event/event.h"
#include "flow/skill_file.h"
#include "flow/steps.h"
#include "language/parser.h"
#include "language/recordings.h"
#include "language/variables.h"
#include "skill/wording.h"

#include <string.h>

enum { FORMAT = 1, MOST_CASES = 2000, MOST_RETRIES = 10, LONGEST_NAME = 200 };

typedef struct {
    Arena *arena;
    Suite *suite;
    const YamlNode *root;
    FlowParserOptions options;
    FlowParser *parser;
    GHashTable *slugs; /* of the cases so far */
} Reader;

/* Fills in all but the built-in variables. Leaves `*text` as it is if `node` is NULL. */
static bool read_filled(const char **text, Arena *arena, const YamlNode *node, const json_t *values,
                        GError **error)
{
    const char *template = NULL;
    if (!node)
        return true;
    if (!yaml_read_text(&template, node, error))
        return false;
    g_autoptr(Arena) scratch = arena_new();
    const VariableScope *scope =
        variables_new_scope(scratch, values, variables_sample_built_ins(scratch));
    if (!variables_check_used(scope, node, error))
        return false;
    *text = text_trim(arena, wording_fill(arena, template, values));
    if (!*text)
        return YAML_FAULT(error, node, "%s is empty", node->key);
    return true;
}

/* Adds to `names`. People write them as a list, or on one line with commas between. */
static bool read_names(GPtrArray *names, Arena *arena, const YamlNode *node, GError **error)
{
    const GPtrArray *items = yaml_items(arena, node);
    for (guint i = 0; i < items->len; i++) {
        const char *text = NULL;
        if (!yaml_read_text(&text, items->pdata[i], error))
            return false;
        g_auto(GStrv) words = g_strsplit(text, ",", -1);
        for (char **word = words; *word; word++) {
            if (!event_check_id(g_strstrip(*word), error)) {
                g_prefix_error(error, "each of the %s ", node->key);
                return yaml_locate(items->pdata[i], error);
            }
            g_ptr_array_add(names, arena_strdup(arena, *word));
        }
    }
    return true;
}

static bool load_skill(SuiteCase *test, Reader *reader, GError **error)
{
    const FileSource *files = reader->suite->files;
    const char *text = files->read_text(files, reader->arena, test->skill_file, error);
    if (!text)
        return false;
    test->skill = skill_file_parse(reader->arena, text, error);
    if (!test->skill) {
        g_prefix_error(error, "%s, ", file_source_path(files, reader->arena, test->skill_file));
        return false;
    }
    g_ptr_array_add(reader->suite->sources, (char *)test->skill_file);
    return true;
}

static bool read_skill(SuiteCase *test, Reader *reader, const YamlNode *node, const json_t *values,
                       GError **error)
{
    Arena *arena = reader->arena;
    const YamlNode *file = yaml_get(node, "skill"),
                   *parameters = yaml_get_filled(node, "parameters");
    if (!read_filled(&test->skill_file, arena, file, values, error) ||
        !yaml_is_map(parameters, NULL, error))
        return false;
    if (!load_skill(test, reader, error))
        return yaml_locate(file, error);

    json_t *given = json_doc_adopt(arena, json_object());
    for (guint i = 0; parameters && i < parameters->items->len; i++) {
        const YamlNode *entry = parameters->items->pdata[i];
        const char *text = NULL;
        if (!read_filled(&text, arena, entry, values, error))
            return false;
        json_object_set_new(given, entry->key, json_string(text));
    }
    if (!(test->values = flow_values(arena, test->skill, given, error)))
        return yaml_locate(parameters ? parameters : file, error);
    test->goal = wording_fill(arena, test->skill->wording, test->values);
    return true;
}

static json_t *variables_in(Arena *arena, const char *template, const json_t *values)
{
    json_t *used = json_doc_adopt(arena, json_object());
    const GPtrArray *names = wording_names(arena, template);
    for (guint i = 0; i < names->len; i++)
        json_object_set(used, names->pdata[i], json_object_get(values, names->pdata[i]));
    return used;
}

static bool read_goal_or_skill(SuiteCase *test, Reader *reader, const YamlNode *node,
                               const json_t *values, GError **error)
{
    const YamlNode *goal = yaml_get(node, "goal"), *parameters = yaml_get(node, "parameters");
    const YamlNode *steps = yaml_get(node, "steps"), *skill = yaml_get(node, "skill");
    if ((goal != NULL) + (skill != NULL) + (steps != NULL) != 1)
        return YAML_FAULT(error, node, "a case has either a goal or a skill, or else steps");
    if (!skill && parameters)
        return YAML_FAULT(error, parameters, "parameters are for a skill; a goal takes variables");
    if (steps)
        return true;
    if (goal && !read_filled(&test->goal, reader->arena, goal, values, error))
        return false;
    if (!goal && !read_skill(test, reader, node, values, error))
        return false;
    test->variables = goal ? variables_in(reader->arena, goal->text, values) : test->values;
    if (!event_check_goal(reader->arena, test->goal, error))
        return yaml_locate(node, error);
    return true;
}

/* The files are named after what the suite says, so that other values find the same skill. */
static bool read_name(SuiteCase *test, Reader *reader, const YamlNode *node, const json_t *values,
                      GError **error)
{
    Arena *arena = reader->arena;
    const YamlNode *name = yaml_get_filled(node, "name");
    const YamlNode *source = name ? name : yaml_get(node, "goal");
    test->name = test->goal;
    if (!test->name && node == reader->root)
        test->name = reader->suite->name;
    else if (!test->name)
        test->name = arena_printf(arena, "Case %u", reader->suite->cases->len + 1);
    if (!read_filled(&test->name, arena, name, values, error))
        return false;
    test->name = text_shorten(arena, test->name, LONGEST_NAME, "…");
    if (!test->goal)
        test->goal = test->name;

    /* A skill file needs no name of its own, so it must not take one from a goal. */
    const char *slug = recordings_slug(arena, source ? source->text : "");
    if (test->skill)
        slug = arena_printf(arena, "_skill-%s", slug);
    const char *own = slug;
    for (int number = 2; !g_hash_table_add(reader->slugs, (char *)own); number++)
        own = arena_printf(arena, "%s-%d", slug, number);
    test->stem = arena_printf(arena, "%s/%s", reader->options.recordings_folder, own);
    return true;
}

/* The case's own, or else the suite's. */
static const YamlNode *get_inherited(const Reader *reader, const YamlNode *node, const char *key)
{
    return yaml_get(node, key) ? yaml_get(node, key) : yaml_get(reader->root, key);
}

static bool read_settings(SuiteCase *test, Reader *reader, const YamlNode *node,
                          const json_t *values, GError **error)
{
    Arena *arena = reader->arena;
    if (!read_filled(&test->app, arena, get_inherited(reader, node, "app"), values, error))
        return false;
    if (!yaml_read_number(&test->retries, get_inherited(reader, node, "retries"), 0, MOST_RETRIES,
                          error))
        return false;
    if (!read_names(test->tags, arena, yaml_get(node, "tags"), error))
        return false;
    if (!read_names(test->labels, arena, yaml_get(reader->root, "labels"), error))
        return false;
    return read_names(test->labels, arena, yaml_get(node, "labels"), error);
}

/* Only the checks that a missing brace would make hold. Any other may be about a text that has
 * braces, and fails by itself if it is not. */
static bool check_braces(Arena *arena, const YamlNode *checks, const json_t *values, GError **error)
{
    const VariableScope *scope =
        variables_new_scope(arena, values, variables_sample_built_ins(arena));
    const GPtrArray *items = yaml_items(arena, checks);
    for (guint i = 0; i < items->len; i++) {
        const YamlNode *check = items->pdata[i];
        const bool may_hold =
            yaml_get(check, "hides") || yaml_get(check, "absent") || yaml_get(check, "count");
        if (may_hold && !variables_check_braces(scope, check, error))
            return false;
    }
    return true;
}

static bool read_flow_or_checks(SuiteCase *test, Reader *reader, const YamlNode *node,
                                const json_t *values, GError **error)
{
    const FlowCase flow_case = {
        .suite = node == reader->root ? NULL : reader->root,
        .node = node,
        .variables = values,
        .recording = test->stem,
        .skill = test->skill,
        .skill_file = test->skill_file,
        .parameters = test->values,
    };
    if (flow_parser_is_needed(&flow_case)) {
        test->flow = flow_parser_read(reader->parser, &flow_case, error);
        return test->flow != NULL;
    }
    CheckList *checks = arena_list(reader->arena);
    test->checks = checks;
    if (!check_list_read(checks, reader->arena, yaml_get(node, "checks"), values, error))
        return false;
    return check_braces(reader->arena, yaml_get(node, "checks"), values, error);
}

static bool read_case(Reader *reader, const YamlNode *node, const json_t *shared, GError **error)
{
    Arena *arena = reader->arena;
    json_t *values = json_doc_adopt(arena, json_copy((json_t *)shared));
    SuiteCase *test = ARENA_NEW(arena, SuiteCase, 1);
    *test = (SuiteCase){.suite = reader->suite,
                        .line = node->line,
                        .tags = arena_list(arena),
                        .labels = arena_list(arena)};
    if (node != reader->root && !yaml_is_map(node, SUITE_CASE_KEYS, error))
        return false;
    if (!flow_parser_read_variables(values, yaml_get_filled(node, "variables"), &reader->options,
                                    error))
        return false;
    if (!read_goal_or_skill(test, reader, node, values, error))
        return false;
    if (!read_name(test, reader, node, values, error))
        return false;
    if (!read_settings(test, reader, node, values, error))
        return false;
    if (!read_flow_or_checks(test, reader, node, values, error))
        return false;
    g_ptr_array_add(reader->suite->cases, test);
    return true;
}

static bool check_overrides_are_used(const Reader *reader, GError **error)
{
    const char *name;
    json_t *value;
    json_object_foreach((json_t *)reader->options.overrides, name, value)
    {
        if (!json_object_get(reader->options.declared, name))
            return YAML_FAULT(error, reader->root,
                              "--set gives %s, which is not among the variables", name);
    }
    return true;
}

/* A file that has `steps` in place of `cases` is its own one case. */
static bool read_cases(Reader *reader, GError **error)
{
    const YamlNode *root = reader->root, *steps = yaml_get(root, "steps");
    json_t *shared = json_doc_adopt(reader->arena, json_object());
    if (steps && yaml_get(root, "cases"))
        return YAML_FAULT(error, steps,
                          "a suite has cases, or the steps of one case; for steps that come before "
                          "every case, write `setup`");
    const GPtrArray *nodes = yaml_items(reader->arena, steps ? root : yaml_get(root, "cases"));
    if (nodes->len == 0 || nodes->len > MOST_CASES)
        return YAML_FAULT(error, root, "a suite needs 1 to %d cases", MOST_CASES);
    if (!flow_parser_read_variables(shared, yaml_get_filled(root, "variables"), &reader->options,
                                    error))
        return false;
    for (guint i = 0; i < nodes->len; i++) {
        if (!read_case(reader, nodes->pdata[i], shared, error))
            return false;
    }
    return check_overrides_are_used(reader, error);
}

static bool read_uploads(const Reader *reader, GError **error)
{
    const YamlNode *map = yaml_get_filled(reader->root, "files");
    if (!yaml_is_map(map, NULL, error))
        return false;
    for (guint i = 0; map && i < map->items->len; i++) {
        const YamlNode *entry = map->items->pdata[i];
        SuiteUpload *upload = ARENA_NEW(reader->arena, SuiteUpload, 1);
        *upload = (SuiteUpload){.name = entry->key, .line = entry->line};
        if (!yaml_read_text(&upload->file, entry, error))
            return false;
        g_ptr_array_add(reader->suite->uploads, upload);
    }
    return true;
}

static bool parse(Suite *suite, Arena *arena, const char *text, const json_t *overrides,
                  GError **error)
{
    const YamlNode *root = yaml_parse(arena, text, error);
    if (!root || !yaml_check_format(root, FORMAT, error) || !yaml_is_map(root, SUITE_KEYS, error))
        return false;
    variables_rename_dates(arena, root);
    Reader reader = {
        .arena = arena,
        .suite = suite,
        .root = root,
        .options = {.files = suite->files,
                    .suite_file = text_mend(arena, suite->file, strlen(suite->file)),
                    .recordings_folder = arena_printf(arena, "%s.skills", suite->name),
                    .overrides = overrides,
                    .included = suite->sources,
                    .declared = json_doc_adopt(arena, json_object())},
        .slugs = arena_text_table(arena),
    };
    suite->name = text_mend(arena, suite->name, strlen(suite->name));
    if (!yaml_read_text(&suite->name, yaml_get_filled(root, "name"), error))
        return false;
    if (!read_filled(&reader.options.recordings_folder, arena, yaml_get(root, "skills"), NULL,
                     error))
        return false;
    reader.parser = flow_parser_new(arena, &reader.options);
    return read_uploads(&reader, error) && read_cases(&reader, error);
}

bool suite_locate(const Suite *suite, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_prefix_error(error, "%s, ", file_source_path(suite->files, arena, suite->file));
    return false;
}

Suite *suite_read(Arena *arena, const FileSource *files, const char *file, const json_t *overrides,
                  GError **error)
{
    const char *text = files->read_text(files, arena, file, error);
    if (!text)
        return NULL;
    char *stem = arena_strdup(arena, file), *dot = strrchr(stem, '.');
    if (dot && dot > stem)
        *dot = '\0';
    Suite *suite = ARENA_NEW(arena, Suite, 1);
    *suite = (Suite){.name = stem,
                     .files = files,
                     .file = file,
                     .sources = arena_list(arena),
                     .cases = arena_list(arena),
                     .uploads = arena_list(arena)};
    g_ptr_array_add(suite->sources, (char *)file);
    if (parse(suite, arena, text, overrides, error))
        return suite;
    suite_locate(suite, error);
    return NULL;
}

bool suite_add_uploads(const UploadFile **files, Arena *arena, const Suite *suite, GError **error)
{
    for (guint i = 0; i < suite->uploads->len; i++) {
        const SuiteUpload *upload = suite->uploads->pdata[i];
        if (upload_files_find(*files, upload->name, NULL))
            continue;
        const char *path = suite->files->local_path(suite->files, arena, upload->file, error);
        if (!path || !upload_files_add(arena, files, upload->name, path, error)) {
            g_prefix_error(error, "line %d: ", upload->line);
            return suite_locate(suite, error);
        }
    }
    return true;
}
