#include "suite/suite_file.h"
#include "base/file.h"
#include "base/text.h"
#include "event/event.h"
#include "flow/steps.h"
#include "skill/wording.h"
#include "skill_loader/skill_loader.h"

#include <string.h>

enum { FORMAT = 1, MOST_CASES = 2000, MOST_VARIABLES = 100, LONGEST_SLUG = 80, LONGEST_NAME = 200 };

typedef struct {
    Arena *arena;
    const char *folder;        /* the suite's, from which its paths count */
    const char *skills_folder; /* where learned skills are kept */
    const YamlNode *root;
    const json_t *overrides;
    json_t *declared;  /* has each variable that the file gives anywhere */
    GHashTable *slugs; /* of the cases so far */
} Reader;

static const char *resolve(const Reader *reader, const char *path)
{
    return g_path_is_absolute(path) || g_str_equal(reader->folder, ".")
               ? path
               : arena_adopt(reader->arena, g_build_filename(reader->folder, path, NULL), g_free);
}

/* A blank variable must come from --set. */
static bool add_variables(json_t *values, Reader *reader, const YamlNode *map, GError **error)
{
    if (!yaml_is_map(map, NULL, error))
        return false;
    for (guint i = 0; map && i < map->items->len; i++) {
        const YamlNode *entry = map->items->pdata[i];
        const char *text = json_doc_text(reader->overrides, entry->key);
        if (i == MOST_VARIABLES)
            return YAML_FAULT(error, entry, "there can be at most %d variables", MOST_VARIABLES);
        if (!g_regex_match_simple("\\A[a-z][a-z0-9_]{0,31}\\z", entry->key, 0, 0))
            return YAML_FAULT(error, entry,
                              "a variable's name is 1 to 32 of a-z 0-9 _, the first a letter");
        if (!text && entry->kind == YAML_KIND_NULL)
            return YAML_FAULT(error, entry,
                              "%s has no value; give one here, or with --set %s=VALUE", entry->key,
                              entry->key);
        if (!text && !yaml_read_text(&text, entry, error))
            return false;
        if (wording_names(reader->arena, text)->len > 0)
            return YAML_FAULT(error, entry, "%s cannot use another variable; write its value out",
                              entry->key);
        json_object_set_new(values, entry->key, json_string(text));
        json_object_set_new(reader->declared, entry->key, json_true());
    }
    return true;
}

