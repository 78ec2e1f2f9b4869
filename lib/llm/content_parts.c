#include "llm/content_parts.h"

#include "base/text.h"

bool llm_part_is(const json_t *part, const char *type)
{
    return g_strcmp0(json_doc_text(part, "type"), type) == 0;
}

const json_t *llm_parts_find(const json_t *parts, const char *type)
{
    for (size_t i = 0; i < json_array_size(parts); i++) {
        if (llm_part_is(json_array_get(parts, i), type))
            return json_array_get(parts, i);
    }
    return NULL;
}

void llm_parts_append(GString *text, const json_t *parts, const char *type, const char *separator)
{
    if (json_is_string(parts))
        g_string_append(text, json_string_value(parts));
    for (size_t i = 0; i < json_array_size(parts); i++) {
        const json_t *part = json_array_get(parts, i);
        const char *piece = json_doc_text(part, "text");
        if (piece && llm_part_is(part, type))
            g_string_append(g_string_append(text, piece), separator);
    }
}

const char *llm_parts_join(Arena *arena, const json_t *parts, const char *type,
                           const char *separator)
{
    g_autoptr(GString) text = g_string_new(NULL);
    llm_parts_append(text, parts, type, separator);
    return text_trim(arena, text->str);
}

guint32 llm_part_count(const json_t *object, const char *key)
{
    double count = json_number_value(json_object_get(object, key));
    return (guint32)CLAMP(count, 0, 1e9);
}

void llm_completion_end(LlmCompletion *completion, const LlmEndingName *names, const char *name)
{
    for (const LlmEndingName *row = names; row->name; row++) {
        if (g_strcmp0(row->name, name) == 0) {
            completion->ending = row->ending;
            completion->cause = row->name;
        }
    }
}
