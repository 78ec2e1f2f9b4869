#include "lessons.h"

#include "skills/file.h"

Footstep *walk(Trail *trail, const char *tool, const char *arguments, const char *after)
{
    Arena *arena = trail->arena;
    trail_add(trail, &(Footstep){.tool = tool, .arguments = check_json(arena, arguments)},
              trail->last, after ? sketch(arena, after) : trail->last);
    return trail->steps->pdata[trail->steps->len - 1];
}

Footstep *tap(Trail *trail, int element, const char *after)
{
    return walk(trail, "tap", arena_printf(trail->arena, "{'element': %d}", element), after);
}

Trail *start(Arena *arena, const char *screen)
{
    return trail_new(arena, sketch(arena, screen));
}

const json_t *part(Arena *arena, const Skill *skill, int step, const char *key)
{
    assert_non_null(skill);
    const json_t *file = skill_file_to_json(arena, skill);
    return json_object_get(
        step ? json_array_get(json_object_get(file, "steps"), (size_t)step - 1) : file, key);
}
