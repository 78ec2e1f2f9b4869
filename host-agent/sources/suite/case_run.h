/* One case of a suite, run on one device, with its retries. */
#pragma once

#include "runner/device_slot.h"
#include "suite/case_task.h"

typedef struct {
    bool heals;       /* the model may repair a skill */
    bool uses_skills; /* goals are learned and replayed */
    bool fails_flaky; /* a case that needed a retry has failed */
} CaseOptions;

typedef enum { CASE_PASSED, CASE_FAILED, CASE_ERROR, CASE_SKIPPED, CASE_VERDICTS } CaseVerdict;

/* One task for a case. */
typedef struct {
    const World *world; /* NULL if it was not run */
    const char *fault;  /* why it has no ending, or why it cannot be run */
    TaskReport report;
    const char *screenshot; /* the path of the picture of its failure, once that is written */
} CaseAttempt;

typedef struct {
    Arena *arena; /* its own, since it is filled on the device's thread */
    const SuiteCase *test;
    CaseOptions options;
    GPtrArray *slots; /* those that may take it */
    bool is_pinned;   /* it is one of several runs of the case, each for one slot */

    /* Set by case_run. */
    const DeviceSlot *slot; /* of a pinned run, also before */
    CaseAttempt last;
    GPtrArray *earlier; /* of CaseAttempt: those that did not pass, and were retried */
    guint32 milliseconds;
    Recordings recordings; /* its `unsaved` are what it has learned or repaired */

    GPtrArray *saved; /* of SavedRecording; set by case_save_recordings */
} CaseRun;

typedef struct {
    const char *path;
    GPtrArray *changes; /* as recordings_list_changes gives them */
} SavedRecording;

/* Lives as long as `arena`. Fails with INVALID_ARGUMENT if one of the case's recordings is bad. */
CaseRun *case_new(Arena *arena, const SuiteCase *test, CaseOptions options, GError **error);

/* Whether the device has the case's labels, and the platform of the skill file that it names. */
bool case_suits(const SuiteCase *test, const DeviceConfig *device);

/* Sets the INVALID_ARGUMENT for a case that no device suits, and returns false. */
bool case_refuse_devices(const SuiteCase *test, GError **error);

/* As case_task_check. */
bool case_check(CaseRun *run, const DeviceSlot *slot, GError **error);

/* False if the slot seems to be down: it could not be used for even one step. */
bool case_run(CaseRun *run, const DeviceSlot *slot);

/* If the case has a retry left and needs it, makes its last attempt an earlier one. */
bool case_begin_retry(CaseRun *run, Deadline stop);

/* Writes the unsaved recordings beside the suite. One that cannot be written is only a warning. */
void case_save_recordings(CaseRun *run);

CaseVerdict case_attempt_verdict(const CaseAttempt *attempt);
CaseVerdict case_verdict(const CaseRun *run);

/* "passed", "failed", "error" or "skipped". */
const char *case_verdict_name(CaseVerdict verdict);

/* How it ended, in words. */
const char *case_attempt_summary(const CaseAttempt *attempt);
const char *case_summary(const CaseRun *run);

/* Each is false unless its last attempt passed. */
bool case_is_flaky(const CaseRun *run);  /* it needed a retry */
bool case_is_healed(const CaseRun *run); /* the model took over from a recording */
bool case_is_verified(const CaseRun *run);

/* Counts `runs` by their verdict. */
void case_count(guint counts[CASE_VERDICTS], const GPtrArray *runs);
