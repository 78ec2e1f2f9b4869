#include "suite/skill_files.h"

#include "skill/wording.h"

const char *skill_files_name(Arena *arena, const SuiteCase *test, ScreenKind kind)
{
    return arena_printf(arena, "%s.%s.yaml", test->stem, flow_platform_name(kind));
}

static GPtrArray *list_possible(Arena *arena, const SuiteCase *test, ScreenKind kind)
{
    GPtrArray *names = arena_list(arena);
    if (!test->flow && !test->skill)
        g_ptr_array_add(names, (char *)skill_files_name(arena, test, kind));
    for (guint i = 0; test->flow && i < test->flow->statements->len; i++) {
        const Statement *statement = test->flow->statements->pdata[i];
        if (statement->recording)
            g_ptr_array_extend(names, recordings_list_names(arena, statement, kind), NULL, NULL);
    }
    return names;
}

GPtrArray *skill_files_list(Arena *arena, const SuiteCase *test)
{
    const FileSource *files = test->suite->files;
    GPtrArray *names = arena_list(arena);
    for (ScreenKind kind = SCREEN_ANDROID; kind <= SCREEN_WEB; kind++) {
        const GPtrArray *possible = list_possible(arena, test, kind);
        for (guint i = 0; i < possible->len; i++) {
            if (files->has(files, possible->pdata[i]))
                g_ptr_array_add(names, possible->pdata[i]);
        }
    }
    return names;
}

bool skill_files_check(const SuiteCase *test, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const Recordings recordings = {.files = test->suite->files};
    const GPtrArray *names = skill_files_list(arena, test);
    for (guint i = 0; i < names->len; i++) {
        Skill *skill = NULL;
        if (!recordings_read(&skill, &recordings, arena, names->pdata[i], error))
            return false;
    }
    return true;
}

static Skill *read_for_goal(Arena *arena, const SuiteCase *test, const Recordings *recordings,
                            ScreenKind kind)
{
    Skill *skill = NULL;
    if (test->flow || test->skill)
        return NULL;
    if (!recordings_read(&skill, recordings, arena, skill_files_name(arena, test, kind), NULL))
        return NULL;
    if (!skill || !wording_match_known(arena, skill->wording, test->goal, test->variables))
        return NULL;
    return skill;
}

Skill *skill_files_find(Arena *arena, const SuiteCase *test, const Recordings *recordings,
                        ScreenKind kind)
{
    Skill *found = read_for_goal(arena, test, recordings, kind);
    for (ScreenKind other = SCREEN_ANDROID; !found && other <= SCREEN_WEB; other++) {
        Skill *skill = read_for_goal(arena, test, recordings, other);
        if (skill && !skill->platform)
            found = skill;
    }
    return found;
}

bool skill_files_may_make(const SuiteCase *test, const char *name)
{
    g_autoptr(Arena) arena = arena_new();
    GPtrArray *names = arena_list(arena);
    for (ScreenKind kind = SCREEN_ANDROID; kind <= SCREEN_WEB; kind++)
        g_ptr_array_extend(names, list_possible(arena, test, kind), NULL, NULL);
    if (test->skill)
        g_ptr_array_add(names, (char *)test->skill_file);
    for (guint i = 0; i < names->len; i++) {
        const char *own = names->pdata[i];
        if (g_str_equal(name, own) || g_str_equal(name, arena_printf(arena, "%s.repaired", own)))
            return true;
    }
    return false;
}
