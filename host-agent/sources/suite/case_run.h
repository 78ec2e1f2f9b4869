/* One case of a suite, run on one device. */
#pragma once

#include "runner/device_slot.h"
#include "suite/suite_file.h"

typedef struct {
    bool heals;       /* the model may repair a skill */
    bool uses_skills; /* goals are learned and replayed */
} CaseOptions;

typedef struct {
    Arena *arena; /* its own, since it is filled on the device's thread */
    const SuiteCase *test;
    const GPtrArray *skills; /* those that the case has learned */
    GPtrArray *slots;        /* those that may take it */
    bool is_pinned;          /* it is one of several runs of the case, each for one slot */

    /* Set by case_run. */
    const DeviceSlot *slot; /* of a pinned run, also before */
    const World *world;     /* NULL if it was not run */
    guint32 milliseconds;
    const char *fault; /* why it has no ending */
    const char *saved; /* the path of the skill that it learned or repaired, or NULL */
} CaseRun;

/* Lives as long as `arena`. Reads the case's skills. */
CaseRun *case_new(Arena *arena, const SuiteCase *test, CaseOptions options, GError **error);

/* Whether the device has the case's labels, and the platform of the skill file that it names. */
bool case_suits(const SuiteCase *test, const DeviceSlot *slot);

/* Whether it could run on the slot at all: runner_check's errors, and FAILED_PRECONDITION for a
 * goal with no model and no skill for that platform. The message names its line. */
bool case_check(CaseRun *run, const DeviceSlot *slot, CaseOptions options, GError **error);

/* False if the slot seems to be down: it could not be used for even one step. */
bool case_run(CaseRun *run, const DeviceSlot *slot, CaseOptions options);

typedef enum { CASE_PASSED, CASE_FAILED, CASE_ERROR, CASE_SKIPPED, CASE_VERDICTS } CaseVerdict;

CaseVerdict case_verdict(const CaseRun *run);

/* "passed", "failed", "error" or "skipped". */
const char *case_verdict_name(CaseVerdict verdict);

/* How it ended, in words. */
const char *case_summary(const CaseRun *run);

/* Counts `runs` by their verdict. */
void case_count(guint counts[CASE_VERDICTS], const GPtrArray *runs);
