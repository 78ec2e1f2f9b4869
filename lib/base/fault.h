/* The one error convention: return false or NULL, and set a GError whose code is a gRPC status.
 * Callers add context with g_prefix_error; only the top of a program or a call reports it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The values are gRPC's. */
typedef enum {
    FAULT_CANCELLED = 1,
    FAULT_UNKNOWN = 2,
    FAULT_INVALID_ARGUMENT = 3,
    FAULT_DEADLINE_EXCEEDED = 4,
    FAULT_NOT_FOUND = 5,
    FAULT_ALREADY_EXISTS = 6,
    FAULT_PERMISSION_DENIED = 7,
    FAULT_RESOURCE_EXHAUSTED = 8,
    FAULT_FAILED_PRECONDITION = 9,
    FAULT_ABORTED = 10,
    FAULT_UNIMPLEMENTED = 12,
    FAULT_INTERNAL = 13,
    FAULT_UNAVAILABLE = 14,
    FAULT_DATA_LOSS = 15,
    FAULT_UNAUTHENTICATED = 16,
} Fault;

GQuark fault_quark(void);

/* Sets `error`. As an expression it is 0, so `return FAULT(...)` gives false, and the compiler and
 * the analyzer can see that it does. */
#define FAULT(error, code, ...) (g_set_error(error, fault_quark(), code, __VA_ARGS__), false)

/* The same for a function that returns a pointer. */
#define FAULT_NULL(error, code, ...) (g_set_error(error, fault_quark(), code, __VA_ARGS__), NULL)

/* Whether `error` is set and has this code. */
bool fault_is(const GError *error, Fault code);

/* A reason code, such as "TASK_DELETED", tells apart errors that have the same status. Branch on
 * it, and never on a message. It survives g_prefix_error, fault_pass and a gRPC call. */
void fault_set_reason(GError **error, const char *reason);
const char *fault_reason(const GError *error); /* NULL if it has none */
bool fault_has_reason(const GError *error, const char *reason);

/* FAULT with a reason code. */
#define FAULT_BECAUSE(error, code, reason, ...) \
    (g_set_error(error, fault_quark(), code, __VA_ARGS__), fault_set_reason(error, reason), false)

/* Moves `*cause` into `error`, leaves NULL behind, and returns false. */
static inline bool fault_pass(GError **error, GError **cause)
{
    g_propagate_error(error, g_steal_pointer(cause));
    return false;
}
