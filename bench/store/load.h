/* The loads of bench/store.js. Each prints its times in seconds, one on a line. Any fault ends the
 * program, since a time with a fault in it is worth nothing. */
#pragma once

#include "event/event.h"

enum {
    LOAD_TASK_STEPS = 50,
    LOAD_PAUSE_US = 5000, /* before each lone commit, so that it finds nothing else in progress */
};

typedef Pb__PlannerDecisionRecord Decision;

typedef struct {
    const char *database;
    const char *address;
    const GPtrArray *corpus; /* of Decision: whole tasks, which are used round and round */
    const char *name;        /* starts the ids of its tasks and hosts */
    int count;               /* of decisions, or of reads */
    int width;               /* connections that write, or tasks among which to read */
} Load;

_Noreturn void load_fail(const char *problem);

static inline void load_require(bool is_well, const char *problem)
{
    if (!is_well)
        load_fail(problem);
}

/* The file is encoded events of decisions, each after its size in four bytes, big-endian. */
const GPtrArray *load_read_corpus(Arena *arena, const char *path);

const char *load_task_id(Arena *arena, const Load *load, int task);

/* The decision with this number, counting through the load's tasks in order. */
Decision *load_decision(Arena *arena, const Load *load, int number);

/* Prints the time since `start`, a value of g_get_monotonic_time. */
void load_print_time(gint64 start);

/* One of `width` threads. It takes every task whose number leaves `index` over. */
typedef struct {
    const Load *load;
    int index;
    pthread_barrier_t *gate;
} Lane;

/* Runs the lanes, and times them from the moment when all have called load_await_start. */
void load_run_lanes(const Load *load, GThreadFunc run);
void load_await_start(const Lane *lane);

/* With libpq alone. */
void bare_ingest(const Load *load);
void bare_lone(const Load *load);
void bare_history(const Load *load);

/* Through the service. */
void client_ingest(const Load *load);
void client_lone(const Load *load);
void client_history(const Load *load);
void client_idle_hosts(const Load *load);
void client_busy_hosts(const Load *load);
