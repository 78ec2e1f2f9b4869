#include "event/event.h"

#include "base/fault.h"
#include "base/text.h"
#include "message/message.h"
#include "message/timestamp.h"

#include <string.h>

enum { MAX_ID_LENGTH = 128, MAX_LABELS = 32, MAX_CHECKS = 32, MAX_OPTION_BYTES = 16 << 10 };
enum { MAX_FLOW_FILES = 5000, MAX_FLOW_MIB = 8 };

/* A field of one of these names must not be empty, zero or negative, in any kind of event. */
static const char *const required_fields[] = {
    "step_index", "tool_name",  "attempt", "status", "outcome", "judge",
    "image",      "request_id", "action",  "ruling", NULL,
};

Event *event_new(Arena *arena, ProtobufCMessage *record)
{
    return message_wrap(arena, &pb__report_request__descriptor, record);
}

ProtobufCMessage *event_record(const Event *event)
{
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field(event->base.descriptor, event->event_case);
    return field ? *(ProtobufCMessage **)message_member(&event->base, field) : NULL;
}

const char *event_task_id(const Event *event)
{
    const ProtobufCMessage *record = event_record(event);
    return *(const char **)message_member(
        record, protobuf_c_message_descriptor_get_field_by_name(record->descriptor, "task_id"));
}

bool event_status_is_final(Pb__TaskStatus status)
{
    switch (status) {
    case PB__TASK_STATUS__TASK_STATUS_SUCCEEDED:
    case PB__TASK_STATUS__TASK_STATUS_FAILED:
    case PB__TASK_STATUS__TASK_STATUS_CANCELLED:
    case PB__TASK_STATUS__TASK_STATUS_ERROR:
    case PB__TASK_STATUS__TASK_STATUS_LOST:
        return true;
    default:
        return false;
    }
}

bool event_check_id(const char *id, GError **error)
{
    size_t length = strspn(id, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "._:-");
    if (!g_ascii_isalnum(id[0]) || id[length] != '\0' || length > MAX_ID_LENGTH)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "must be 1 to %d of A-Z a-z 0-9 . _ : -, the first a letter or digit",
                     MAX_ID_LENGTH);
    return true;
}

bool event_check_id_field(const char *field, const char *id, GError **error)
{
    if (event_check_id(id, error))
        return true;
    g_prefix_error(error, "%s ", field);
    return false;
}

const char *event_new_task_id(Arena *arena)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *time = g_date_time_format(now, "%Y%m%d-%H%M%S");
    return arena_printf(arena, "%s-%08x%04x", time, g_random_int(), g_random_int() >> 16);
}

const char *event_check_goal(Arena *arena, const char *goal, GError **error)
{
    const char *trimmed = text_trim(arena, goal);
    if (!trimmed)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                          "the goal is empty; say what to do in a sentence");
    if (strlen(trimmed) > EVENT_LONGEST_GOAL)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                          "the goal is longer than %d bytes; shorten it", EVENT_LONGEST_GOAL);
    return trimmed;
}

bool event_check_labels(const char *const *labels, size_t count, GError **error)
{
    for (size_t i = 0; i < count; i++) {
        if (!event_check_id(labels[i], error))
            return false;
    }
    if (count <= MAX_LABELS)
        return true;
    return FAULT(error, FAULT_INVALID_ARGUMENT, "must be at most %d", MAX_LABELS);
}

Pb__TaskOptions *event_options_or_null(Pb__TaskOptions *options)
{
    return options && protobuf_c_message_get_packed_size(&options->base) > 0 ? options : NULL;
}

bool event_check_options(const Pb__TaskOptions *options, GError **error)
{
    if (!options)
        return true;
    if (options->n_checks + options->n_until > MAX_CHECKS ||
        protobuf_c_message_get_packed_size(&options->base) > MAX_OPTION_BYTES)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "a submitted task may have at most %d checks, in %d bytes", MAX_CHECKS,
                     MAX_OPTION_BYTES);
    return true;
}

bool event_check_flow(const Pb__TaskFlow *flow, GError **error)
{
    if (flow->n_files == 0 || flow->n_files > MAX_FLOW_FILES)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "a flow must have 1 to %d files",
                     MAX_FLOW_FILES);
    if (protobuf_c_message_get_packed_size(&flow->base) > MAX_FLOW_MIB << 20)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "a case for the fleet may take %d MiB with its files; upload smaller ones",
                     MAX_FLOW_MIB);
    return true;
}

