#include "flow/read.h"

#include "flow/target.h"
#include "screen/words.h"
#include "skill/pattern.h"

static void add_line(GPtrArray *lines, Arena *arena, const char *text, const ScreenElement *element)
{
    if (!text || (element->state & (ELEMENT_PASSWORD | ELEMENT_SECRET)))
        return;
    ReadLine *line = ARENA_NEW(arena, ReadLine, 1);
    *line = (ReadLine){text, element};
    g_ptr_array_add(lines, line);
}

static const char *whole_label(const ScreenElement *element)
{
    return element->whole_label ? element->whole_label : element->label;
}

GPtrArray *read_list_lines(Arena *arena, const Screen *screen)
{
    GPtrArray *lines = arena_list(arena);
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *element = &screen->elements[i];
        const char *value = words_fold(arena, element->whole_value);
        add_line(lines, arena, words_join(arena, whole_label(element), value), element);
    }
    for (int i = 1; i < screen->count; i++) {
        const ScreenElement *element = &screen->elements[i], *caption = element - 1;
        if (!element->label || !caption->label || element->role != ROLE_TEXT)
            continue;
        const char *text =
            arena_printf(arena, "%s" TARGET_PART_MARK "%s", caption->label, whole_label(element));
        add_line(lines, arena, text, element);
    }
    return lines;
}

static GPtrArray *lines_of_target(Arena *arena, const Screen *screen, const Pb__Target *target,
                                  const json_t *values)
{
    GPtrArray *lines = arena_list(arena);
    const GPtrArray *found = target_find(arena, screen, target, values);
    if (found->len != 1)
        return lines;
    const ScreenElement *element = found->pdata[0];
    const bool has_value = element->whole_value || (element->role & (ROLE_FIELD | ROLE_SELECT));
    add_line(lines, arena, has_value ? element->whole_value : whole_label(element), element);
    return lines;
}

json_t *read_variables(Arena *arena, const Screen *screen, const char *pattern,
                       const Pb__Target *target, const json_t *values)
{
    const GPtrArray *lines =
        target ? lines_of_target(arena, screen, target, values) : read_list_lines(arena, screen);
    json_t *found = NULL;
    for (guint i = 0; i < lines->len; i++) {
        const ReadLine *line = lines->pdata[i];
        json_t *reading = pattern_match(arena, pattern, values, line->text, TEXT_ANY_CASE);
        if (reading && found && !json_equal(reading, found))
            return NULL;
        if (reading)
            found = reading;
    }
    return found;
}
