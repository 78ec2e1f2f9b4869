/* Protobuf from a peer, as each message that can be received, and the checks that follow. */
#include "base/fault.h"
#include "event/event.h"
#include "fuzz.h"
#include "llm/toolset.h"
#include "message/message.h"
#include "skill/skill.h"
#include "whytap/v1/insight_service.pb-c.h"
#include "whytap/v1/skill_service.pb-c.h"
#include "whytap/v1/task_service.pb-c.h"

#include <string.h>

static void check_texts(const ProtobufCMessage *message);

static void check_value(const ProtobufCFieldDescriptor *field, const void *value)
{
    if (value && field->type == PROTOBUF_C_TYPE_MESSAGE)
        check_texts(value);
    else
        fuzz_assert_text((const char *)value);
}

static void check_texts(const ProtobufCMessage *message)
{
    for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
        if (field->type != PROTOBUF_C_TYPE_STRING && field->type != PROTOBUF_C_TYPE_MESSAGE)
            continue;
        void **member = message_member(message, field);
        if (field->label == PROTOBUF_C_LABEL_REPEATED) {
            for (size_t k = 0; k < *message_count(message, field); k++)
                check_value(field, ((void **)*member)[k]);
        } else if (message_has_member(message, field)) {
            check_value(field, *member);
        }
    }
}

static void check_rules(Arena *arena, ProtobufCMessage *message)
{
    g_autoptr(GError) error = NULL;
    if (message->descriptor == &pb__report_request__descriptor)
        event_check((Event *)message, &error);
    else if (message->descriptor == &pb__plan_request__descriptor)
        llm_toolset_parse(arena, (Pb__PlanRequest *)message, &error);
    else if (message->descriptor == &pb__skill__descriptor)
        skill_complete((Skill *)message, arena, &error);
    g_assert(!error || fault_is(error, FAULT_INVALID_ARGUMENT));
}

static void check_as(Arena *arena, const ProtobufCMessageDescriptor *type,
                     ProtobufCBinaryData bytes)
{
    g_autoptr(GError) error = NULL;
    ProtobufCMessage *message = message_unpack(arena, type, bytes, &error);
    g_assert(message || fault_is(error, FAULT_INVALID_ARGUMENT));
    if (!message)
        return;
    check_texts(message);
    ProtobufCBinaryData packed = message_pack(arena, message);
    ProtobufCBinaryData again = message_pack(arena, message_copy(arena, message));
    g_assert(packed.len == again.len && memcmp(packed.data, again.data, packed.len) == 0);
    check_rules(arena, message);
}

FUZZ()
{
    const ProtobufCServiceDescriptor *services[] = {
        &pb__host_service__descriptor,
        &pb__insight_service__descriptor,
        &pb__skill_service__descriptor,
        &pb__task_service__descriptor,
    };
    const ProtobufCBinaryData input = {size, (uint8_t *)bytes};
    check_as(arena, &pb__skill__descriptor, input);
    for (size_t i = 0; i < G_N_ELEMENTS(services); i++) {
        for (unsigned k = 0; k < services[i]->n_methods; k++) {
            check_as(arena, services[i]->methods[k].input, input);
            check_as(arena, services[i]->methods[k].output, input);
        }
    }
}
