#include "learn/recording.h"

#include "tools/catalog.h"

enum { MOST_STEPS = 200 }; /* which bounds the memory that the screens take */

/* Only what learning looks at. */
static const Screen *copy_screen(Arena *arena, const Screen *screen)
{
    ScreenElement *elements = ARENA_NEW(arena, ScreenElement, screen->count);
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *element = &screen->elements[i];
        const char *value = arena_strdup(arena, element->value);
        elements[i] = (ScreenElement){
            .id = element->id,
            .role = element->role,
            .label = arena_strdup(arena, element->label),
            .value = value,
            .whole_value = value,
            .state = element->state,
            .rect = element->rect,
        };
    }
    Screen *copy = ARENA_NEW(arena, Screen, 1);
    *copy = (Screen){
        .kind = screen->kind,
        .page = arena_strdup(arena, screen->page),
        .app = arena_strdup(arena, screen->app),
        .elements = elements,
        .count = screen->count,
        .scroll = screen->scroll,
    };
    return copy;
}

Recording *recording_new(Arena *arena, const Screen *first)
{
    Recording *recording = ARENA_NEW(arena, Recording, 1);
    *recording = (Recording){.arena = arena, .steps = arena_list(arena)};
    recording->first = recording->last = copy_screen(arena, first);
    return recording;
}

void recording_add(Recording *recording, const RecordedStep *step, const Screen *before,
                   const Screen *after)
{
    recording->is_cut |= recording->steps->len == MOST_STEPS;
    if (recording->is_cut)
        return;
    Arena *arena = recording->arena;
    RecordedStep *copy = ARENA_NEW(arena, RecordedStep, 1);
    *copy = *step;
    copy->tool = arena_strdup(arena, step->tool);
    copy->arguments = json_doc_adopt(arena, json_deep_copy(step->arguments));
    copy->purpose = arena_strdup(arena, step->purpose);
    copy->expected_outcome = arena_strdup(arena, step->expected_outcome);
    copy->before = copy_screen(arena, before);
    copy->after = recording->last = after == before ? copy->before : copy_screen(arena, after);
    copy->element =
        screen_element(copy->before, json_integer_value(tool_argument_of_type(
                                         step->tool, step->arguments, PARAMETER_ELEMENT, 0)));
    g_ptr_array_add(recording->steps, copy);
}

void recording_judge(Recording *recording, bool is_met)
{
    if (recording->steps->len == 0)
        return;
    RecordedStep *last = recording->steps->pdata[recording->steps->len - 1];
    last->is_unmet = !is_met;
}
