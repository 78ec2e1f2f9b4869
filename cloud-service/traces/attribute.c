#include "traces/attribute.h"

#include "message/message.h"
#include "otlp/v1/otlp.pb-c.h"

Attributes attributes_new(Arena *arena)
{
    return (Attributes){arena, arena_list(arena)};
}

static Pb__AttributeValue *add(Attributes attributes, const char *key,
                               Pb__AttributeValue__ValueCase type)
{
    Pb__Attribute *attribute = message_new(attributes.arena, &pb__attribute__descriptor);
    attribute->key = key;
    attribute->value = message_new(attributes.arena, &pb__attribute_value__descriptor);
    attribute->value->value_case = type;
    g_ptr_array_add(attributes.list, attribute);
    return attribute->value;
}

void attribute_text(Attributes attributes, const char *key, const char *text)
{
    if (text)
        add(attributes, key, PB__ATTRIBUTE_VALUE__VALUE_TEXT)->text = text;
}

void attribute_number(Attributes attributes, const char *key, gint64 number)
{
    add(attributes, key, PB__ATTRIBUTE_VALUE__VALUE_NUMBER)->number = number;
}

void attribute_truth(Attributes attributes, const char *key, bool truth)
{
    add(attributes, key, PB__ATTRIBUTE_VALUE__VALUE_TRUTH)->truth = truth;
}
