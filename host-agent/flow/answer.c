#include "flow/answer.h"

#include "flow/target.h"
#include "screen/words.h"
#include "skill/wording.h"
#include "text_match/text_match.h"

#include <string.h>

bool answer_is_asked_for(const char *goal)
{
    return g_regex_match_simple(
        "[?？؟]\\W*$|^(is|are|does|did|has|have|can I|when|where|who|why)\\b|"
        "(^|\\b(and|then) )(read|count|report|get the)\\b|\\b(what|which|whether|how "
        "(many|much|long|old|far)|tell me|find out|look up|check if|see if)\\b",
        goal, G_REGEX_CASELESS, 0);
}

/* An element's text by itself, and after the one before it, for a value that has no words. */
static GPtrArray *list_lines(Arena *arena, const Screen *screen)
{
    GPtrArray *lines = arena_list(arena);
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *element = &screen->elements[i];
        const char *line = words_join(arena, element->label, element->value);
        if (line && !(element->state & ELEMENT_PASSWORD))
            g_ptr_array_add(lines, (char *)line);
    }
    for (int i = 1; i < screen->count; i++) {
        const ScreenElement *element = &screen->elements[i], *caption = element - 1;
        if (element->label && caption->label && element->role == ROLE_TEXT)
            g_ptr_array_add(lines, arena_printf(arena, "%s" TARGET_PART_MARK "%s", caption->label,
                                                element->label));
    }
    return lines;
}

const char *answer_read(Arena *arena, const Screen *screen, const char *pattern,
                        const json_t *values)
{
    const char *mark = strstr(pattern, SKILL_ANSWER);
    const char *start =
        wording_fill(arena, arena_copy(arena, pattern, (size_t)(mark - pattern)), values);
    const char *end = wording_fill(arena, mark + strlen(SKILL_ANSWER), values);
    const GPtrArray *lines = list_lines(arena, screen);
    const char *answer = NULL;
    for (guint i = 0; i < lines->len; i++) {
        const char *middle = text_between(arena, lines->pdata[i], start, end);
        if (!middle || strstr(middle, TARGET_PART_MARK))
            continue;
        if (answer && !g_str_equal(answer, middle))
            return NULL;
        answer = middle;
    }
    return answer;
}

static bool is_asked_about(Arena *arena, const char *goal, const char *words)
{
    for (char **part = target_parts(arena, words); *part; part++) {
        if (text_contains(goal, g_strstrip(*part)) || text_count_shared_words(goal, *part) > 0)
            return true;
    }
    return false;
}

const char *answer_learn(Arena *arena, const Screen *screen, const char *answer, const char *goal,
                         const json_t *values)
{
    const GPtrArray *lines = list_lines(arena, screen);
    const char *found = NULL, *found_line = NULL;
    for (guint i = 0; i < lines->len; i++) {
        const char *line = lines->pdata[i];
        const TextSpan span = text_find(line, answer, TEXT_SAME_CASE);
        if (!span.start || (found && strstr(line, found_line)))
            continue;
        const char *start = arena_copy(arena, line, (size_t)(span.start - line));
        const char *end = span.end;
        const char *pattern =
            arena_printf(arena, "%s" SKILL_ANSWER "%s", wording_from_text(arena, start, values),
                         wording_from_text(arena, end, values));
        if (!is_asked_about(arena, goal, arena_printf(arena, "%s%s", start, end)) ||
            g_strcmp0(answer_read(arena, screen, pattern, values), answer) != 0)
            continue;
        if (found)
            return NULL;
        found = pattern;
        found_line = line;
    }
    return found;
}
