#include "language/reading.h"

#include "base/text.h"
#include "flow/read.h"
#include "flow/target.h"
#include "flow/target_authored.h"
#include "skill/pattern.h"
#include "skill/wording.h"

#include <string.h>

enum { MOST_QUOTED = 3, LONGEST_QUOTE = 120, LONGEST_TEXT = 4000 };

static GPtrArray *list_texts(Arena *arena, const Screen *screen)
{
    GPtrArray *texts = arena_list(arena);
    for (int i = 0; i < screen->text_count; i++)
        g_ptr_array_add(texts, (char *)screen->texts[i]);
    for (int i = 0; i < screen->message_count; i++)
        g_ptr_array_add(texts, (char *)screen->messages[i]);
    return texts;
}

/* A label with its value, and a text after its caption. These come second, since they repeat
 * the plain texts with more around them. */
static GPtrArray *list_joined_texts(Arena *arena, const Screen *screen)
{
    GPtrArray *texts = arena_list(arena);
    const GPtrArray *lines = read_list_lines(arena, screen);
    for (guint i = 0; i < lines->len; i++)
        g_ptr_array_add(texts, (char *)((const ReadLine *)lines->pdata[i])->text);
    return texts;
}

static const char *text_of(const ScreenElement *element)
{
    if (element->whole_value || (element->role & (ROLE_FIELD | ROLE_SELECT)))
        return element->whole_value ? element->whole_value : "";
    if (element->whole_label)
        return element->whole_label;
    return element->label ? element->label : "";
}

static const char *quote_all(Arena *arena, const GPtrArray *texts)
{
    GString *list = arena_string(arena);
    for (guint i = 0; i < MIN(texts->len, MOST_QUOTED); i++)
        g_string_append_printf(list, "%s%s", i > 0 ? ", " : "",
                               screen_quote_short(arena, texts->pdata[i], LONGEST_QUOTE));
    return list->str;
}

/* The texts that share the most words with the pattern. */
static GPtrArray *find_nearest(Arena *arena, const GPtrArray *texts, const char *pattern)
{
    GPtrArray *nearest = arena_list(arena);
    int most = 1;
    for (guint i = 0; i < texts->len; i++) {
        const int shared = text_count_shared_words(texts->pdata[i], pattern);
        if (shared > most)
            g_ptr_array_set_size(nearest, 0);
        most = MAX(most, shared);
        if (shared == most &&
            !g_ptr_array_find_with_equal_func(nearest, texts->pdata[i], g_str_equal, NULL))
            g_ptr_array_add(nearest, texts->pdata[i]);
    }
    return nearest;
}

/* "Total {{sum}}" also fits the row "Total | 42", whose bar is no part of the value. */
static void drop_part_marks(Arena *arena, json_t *reading)
{
    const char *name;
    json_t *value;
    json_object_foreach(reading, name, value)
    {
        const char *text = json_string_value(value);
        if (g_str_has_prefix(text, "| "))
            json_string_set(value, arena_strdup(arena, text + strlen("| ")));
    }
}

/* A sentence's full stop may be left out after the pattern's last word. */
static json_t *match_text(Arena *arena, const char *pattern, const json_t *values, const char *text)
{
    json_t *reading = pattern_match(arena, pattern, values, text, TEXT_ANY_CASE);
    if (!reading && (g_str_has_suffix(text, ".") || g_str_has_suffix(text, "!")))
        reading = pattern_match(arena, pattern, values, arena_copy(arena, text, strlen(text) - 1),
                                TEXT_ANY_CASE);
    if (reading && strstr(text, TARGET_PART_MARK))
        drop_part_marks(arena, reading);
    return reading;
}

/* One text for each different reading, up to MOST_QUOTED. Sets `read` to the last. */
static GPtrArray *match_all(json_t **read, Arena *arena, const GPtrArray *texts,
                            const char *pattern, const json_t *values)
{
    GPtrArray *matched = arena_list(arena);
    GHashTable *readings = arena_text_table(arena);
    for (guint i = 0; i < texts->len && matched->len < MOST_QUOTED; i++) {
        const char *text = text_trim(arena, texts->pdata[i]);
        if (!text || strlen(text) > LONGEST_TEXT)
            continue;
        json_t *reading = match_text(arena, pattern, values, text);
        if (reading && g_hash_table_add(readings, (char *)json_doc_dump(arena, reading))) {
            g_ptr_array_add(matched, (char *)text);
            *read = reading;
        }
    }
    return matched;
}

static const char *read_target(json_t **read, Arena *arena, const Statement *statement,
                               const json_t *values, const json_t *known, const Screen *screen)
{
    const char *name = target_describe(arena, statement->targets[0], values);
    const GPtrArray *found = target_authored_find(arena, screen, statement->targets[0], values);
    if (found->len == 0)
        return arena_printf(arena, "the screen has no %s", name);
    if (found->len > 1)
        return arena_printf(arena, "%u elements match %s; add within or index", found->len, name);
    const ScreenElement *element = found->pdata[0];
    if (element->state & (ELEMENT_PASSWORD | ELEMENT_SECRET))
        return arena_printf(arena, "%s holds a secret, which cannot be read", name);

    GPtrArray *texts = arena_list(arena);
    g_ptr_array_add(texts, (char *)text_of(element));
    if (match_all(read, arena, texts, statement->text, known)->len == 1)
        return NULL;
    return arena_printf(arena, "expected a text like \"%s\" in %s, but it has %s",
                        wording_fill(arena, statement->text, known), name, quote_all(arena, texts));
}

const char *reading_find(json_t **read, Arena *arena, const Statement *statement,
                         const json_t *values, const Screen *screen)
{
    json_t *known = json_doc_adopt(arena, json_copy((json_t *)values));
    for (guint i = 0; i < statement->outputs->len; i++)
        json_object_del(known, statement->outputs->pdata[i]);
    if (statement->targets[0])
        return read_target(read, arena, statement, values, known, screen);

    const GPtrArray *texts = list_texts(arena, screen);
    const GPtrArray *matched = match_all(read, arena, texts, statement->text, known);
    if (matched->len == 0)
        matched = match_all(read, arena, list_joined_texts(arena, screen), statement->text, known);
    if (matched->len == 1)
        return NULL;

    const char *pattern = wording_fill(arena, statement->text, known);
    if (matched->len > 1)
        return arena_printf(arena, "expected one text like \"%s\", but there are %s; add a target",
                            pattern, quote_all(arena, matched));
    const GPtrArray *nearest = find_nearest(arena, texts, pattern);
    if (nearest->len == 0)
        return arena_printf(arena, "expected a text like \"%s\", but the screen has none", pattern);
    return arena_printf(arena,
                        "expected a text like \"%s\" from its start to its end, but the nearest "
                        "are %s; {{*}} stands for any text",
                        pattern, quote_all(arena, nearest));
}
