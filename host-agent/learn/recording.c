#include "learn/recording.h"

#include "tools/catalog.h"

enum { MOST_STEPS = 200 }; /* which bounds the memory that the screens take */

Recording *recording_new(Arena *arena, const Screen *first)
{
    Recording *recording = ARENA_NEW(arena, Recording, 1);
    *recording = (Recording){.arena = arena, .steps = arena_list(arena)};
    recording->first = recording->last = screen_copy(arena, first);
    return recording;
}

static const ScreenElement *find_element(const RecordedStep *step, int index)
{
    const json_t *number =
        tool_argument_of_type(step->tool, step->arguments, PARAMETER_ELEMENT, index);
    return screen_element(step->before, json_integer_value(number));
}

RecordedStep *recording_add(Recording *recording, const RecordedStep *step, const Screen *before,
                            const Screen *after)
{
    recording->is_cut |= recording->steps->len == MOST_STEPS;
    if (recording->is_cut)
        return NULL;
    Arena *arena = recording->arena;
    RecordedStep *copy = ARENA_NEW(arena, RecordedStep, 1);
    *copy = *step;
    copy->tool = arena_strdup(arena, step->tool);
    copy->arguments = json_doc_adopt(arena, json_deep_copy(step->arguments));
    copy->note = arena_strdup(arena, step->note);
    copy->purpose = arena_strdup(arena, step->purpose);
    copy->expected_outcome = arena_strdup(arena, step->expected_outcome);
    copy->before =
        screen_equal(before, recording->last) ? recording->last : screen_copy(arena, before);
    copy->after = recording->last = after == before ? copy->before : screen_copy(arena, after);
    copy->element = find_element(copy, 0);
    copy->second_element = find_element(copy, 1);
    g_ptr_array_add(recording->steps, copy);
    return copy;
}

void recording_judge(Recording *recording, bool is_met)
{
    if (recording->steps->len == 0)
        return;
    RecordedStep *last = recording->steps->pdata[recording->steps->len - 1];
    last->is_unmet = !is_met;
}
