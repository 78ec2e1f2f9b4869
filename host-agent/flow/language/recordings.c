#include "language/recordings.h"

#include "flow/check.h"
#include "flow/skill_file.h"
#include "skill/wording.h"

enum { LONGEST_SLUG = 80 };

const char *recordings_slug(Arena *arena, const char *text)
{
    GString *slug = arena_string(arena);
    for (const char *at = text; *at && slug->len < LONGEST_SLUG; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (g_unichar_isalnum(character))
            g_string_append_unichar(slug, g_unichar_tolower(character));
        else if (slug->len > 0 && !g_str_has_suffix(slug->str, "-"))
            g_string_append_c(slug, '-');
    }
    g_string_truncate(slug, slug->len - g_str_has_suffix(slug->str, "-"));
    return slug->len > 0 ? slug->str : "case";
}

static NewRecording *find_unsaved(const Recordings *recordings, const char *name)
{
    for (guint i = 0; recordings->unsaved && i < recordings->unsaved->len; i++) {
        NewRecording *recording = recordings->unsaved->pdata[i];
        if (g_str_equal(recording->name, name))
            return recording;
    }
    return NULL;
}

bool recordings_read(Skill **skill, const Recordings *recordings, Arena *arena, const char *name,
                     GError **error)
{
    const FileSource *files = recordings->files;
    const NewRecording *unsaved = find_unsaved(recordings, name);
    *skill = NULL;
    if (!unsaved && !files->has(files, name))
        return true;
    const char *text = unsaved ? unsaved->text : files->read_text(files, arena, name, error);
    if (!text)
        return false;
    *skill = skill_file_parse(arena, text, error);
    if (!*skill)
        g_prefix_error(error, "%s, ", file_source_path(files, arena, name));
    return *skill != NULL;
}

GPtrArray *recordings_list_names(Arena *arena, const Statement *statement, ScreenKind kind)
{
    g_autofree char *hash =
        g_compute_checksum_for_string(G_CHECKSUM_SHA256, statement->sample_text, -1);
    const char *stem = statement->recording, *platform = flow_platform_name(kind);
    GPtrArray *names = arena_list(arena);
    g_ptr_array_add(names, arena_printf(arena, "%s.%s.yaml", stem, platform));
    g_ptr_array_add(names, arena_printf(arena, "%s.%.8s.%s.yaml", stem, hash, platform));
    return names;
}

/* The only final check that a run records by itself is the state of one switch. */
static bool has_written_checks(const Skill *skill)
{
    if (!skill || skill->n_final_signs == 0)
        return false;
    return skill->n_final_signs > 1 || skill->final_signs[0]->kind != CHECK_KIND(STATE);
}

/* One step runs with other values in each case that includes it. Where its recording does not take
 * those as parameters, each further set of values gets a recording of its own. So does a
 * sentence that was edited, if its old recording has checks that a person wrote. */
bool recordings_find(FoundRecording *found, const Recordings *recordings, Arena *arena,
                     const Statement *statement, ScreenKind kind, const char *sentence,
                     const json_t *values, GError **error)
{
    const GPtrArray *names = recordings_list_names(arena, statement, kind);
    FoundRecording usual = {.name = names->pdata[0]}, own = {.name = names->pdata[1]};
    if (!recordings_read(&usual.skill, recordings, arena, usual.name, error))
        return false;
    if (!recordings_read(&own.skill, recordings, arena, own.name, error))
        return false;

    if (own.skill && wording_match_known(arena, own.skill->wording, sentence, values))
        *found = own;
    else if (usual.skill && wording_match_known(arena, usual.skill->wording, sentence, values))
        *found = usual;
    else if (usual.skill && (statement->names->len > 0 || has_written_checks(usual.skill)))
        *found = (FoundRecording){.name = own.name};
    else
        *found = (FoundRecording){.name = usual.name};
    return true;
}

void recordings_add_written_checks(CheckList *checks, Arena *arena, const Skill *skill,
                                   const json_t *values)
{
    if (has_written_checks(skill))
        check_list_add_final(checks, arena, skill, values);
}

static void add_unsaved(Recordings *recordings, Arena *arena, const char *name, const Skill *skill,
                        const Skill *replaced)
{
    NewRecording *recording = find_unsaved(recordings, name);
    if (!recording) {
        recording = ARENA_NEW(arena, NewRecording, 1);
        recording->name = arena_strdup(arena, name);
        recording->replaced = replaced ? skill_file_write(arena, replaced) : NULL;
        g_ptr_array_add(recordings->unsaved, recording);
    }
    recording->text = skill_file_write(arena, skill);
}

static Skill with_final_checks(const Skill *skill, const Skill *original)
{
    Skill kept = *skill;
    kept.n_final_signs = original->n_final_signs;
    kept.final_signs = original->final_signs;
    return kept;
}

static guint count_hashes(const char *text)
{
    guint count = 0;
    for (; text && *text; text++)
        count += *text == '#';
    return count;
}

void recordings_add(Recordings *recordings, Arena *arena, const char *name, const Skill *skill,
                    const Skill *replaced)
{
    const FileSource *files = recordings->files;
    const Skill kept = has_written_checks(replaced) ? with_final_checks(skill, replaced) : *skill;
    if (replaced && count_hashes(files->read_text(files, arena, name, NULL)) >
                        count_hashes(skill_file_write(arena, replaced)))
        name = arena_printf(arena, "%s.repaired", name);
    add_unsaved(recordings, arena, name, &kept, replaced);
}

bool recordings_add_repair(Recordings *recordings, Arena *arena, const char *name,
                           const Skill *repair, const Skill *original, GError **error)
{
    const FileSource *files = recordings->files;
    if (!g_str_equal(original->wording, repair->wording))
        return FAULT(error, FAULT_FAILED_PRECONDITION,
                     "the repair does not use all the parameters of %s; fix that file by hand",
                     file_source_path(files, arena, name));
    const Skill kept = original->n_final_signs > 0 ? with_final_checks(repair, original) : *repair;
    if (g_strcmp0(files->read_text(files, arena, name, NULL), skill_file_write(arena, original)) !=
        0)
        name = arena_printf(arena, "%s.repaired", name);
    add_unsaved(recordings, arena, name, &kept, original);
    return true;
}

/* Adds each line of `text` that `other` does not have as often. */
static void add_own_lines(GPtrArray *changes, Arena *arena, char sign, const char *text,
                          const char *other)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_auto(GStrv) other_lines = g_strsplit(other, "\n", -1);
    g_autoptr(GPtrArray) unmatched = g_ptr_array_new();
    for (char **line = other_lines; *line; line++)
        g_ptr_array_add(unmatched, *line);
    for (char **line = lines; *line; line++) {
        guint index = 0;
        if (g_ptr_array_find_with_equal_func(unmatched, *line, g_str_equal, &index))
            g_ptr_array_remove_index(unmatched, index);
        else
            g_ptr_array_add(changes, arena_printf(arena, "%c %s", sign, *line));
    }
}

GPtrArray *recordings_list_changes(Arena *arena, const NewRecording *recording)
{
    GPtrArray *changes = arena_list(arena);
    if (!recording->replaced)
        return changes;
    add_own_lines(changes, arena, '-', recording->replaced, recording->text);
    add_own_lines(changes, arena, '+', recording->text, recording->replaced);
    return changes;
}
