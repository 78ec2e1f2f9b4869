#include "flow/answer.h"

#include "flow/read.h"
#include "flow/target.h"
#include "skill/wording.h"
#include "text_match/text_match.h"

#include <string.h>

bool answer_is_asked_for(const char *goal)
{
    return g_regex_match_simple(
        "[?？؟]\\W*$|^(is|are|does|did|has|have|can I|when|where|who|why)\\b|"
        "(^|\\b(and|then) )(read|count|report|get the)\\b|"
        /* What is looked up for a later step is no answer either. */
        "\\blook up\\b(?!.*\\b(and|then)\\b)|"
        /* In "clear what is completed", the word asks nothing. */
        "(^|[,.:;] |\\b(and|then|me|us|say|see|check|know|show|find|note) )(what|which)\\b|"
        "\\b(whether|how (many|much|long|old|far)|tell me|find out|check if|see if)\\b",
        goal, G_REGEX_CASELESS, 0);
}

const char *answer_read(Arena *arena, const Screen *screen, const char *pattern,
                        const json_t *values)
{
    /* A parameter may have the name `answer` too. */
    json_t *others = json_doc_adopt(arena, values ? json_copy((json_t *)values) : json_object());
    json_object_del(others, "answer");
    return json_doc_text(read_variables(arena, screen, pattern, NULL, others), "answer");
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
    const GPtrArray *lines = read_list_lines(arena, screen);
    const char *found = NULL, *found_line = NULL;
    for (guint i = 0; i < lines->len; i++) {
        const char *line = ((const ReadLine *)lines->pdata[i])->text;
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
