#include "fake_recording.h"

#include "flow/skill_file.h"

RecordedStep *record_step(Recording *recording, const char *tool, const char *arguments,
                          const char *after)
{
    Arena *arena = recording->arena;
    recording_add(recording,
                  &(RecordedStep){.tool = tool, .arguments = check_json(arena, arguments)},
                  recording->last, after ? fake_screen(arena, after) : recording->last);
    return recording->steps->pdata[recording->steps->len - 1];
}

RecordedStep *tap(Recording *recording, int element, const char *after)
{
    return record_step(recording, "tap", arena_printf(recording->arena, "{'element': %d}", element),
                       after);
}

Recording *start(Arena *arena, const char *screen)
{
    return recording_new(arena, fake_screen(arena, screen));
}

const json_t *part(Arena *arena, const Skill *skill, int step, const char *key)
{
    assert_non_null(skill);
    const json_t *file = skill_file_to_json(arena, skill);
    return json_object_get(
        step ? json_array_get(json_object_get(file, "steps"), (size_t)step - 1) : file, key);
}
