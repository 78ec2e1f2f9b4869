#include "base/file.h"
#include "base/text.h"
#include "event/event.h"
#include "message/message.h"
#include "skill/wording.h"
#include "skills/file.h"
#include "skills/flow.h"
#include "skills/sign.h"
#include "suite/suite.h"

#include <string.h>

enum { FORMAT = 1, MOST_CASES = 2000, MOST_VARIABLES = 100, LONGEST_SLUG = 80, LONGEST_NAME = 200 };

typedef struct {
    Arena *arena;
    const char *folder; /* the suite's, from which its paths count */
    const char *stash;  /* where learned skills are kept */
    const Form *root;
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
static bool add_variables(json_t *values, Reader *reader, const Form *map, GError **error)
{
    if (!form_is_map(map, NULL, error))
        return false;
    for (guint i = 0; map && i < map->items->len; i++) {
        const Form *entry = map->items->pdata[i];
        const char *text = document_text(reader->overrides, entry->key);
        if (i == MOST_VARIABLES)
            return FORM_FAULT(error, entry, "there can be at most %d variables", MOST_VARIABLES);
        if (!g_regex_match_simple("\\A[a-z][a-z0-9_]{0,31}\\z", entry->key, 0, 0))
            return FORM_FAULT(error, entry,
                              "a variable's name is 1 to 32 of a-z 0-9 _, the first a letter");
        if (!text && entry->kind == FORM_NULL)
            return FORM_FAULT(error, entry,
                              "%s has no value; give one here, or with --set %s=VALUE", entry->key,
                              entry->key);
        if (!text && !form_text(&text, entry, error))
            return false;
        if (wording_names(reader->arena, text)->len > 0)
            return FORM_FAULT(error, entry, "%s cannot use another variable; write its value out",
                              entry->key);
        json_object_set_new(values, entry->key, json_string(text));
        json_object_set_new(reader->declared, entry->key, json_true());
    }
    return true;
}

/* Leaves `*text` as it is if `form` is NULL. */
static bool read_filled(const char **text, Arena *arena, const Form *form, const json_t *values,
                        GError **error)
{
    const char *template = NULL;
    if (!form_text(&template, form, error) || !template)
        return !form;
    g_autoptr(GRegex) mark = g_regex_new("\\{\\{(?!secret:)([^{}]{0,40})\\}\\}", 0, 0, NULL);
    g_auto(GStrv) pieces = g_regex_split(mark, template, 0);
    for (guint i = 1; i < g_strv_length(pieces); i += 2) {
        if (!json_object_get(values, pieces[i]))
            return FORM_FAULT(error, form, "{{%s}} is not among the variables", pieces[i]);
    }
    return (*text = text_trim(arena, wording_fill(arena, template, values))) ||
           FORM_FAULT(error, form, "%s is empty", form->key);
}

/* Adds to `names`. People write them as a list, or on one line with commas between. */
static bool read_names(GPtrArray *names, Arena *arena, const Form *form, GError **error)
{
    const GPtrArray *items = form_items(arena, form);
    for (guint i = 0; i < items->len; i++) {
        const char *text = NULL;
        if (!form_text(&text, items->pdata[i], error))
            return false;
        g_auto(GStrv) words = g_strsplit(text, ",", -1);
        for (char **word = words; *word; word++) {
            if (!event_check_id(g_strstrip(*word), error)) {
                g_prefix_error(error, "each of the %s ", form->key);
                return form_locate(items->pdata[i], error);
            }
            g_ptr_array_add(names, arena_strdup(arena, *word));
        }
    }
    return true;
}

static bool read_skill(SuiteCase *test, Reader *reader, const Form *form, const json_t *values,
                       GError **error)
{
    Arena *arena = reader->arena;
    const Form *file = form_get(form, "skill"), *parameters = form_get_filled(form, "parameters");
    if (!read_filled(&test->skill_path, arena, file, values, error) ||
        !form_is_map(parameters, NULL, error))
        return false;
    test->skill_path = resolve(reader, test->skill_path);
    if (!(test->skill = skill_file_read(arena, test->skill_path, error)))
        return form_locate(file, error);

    json_t *given = document_adopt(arena, json_object());
    for (guint i = 0; parameters && i < parameters->items->len; i++) {
        const Form *entry = parameters->items->pdata[i];
        const char *text = NULL;
        if (!read_filled(&text, arena, entry, values, error))
            return false;
        json_object_set_new(given, entry->key, json_string(text));
    }
    if (!(test->values = flow_values(arena, test->skill, given, error)))
        return form_locate(parameters ? parameters : file, error);
    test->goal = wording_fill(arena, test->skill->wording, test->values);
    return true;
}

static bool read_job(SuiteCase *test, Reader *reader, const Form *form, const json_t *values,
                     GError **error)
{
    const Form *goal = form_get(form, "goal"), *parameters = form_get(form, "parameters");
    if (!goal == !form_get(form, "skill"))
        return FORM_FAULT(error, form, "a case has either a goal or a skill");
    if (goal && parameters)
        return FORM_FAULT(error, parameters, "parameters are for a skill; a goal takes variables");
    return (goal ? read_filled(&test->goal, reader->arena, goal, values, error)
                 : read_skill(test, reader, form, values, error)) &&
           (event_check_goal(reader->arena, test->goal, error) || form_locate(form, error));
}

static bool read_checks(SuiteCase *test, Arena *arena, const Form *list, const json_t *values,
                        GError **error)
{
    Skill *checks = message_new(arena, &pb__skill__descriptor);
    skill_set_examples(checks, arena, values);
    if (!skill_file_read_final_signs(checks, arena, list, error))
        return false;
    for (size_t i = 0; i < checks->n_final_signs; i++) {
        const Pb__Sign *sign = checks->final_signs[i];
        const Form *form = form_items(arena, list)->pdata[i];
        const char *filled = NULL;
        if (sign->kind == SIGN(CHANGED))
            return FORM_FAULT(error, form, "changed is a sign of a step, and no check");
        /* A check that some text is absent would pass for ever if a variable in it were wrong. */
        if (sign->kind == SIGN(HIDES) &&
            !read_filled(&filled, arena, form_get(form, "hides"), values, error))
            return false;
    }
    test->checks = checks->n_final_signs > 0 ? checks : NULL;
    return true;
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
static bool read_name(SuiteCase *test, Reader *reader, const Form *form, const json_t *values,
                      GError **error)
{
    const Form *name = form_get_filled(form, "name");
    const Form *source = name ? name : form_get(form, test->skill ? "skill" : "goal");
    test->name = test->goal;
    if (!read_filled(&test->name, reader->arena, name, values, error))
        return false;
    test->name = text_shorten(reader->arena, test->name, LONGEST_NAME, "…");
    const char *slug = slug_of(reader->arena, source->text), *own = slug;
    for (int number = 2; !test->skill && !g_hash_table_add(reader->slugs, (char *)own); number++)
        own = arena_printf(reader->arena, "%s-%d", slug, number);
    test->stem = test->skill ? NULL : arena_printf(reader->arena, "%s/%s", reader->stash, own);
    return true;
}

static SuiteCase *read_case(Reader *reader, const Form *form, const json_t *shared, GError **error)
{
    Arena *arena = reader->arena;
    const Form *root = reader->root;
    json_t *values = document_adopt(arena, json_copy((json_t *)shared));
    SuiteCase *test = ARENA_NEW(arena, SuiteCase, 1);
    *test = (SuiteCase){.line = form->line, .tags = arena_list(arena), .labels = arena_list(arena)};
    const Form *app = form_get(form, "app") ? form_get(form, "app") : form_get(root, "app");
    bool is_read =
        form_is_map(form, "name, goal, skill, parameters, variables, app, tags, labels, checks",
                    error) &&
        add_variables(values, reader, form_get_filled(form, "variables"), error) &&
        read_job(test, reader, form, values, error) &&
        read_name(test, reader, form, values, error) &&
        read_filled(&test->app, arena, app, values, error) &&
        read_names(test->tags, arena, form_get(form, "tags"), error) &&
        read_names(test->labels, arena, form_get(root, "labels"), error) &&
        read_names(test->labels, arena, form_get(form, "labels"), error) &&
        read_checks(test, arena, form_get(form, "checks"), values, error);
    return is_read ? test : NULL;
}

static bool read_cases(Suite *suite, Reader *reader, GError **error)
{
    json_t *shared = document_adopt(reader->arena, json_object()), *value;
    const GPtrArray *forms = form_items(reader->arena, form_get(reader->root, "cases"));
    if (forms->len == 0 || forms->len > MOST_CASES)
        return FORM_FAULT(error, reader->root, "a suite needs 1 to %d cases", MOST_CASES);
    if (!add_variables(shared, reader, form_get_filled(reader->root, "variables"), error))
        return false;
    for (guint i = 0; i < forms->len; i++) {
        SuiteCase *test = read_case(reader, forms->pdata[i], shared, error);
        if (!test)
            return false;
        g_ptr_array_add(suite->cases, test);
    }
    const char *name;
    json_object_foreach((json_t *)reader->overrides, name, value)
    {
        if (!json_object_get(reader->declared, name))
            return FORM_FAULT(error, reader->root,
                              "--set gives %s, which is not among the variables", name);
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
    *suite = (Suite){text_mend(arena, stem, strlen(stem)), arena_list(arena)};
    Reader reader = {arena,
                     arena_adopt(arena, g_path_get_dirname(path), g_free),
                     arena_printf(arena, "%s.skills", stem),
                     form_parse(arena, text, error),
                     overrides,
                     document_adopt(arena, json_object()),
                     arena_text_table(arena)};
    const Form *root = reader.root;
    if (!root || !form_check_format(root, FORMAT, error) ||
        !form_is_map(root, "format, name, app, variables, labels, skills, cases", error) ||
        !form_text(&suite->name, form_get_filled(root, "name"), error) ||
        !read_filled(&reader.stash, arena, form_get(root, "skills"), NULL, error))
        return NULL;
    reader.stash = resolve(&reader, reader.stash);
    return read_cases(suite, &reader, error) ? suite : NULL;
}

Suite *suite_read(Arena *arena, const char *path, const json_t *overrides, GError **error)
{
    const char *text = file_read_text(arena, path, FORM_LARGEST_MIB, error);
    Suite *suite = text ? suite_parse(arena, path, text, overrides, error) : NULL;
    if (text && !suite)
        g_prefix_error(error, "%s, ", path);
    return suite;
}
