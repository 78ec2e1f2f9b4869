#include "suite/skill_files.h"

#include "base/file.h"
#include "flow/skill_file.h"
#include "message/message.h"
#include "skill/wording.h"
#include "skill_loader/skill_loader.h"

static const char *path_for(Arena *arena, const SuiteCase *test, Pb__Platform platform)
{
    return arena_printf(arena, "%s.%s.yaml", test->stem,
                        message_enum_name(arena, &pb__platform__descriptor, (int)platform));
}

GPtrArray *skill_files_load(Arena *arena, const SuiteCase *test, GError **error)
{
    GPtrArray *skills = arena_list(arena);
    for (Pb__Platform platform = PB__PLATFORM__PLATFORM_ANDROID;
         test->stem && platform <= PB__PLATFORM__PLATFORM_WEB; platform++) {
        const char *path = path_for(arena, test, platform);
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            continue;
        Skill *skill = skill_file_read(arena, path, error);
        if (!skill)
            return NULL;
        if (wording_match_known(arena, skill->wording, test->goal, test->variables))
            g_ptr_array_add(skills, skill);
    }
    return skills;
}

/* A file that differs from what the agent would write has a person's comments or layout. */
static const char *path_for_repair(Arena *arena, const SuiteCase *test)
{
    const char *text = file_read_text(arena, test->skill_path, YAML_LARGEST_MIB, NULL);
    if (g_strcmp0(text, skill_file_write(arena, test->skill)) == 0)
        return test->skill_path;
    return arena_printf(arena, "%s.repaired", test->skill_path);
}

const char *skill_files_save(Arena *arena, const SuiteCase *test, const Skill *skill,
                             GError **error)
{
    Skill kept = *skill;
    if (test->skill && !g_str_equal(test->skill->wording, skill->wording))
        return FAULT_NULL(
            error, FAULT_FAILED_PRECONDITION,
            "the repair does not use all the parameters of %s; mend that file by hand",
            test->skill_path);
    /* What its author wanted to hold at the end still must. */
    if (test->skill && test->skill->n_final_signs > 0) {
        kept.n_final_signs = test->skill->n_final_signs;
        kept.final_signs = test->skill->final_signs;
    }
    const char *path =
        test->skill ? path_for_repair(arena, test) : path_for(arena, test, skill->platform);
    return file_write(path, skill_file_write(arena, &kept), -1, error) ? path : NULL;
}
