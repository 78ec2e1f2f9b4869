#include "skills/trail.h"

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
            .role = arena_strdup(arena, element->role),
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

Trail *trail_new(Arena *arena, const Screen *first)
{
    Trail *trail = ARENA_NEW(arena, Trail, 1);
    *trail = (Trail){.arena = arena, .steps = arena_list(arena)};
    trail->first = trail->last = copy_screen(arena, first);
    return trail;
}

void trail_add(Trail *trail, const Footstep *step, const Screen *before, const Screen *after)
{
    trail->is_cut |= trail->steps->len == MOST_STEPS;
    if (trail->is_cut)
        return;
    Arena *arena = trail->arena;
    Footstep *copy = ARENA_NEW(arena, Footstep, 1);
    *copy = *step;
    copy->tool = arena_strdup(arena, step->tool);
    copy->arguments = document_adopt(arena, json_deep_copy(step->arguments));
    copy->purpose = arena_strdup(arena, step->purpose);
    copy->expected_outcome = arena_strdup(arena, step->expected_outcome);
    copy->before = copy_screen(arena, before);
    copy->after = trail->last = after == before ? copy->before : copy_screen(arena, after);
    copy->element = screen_element(copy->before,
                                   json_integer_value(json_object_get(step->arguments, "element")));
    g_ptr_array_add(trail->steps, copy);
}

void trail_judge(Trail *trail, bool is_met)
{
    if (trail->steps->len == 0)
        return;
    Footstep *last = trail->steps->pdata[trail->steps->len - 1];
    last->is_unmet = !is_met;
}
