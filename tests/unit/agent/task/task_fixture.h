/* Runs tasks with the real loop, deciders and journal, on the in-memory driver and with a scripted
 * model in place of planner_ask. */
#pragma once

#include "check/check.h"
#include "fakes/memory_driver.h"
#include "runner/runner.h"

#define TAP(element) "tap {'element': " #element "}"
#define FINISH "finish {'success': true, 'summary': 'Done'}"

typedef struct {
    Planner planner; /* first, so that the scripted model can find its fixture */
    Arena *arena;
    MemoryDriver *phone;
    DeviceContext context;
    TaskSpec spec;
    World *world;

    const char *const *replies; /* a tool and its arguments each, with ' for " */
    GPtrArray *prompts;         /* those that the model was sent */
    GPtrArray *saved_skills;
} TaskFixture;

/* A task with the goal "Send the order". The phone shows "Cart" with the button "Next" (element 2),
 * then "Review" with the button "Send" (element 2), and then "Order sent". */
TaskFixture *task_fixture_new(Arena *arena);

/* The model gives these replies, and then fails with UNAVAILABLE. */
#define SCRIPT(fixture, ...) ((fixture)->replies = (const char *const[]){__VA_ARGS__, NULL})

bool task_fixture_run(TaskFixture *fixture, GError **error);

/* A list of one check, as a flag gives it. Its timeout is 0 unless it names one. */
const CheckList *task_fixture_checks(TaskFixture *fixture, const char *text);

/* Makes the task replay this skill file. */
void task_fixture_replay(TaskFixture *fixture, const char *yaml);

/* "succeeded", "failed" and so on, as the journal has it; NULL if the task has no end. */
const char *task_fixture_status(const TaskFixture *fixture);

/* The steps in the journal, such as "skill tap, model finish". */
const char *task_fixture_steps(const TaskFixture *fixture);