bool event_check_image(const Pb__Image *image, GError **error)
{
    const char *const types[] = {"image/png", "image/jpeg", "image/webp", NULL};
    if ((image->data.len > 0 && g_strv_contains(types, image->media_type)))
        return true;
    return FAULT(error, FAULT_INVALID_ARGUMENT,
                 "image must have data, of the type image/png, image/jpeg or image/webp");
}

static bool is_set(const void *member, ProtobufCType type)
{
    if (type == PROTOBUF_C_TYPE_STRING)
        return **(const char *const *)member != '\0';
    if (type == PROTOBUF_C_TYPE_MESSAGE)
        return *(const ProtobufCMessage *const *)member != NULL;
    return *(const int32_t *)member > 0;
}

static bool check_field(const ProtobufCMessage *record, const ProtobufCFieldDescriptor *field,
                        GError **error)
{
    const void *member = message_member(record, field);
    if (g_strv_contains(required_fields, field->name) && !is_set(member, field->type))
        return FAULT(error, FAULT_INVALID_ARGUMENT, "%s is required%s", field->name,
                     field->type == PROTOBUF_C_TYPE_INT32 ? ", and counts from 1" : "");
    if (field->type == PROTOBUF_C_TYPE_ENUM &&
        !protobuf_c_enum_descriptor_get_value(field->descriptor, *(const int *)member))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "%s has a value that this version does not know", field->name);
    if (field->descriptor == &pb__timestamp__descriptor &&
        !timestamp_is_valid(*(const Pb__Timestamp *const *)member))
        return FAULT(error, FAULT_INVALID_ARGUMENT, "%s must be within the years 1 to 9999",
                     field->name);
    return true;
}

/* Only the service decides that a task is lost. */
static bool check_finish(const Pb__TaskFinished *finish, GError **error)
{
    if (!event_status_is_final(finish->status) ||
        finish->status == PB__TASK_STATUS__TASK_STATUS_LOST)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "status must be SUCCEEDED, FAILED, CANCELLED or ERROR");
    return true;
}

static bool check_kind(const Event *event, GError **error)
{
    switch (event->event_case) {
    case PB__REPORT_REQUEST__EVENT_TASK_FINISHED:
        return check_finish(event->task_finished, error);
    case PB__REPORT_REQUEST__EVENT_STEP_SCREENSHOT:
        return event_check_image(event->step_screenshot->image, error);
    case PB__REPORT_REQUEST__EVENT_STEP_TOOLS:
        if (event->step_tools->n_tools == 0)
            return FAULT(error, FAULT_INVALID_ARGUMENT, "tools is required");
        return true;
    default:
        return true;
    }
}

static size_t limit_of(const Event *event)
{
    bool is_large = event->event_case == PB__REPORT_REQUEST__EVENT_DECISION ||
                    event->event_case == PB__REPORT_REQUEST__EVENT_STEP_SCREENSHOT ||
                    event->event_case == PB__REPORT_REQUEST__EVENT_FLOW_REPORT;
    return is_large ? EVENT_LARGE_LIMIT : EVENT_SMALL_LIMIT;
}

bool event_check(const Event *event, GError **error)
{
    const ProtobufCMessage *record = event_record(event);
    if (!record)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "the request holds no event of a kind that this version knows");
    if (!event_check_id_field("task_id", event_task_id(event), error))
        return false;
    for (unsigned i = 0; i < record->descriptor->n_fields; i++) {
        if (!check_field(record, &record->descriptor->fields[i], error))
            return false;
    }
    size_t size = protobuf_c_message_get_packed_size(&event->base);
    if (size > limit_of(event))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "the event takes %zu bytes, and the limit is %zu; shorten its longest text",
                     size, limit_of(event));
    return check_kind(event, error);
}

static const char **longest_text(const ProtobufCMessage *record)
{
    const char **longest = NULL;
    for (unsigned i = 0; i < record->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &record->descriptor->fields[i];
        const char **text = message_member(record, field);
        if (field->type == PROTOBUF_C_TYPE_STRING && *text &&
            (!longest || strlen(*text) > strlen(*longest)))
            longest = text;
    }
    return longest;
}

void event_fit(Arena *arena, Event *event)
{
    size_t size;
    while ((size = protobuf_c_message_get_packed_size(&event->base)) > limit_of(event)) {
        const char **text = longest_text(event_record(event));
        size_t length = text ? strlen(*text) : 0;
        if (length <= MAX_ID_LENGTH)
            return; /* the bulk is not text */
        /* At most half at a time, so that several long texts share the loss. */
        size_t loss = MIN(size - limit_of(event), length / 2);
        *text = text_shorten(arena, *text, length - loss, EVENT_CUT_MARK);
    }
}
