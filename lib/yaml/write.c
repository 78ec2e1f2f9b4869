#include "yaml/node.h"

#include <string.h>
#include <yaml.h>

static int append(void *text, unsigned char *bytes, size_t size)
{
    g_string_append_len(text, (const char *)bytes, (gssize)size);
    return 1;
}

/* libyaml quotes what its syntax needs, but not what another reader would take for a number, a flag
 * or a date. */
static int add_text(yaml_document_t *document, const char *text)
{
    bool may_be_plain = g_regex_match_simple("\\A(?!(y|n|yes|no|on|off|true|false|null)\\z)\\pL",
                                             text, G_REGEX_CASELESS, 0);
    yaml_scalar_style_t style = YAML_SINGLE_QUOTED_SCALAR_STYLE;
    if (strchr(text, '\n'))
        style = YAML_DOUBLE_QUOTED_SCALAR_STYLE;
    else if (may_be_plain)
        style = YAML_PLAIN_SCALAR_STYLE;
    return yaml_document_add_scalar(document, NULL, (const yaml_char_t *)text, -1, style);
}

static int add(yaml_document_t *document, Arena *arena, json_t *value)
{
    const char *key;
    size_t index;
    json_t *item;
    if (json_is_object(value)) {
        int map = yaml_document_add_mapping(document, NULL, YAML_BLOCK_MAPPING_STYLE);
        json_object_foreach(value, key, item)
        {
            int name = add_text(document, key);
            yaml_document_append_mapping_pair(document, map, name, add(document, arena, item));
        }
        return map;
    }
    if (json_is_array(value)) {
        int list = yaml_document_add_sequence(document, NULL, YAML_BLOCK_SEQUENCE_STYLE);
        json_array_foreach(value, index, item)
            yaml_document_append_sequence_item(document, list, add(document, arena, item));
        return list;
    }
    if (json_is_string(value))
        return add_text(document, json_string_value(value));
    return yaml_document_add_scalar(document, NULL,
                                    (const yaml_char_t *)json_doc_dump(arena, value), -1,
                                    YAML_PLAIN_SCALAR_STYLE);
}

const char *yaml_write(Arena *arena, const json_t *value)
{
    GString *text = arena_string(arena);
    yaml_document_t document;
    yaml_document_initialize(&document, NULL, NULL, NULL, true, true);
    add(&document, arena, (json_t *)value);

    yaml_emitter_t emitter;
    yaml_emitter_initialize(&emitter);
    yaml_emitter_set_output(&emitter, append, text);
    yaml_emitter_set_unicode(&emitter, true);
    yaml_emitter_set_width(&emitter, -1);
    yaml_emitter_dump(&emitter, &document); /* which deletes the document */
    yaml_emitter_close(&emitter);
    yaml_emitter_delete(&emitter);
    return text->str;
}
