/* Events: what a host journals and the cloud stores. Both hold them to the same rules. */
#pragma once

#include "base/arena.h"
#include "whytap/v1/host_service.pb-c.h"

#include <stdbool.h>

enum {
    EVENT_LARGE_LIMIT = 3 << 20, /* bytes of a decision or a screenshot */
    EVENT_SMALL_LIMIT = 256 << 10,
    EVENT_LONGEST_GOAL = 16 << 10,
};

/* The end of a text that event_fit has shortened. */
#define EVENT_CUT_MARK "… [cut]"

/* Of a suite's or a case's name, in bytes, and of the cases in one PutSuiteRun. */
enum { EVENT_LONGEST_NAME = 512, EVENT_MOST_CASES = 500 };

#define RULING(name) PB__RULING__RULING_##name

typedef Pb__ReportRequest Event;

/* Wraps a record of any kind that ReportRequest has. */
Event *event_new(Arena *arena, ProtobufCMessage *record);

/* NULL if the event is empty, or of a kind that a newer version added. */
ProtobufCMessage *event_record(const Event *event);

/* For an event that has a record. */
const char *event_task_id(const Event *event);

/* Fails with INVALID_ARGUMENT, naming the field or the limit, if the event may not be stored. */
bool event_check(const Event *event, GError **error);

/* Shortens the record's longest texts until the event is within its limit. */
void event_fit(Arena *arena, Event *event);

/* Whether a task in this status is over. LOST is final, although a late finish replaces it. */
bool event_status_is_final(Pb__TaskStatus status);

/* The rule for the ids of tasks and the names of hosts. The message starts with "must be". */
bool event_check_id(const char *id, GError **error);

/* The same, with a message that starts with the name of `field`. */
bool event_check_id_field(const char *field, const char *id, GError **error);

/* A new task id. It sorts by time, and is short enough to type. */
const char *event_new_task_id(Arena *arena);

/* The goal without the white space at its ends. Fails with INVALID_ARGUMENT if it is empty or over
 * EVENT_LONGEST_GOAL bytes. */
const char *event_check_goal(Arena *arena, const char *goal, GError **error);

/* The rule for the labels of devices and tasks. The message starts with "must be". */
bool event_check_labels(const char *const *labels, size_t count, GError **error);

/* Fails with INVALID_ARGUMENT unless it has data, of a type that models and browsers take. */
bool event_check_image(const Pb__Image *image, GError **error);

/* NULL if `options` is, or asks for nothing. */
Pb__TaskOptions *event_options_or_null(Pb__TaskOptions *options);

/* Fails with INVALID_ARGUMENT if there are too many checks, or too long ones. They may be NULL. */
bool event_check_options(const Pb__TaskOptions *options, GError **error);

/* Fails with INVALID_ARGUMENT if it has no file, or is too large. */
bool event_check_flow(const Pb__TaskFlow *flow, GError **error);
