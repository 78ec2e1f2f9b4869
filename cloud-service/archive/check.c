#include "archive/check.h"

#include "base/fault.h"
#include "message/message.h"
#include "store/viewer.h"

/* Its texts come from a start, an end and a verdict, each a small event. */
enum { LARGEST_HEAD = 3 * EVENT_SMALL_LIMIT };

static bool prefix_field(const char *field, GError **error)
{
    g_prefix_error(error, "task.%s ", field);
    return false;
}

bool check_head(Pb__TaskHead *head, GError **error)
{
    Pb__Task *task = head->task;
    if (!task || !task->status || !task->created_at)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "a task must have its task_id, status and created_at");
    if (!event_check_id(task->task_id, error))
        return prefix_field("task_id", error);
    if (*task->host && !event_check_id(task->host, error))
        return prefix_field("host", error);
    if (!*task->project)
        task->project = DEFAULT_PROJECT;
    if (!event_check_id(task->project, error))
        return prefix_field("project", error);
    if (*task->submitted_by && !event_check_id(task->submitted_by, error))
        return prefix_field("submitted_by", error);
    if (!event_check_labels(task->labels, task->n_labels, error))
        return prefix_field("labels", error);
    task->options = event_options_or_null(task->options);
    if (!event_check_options(task->options, error))
        return false;
    if (protobuf_c_message_get_packed_size(&head->base) > LARGEST_HEAD)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "the task takes over %d bytes; shorten its longest text", LARGEST_HEAD);
    if (task->status == PB__TASK_STATUS__TASK_STATUS_QUEUED && (*task->host || !*task->goal))
        return FAULT(error, FAULT_INVALID_ARGUMENT, "a queued task must have a goal, and no host");

    if (!task->history)
        task->history = PB__HISTORY__HISTORY_AVAILABLE;
    if (task->status == PB__TASK_STATUS__TASK_STATUS_RUNNING && !head->heard_at)
        head->heard_at = task->created_at; /* or it could never be lost */
    return true;
}

static const char *describe_key(Arena *arena, const Event *event)
{
    const ProtobufCMessage *record = event_record(event);
    GString *key = g_string_append(
        arena_string(arena),
        protobuf_c_message_descriptor_get_field(event->base.descriptor, event->event_case)->name);
    for (const char *const *name = (const char *[]){"step_index", "attempt", NULL}; *name; name++) {
        const ProtobufCFieldDescriptor *field =
            protobuf_c_message_descriptor_get_field_by_name(record->descriptor, *name);
        if (field)
            g_string_append_printf(key, ", %s %d", *name,
                                   *(const int32_t *)message_member(record, field));
    }
    return key->str;
}

bool check_record(GHashTable *keys, Arena *arena, const Pb__Task *task, const Event *event,
                  GError **error)
{
    if (!event_record(event))
        return FAULT(error, FAULT_INVALID_ARGUMENT, "it holds no task and no record");
    if (!event_check(event, error))
        return false;
    if (!task || !g_str_equal(event_task_id(event), task->task_id))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "a record of task %s must follow that task's own line", event_task_id(event));
    if (task->status == PB__TASK_STATUS__TASK_STATUS_QUEUED)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "task %s is queued, so it can have no record",
                     task->task_id);
    if (event->event_case == PB__REPORT_REQUEST__EVENT_TASK_FINISHED &&
        event->task_finished->status != task->status)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "task_finished.status is not the status in the line of task %s",
                     task->task_id);
    const char *key = describe_key(arena, event);
    if (!g_hash_table_add(keys, (char *)key))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "task %s has this record twice (%s); remove one", task->task_id, key);
    return true;
}

bool check_count(const Pb__TaskHead *head, guint count, GError **error)
{
    if (head->record_count == 0 || head->record_count == count)
        return true;
    return FAULT(error, FAULT_INVALID_ARGUMENT,
                 "task %s has a record_count of %u, but %u records follow. Export it again or, if "
                 "the difference is meant, remove record_count",
                 head->task->task_id, head->record_count, count);
}
