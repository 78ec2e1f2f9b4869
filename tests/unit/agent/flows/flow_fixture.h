/* Reads a suite from a bundle, and runs its cases as task_fixture.h runs tasks. */
#pragma once

#include "../task/task_fixture.h"
#include "suite/bundle.h"
#include "suite/case_task.h"

typedef struct {
    Arena *arena;
    GPtrArray *files;
    json_t *overrides;
    const Suite *suite;

    TaskFixture *task; /* of the next run, and afterwards of that run */
    bool heals;
    Recordings recordings;
    TaskReport report;
} FlowFixture;

/* `text` is suite.yaml. */
FlowFixture *flow_fixture_new(Arena *arena, const char *text);

/* Adds a file, or replaces it. */
void flow_fixture_put(FlowFixture *fixture, const char *name, const char *text);

bool flow_fixture_read(FlowFixture *fixture, GError **error);

/* The phone shows these screens, one after each action. */
#define SCREENS(fixture, ...) flow_fixture_show(fixture, (const char *const[]){__VA_ARGS__, NULL})
void flow_fixture_show(FlowFixture *fixture, const char *const *screens);

/* As case_task_check, for the first case. */
bool flow_fixture_check(FlowFixture *fixture, GError **error);

/* Runs the first case, and returns its status as task_fixture_status does. */
const char *flow_fixture_run(FlowFixture *fixture);

/* Keeps what the last run has learned, and makes a new task with no model. */
void flow_fixture_start_again(FlowFixture *fixture);

const char *flow_fixture_summary(const FlowFixture *fixture);

/* The steps with their places, such as "tap suite.yaml:2, finish suite.yaml:1". */
const char *flow_fixture_places(const FlowFixture *fixture);