/* Leaves `*text` as it is if `node` is NULL. */
static bool read_filled(const char **text, Arena *arena, const YamlNode *node, const json_t *values,
                        GError **error)
{
    const char *template = NULL;
    if (!node)
        return true;
    if (!yaml_read_text(&template, node, error))
        return false;
    g_autoptr(GRegex) mark = g_regex_new("\\{\\{(?!secret:)([^{}]{0,40})\\}\\}", 0, 0, NULL);
    g_auto(GStrv) pieces = g_regex_split(mark, template, 0);
    for (guint i = 1; i < g_strv_length(pieces); i += 2) {
        if (!json_object_get(values, pieces[i]))
            return YAML_FAULT(error, node, "{{%s}} is not among the variables", pieces[i]);
    }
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

static bool read_skill(SuiteCase *test, Reader *reader, const YamlNode *node, const json_t *values,
                       GError **error)
{
    Arena *arena = reader->arena;
    const YamlNode *file = yaml_get(node, "skill"),
                   *parameters = yaml_get_filled(node, "parameters");
    if (!read_filled(&test->skill_path, arena, file, values, error) ||
        !yaml_is_map(parameters, NULL, error))
        return false;
    test->skill_path = resolve(reader, test->skill_path);
    if (!(test->skill = skill_file_read(arena, test->skill_path, error)))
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
    if (!goal == !yaml_get(node, "skill"))
        return YAML_FAULT(error, node, "a case has either a goal or a skill");
    if (goal && parameters)
        return YAML_FAULT(error, parameters, "parameters are for a skill; a goal takes variables");
    if (goal && !read_filled(&test->goal, reader->arena, goal, values, error))
        return false;
    if (!goal && !read_skill(test, reader, node, values, error))
        return false;
    test->variables = goal ? variables_in(reader->arena, goal->text, values) : test->values;
    if (!event_check_goal(reader->arena, test->goal, error))
        return yaml_locate(node, error);
    return true;
}

static bool read_checks(SuiteCase *test, Arena *arena, const YamlNode *list, const json_t *values,
                        GError **error)
{
    CheckList *checks = arena_list(arena);
    test->checks = checks;
    return check_list_read(checks, arena, list, values, error);
}

/* A file name that any system takes, in the case's own letters. */
static const char *slug_of(Arena *arena, const char *name)
{
    GString *slug = arena_string(arena);
    for (const char *at = name; *at && slug->len < LONGEST_SLUG; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (g_unichar_isalnum(character))
            g_string_append_unichar(slug, g_unichar_tolower(character));
        else if (slug->len > 0 && !g_str_has_suffix(slug->str, "-"))
            g_string_append_c(slug, '-');
    }
    g_string_truncate(slug, slug->len - g_str_has_suffix(slug->str, "-"));
    return slug->len > 0 ? slug->str : "case";
}

/* The file is named after what the suite says, so that other values find the same skill. */
static bool read_name(SuiteCase *test, Reader *reader, const YamlNode *node, const json_t *values,
                      GError **error)
{
    const YamlNode *name = yaml_get_filled(node, "name");
    const YamlNode *source = name ? name : yaml_get(node, test->skill ? "skill" : "goal");
    test->name = test->goal;
    if (!read_filled(&test->name, reader->arena, name, values, error))
        return false;
    test->name = text_shorten(reader->arena, test->name, LONGEST_NAME, "…");
    const char *slug = slug_of(reader->arena, source->text), *own = slug;
    for (int number = 2; !test->skill && !g_hash_table_add(reader->slugs, (char *)own); number++)
        own = arena_printf(reader->arena, "%s-%d", slug, number);
    test->stem =
        test->skill ? NULL : arena_printf(reader->arena, "%s/%s", reader->skills_folder, own);
    return true;
}

static SuiteCase *read_case(Reader *reader, const YamlNode *node, const json_t *shared,
                            GError **error)
{
    Arena *arena = reader->arena;
    const YamlNode *root = reader->root;
    json_t *values = json_doc_adopt(arena, json_copy((json_t *)shared));
    SuiteCase *test = ARENA_NEW(arena, SuiteCase, 1);
    *test = (SuiteCase){.line = node->line, .tags = arena_list(arena), .labels = arena_list(arena)};
    const YamlNode *app = yaml_get(node, "app") ? yaml_get(node, "app") : yaml_get(root, "app");
    bool is_read =
        yaml_is_map(node, "name, goal, skill, parameters, variables, app, tags, labels, checks",
                    error) &&
        add_variables(values, reader, yaml_get_filled(node, "variables"), error) &&
        read_goal_or_skill(test, reader, node, values, error) &&
        read_name(test, reader, node, values, error) &&
        read_filled(&test->app, arena, app, values, error) &&
        read_names(test->tags, arena, yaml_get(node, "tags"), error) &&
        read_names(test->labels, arena, yaml_get(root, "labels"), error) &&
        read_names(test->labels, arena, yaml_get(node, "labels"), error) &&
        read_checks(test, arena, yaml_get(node, "checks"), values, error);
    return is_read ? test : NULL;
}

static bool read_cases(Suite *suite, Reader *reader, GError **error)
{
    json_t *shared = json_doc_adopt(reader->arena, json_object()), *value;
    const GPtrArray *nodes = yaml_items(reader->arena, yaml_get(reader->root, "cases"));
    if (nodes->len == 0 || nodes->len > MOST_CASES)
        return YAML_FAULT(error, reader->root, "a suite needs 1 to %d cases", MOST_CASES);
    if (!add_variables(shared, reader, yaml_get_filled(reader->root, "variables"), error))
        return false;
    for (guint i = 0; i < nodes->len; i++) {
        SuiteCase *test = read_case(reader, nodes->pdata[i], shared, error);
        if (!test)
            return false;
        g_ptr_array_add(suite->cases, test);
    }
    const char *name;
    json_object_foreach((json_t *)reader->overrides, name, value)
    {
        if (!json_object_get(reader->declared, name))
            return YAML_FAULT(error, reader->root,
                              "--set gives %s, which is not among the variables", name);
    }
    return true;
}

static bool read_uploads(Suite *suite, const Reader *reader, GError **error)
{
    const YamlNode *map = yaml_get_filled(reader->root, "files");
    if (!yaml_is_map(map, NULL, error))
        return false;
    for (guint i = 0; map && i < map->items->len; i++) {
        const YamlNode *entry = map->items->pdata[i];
        const char *path = NULL;
        if (!yaml_read_text(&path, entry, error))
            return false;
        SuiteUpload *upload = ARENA_NEW(reader->arena, SuiteUpload, 1);
        *upload = (SuiteUpload){entry->key, resolve(reader, path), entry->line};
        g_ptr_array_add(suite->uploads, upload);
    }
    return true;
}

Suite *suite_parse(Arena *arena, const char *path, const char *text, const json_t *overrides,
                   GError **error)
{
    char *stem = arena_adopt(arena, g_path_get_basename(path), g_free), *dot = strrchr(stem, '.');
    if (dot && dot > stem)
        *dot = '\0';
    Suite *suite = ARENA_NEW(arena, Suite, 1);
    *suite = (Suite){text_mend(arena, stem, strlen(stem)), arena_list(arena), arena_list(arena)};
    Reader reader = {arena,
                     arena_adopt(arena, g_path_get_dirname(path), g_free),
                     arena_printf(arena, "%s.skills", stem),
                     yaml_parse(arena, text, error),
                     overrides,
                     json_doc_adopt(arena, json_object()),
                     arena_text_table(arena)};
    const YamlNode *root = reader.root;
    if (!root || !yaml_check_format(root, FORMAT, error) ||
        !yaml_is_map(root, "format, name, app, variables, labels, skills, files, cases", error) ||
        !yaml_read_text(&suite->name, yaml_get_filled(root, "name"), error) ||
        !read_filled(&reader.skills_folder, arena, yaml_get(root, "skills"), NULL, error))
        return NULL;
    reader.skills_folder = resolve(&reader, reader.skills_folder);
    if (!read_uploads(suite, &reader, error))
        return NULL;
    return read_cases(suite, &reader, error) ? suite : NULL;
}

Suite *suite_read(Arena *arena, const char *path, const json_t *overrides, GError **error)
{
    const char *text = file_read_text(arena, path, YAML_LARGEST_MIB, error);
    Suite *suite = text ? suite_parse(arena, path, text, overrides, error) : NULL;
    if (text && !suite)
        g_prefix_error(error, "%s, ", path);
    return suite;
}
