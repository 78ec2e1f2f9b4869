/* What a suite tells of a task, and the journal does not keep. */
#pragma once

#include "deciders/replay_status.h"
#include "task/observer.h"

typedef struct {
    Arena *arena;     /* holds its texts */
    int failed_step;  /* the index of the step at which a flow first failed, or 0 */
    const char *file; /* where that step was written; NULL for none */
    int line;
    const char *screen; /* all of the screen on which the task failed, in lines; may be NULL */
    bool is_healed;     /* the model took over from a recording that no longer worked */
} TaskReport;

/* Keeps the run's screen, unless it is out of scope. */
void task_report_keep_screen(TaskReport *report, const Run *run);

/* Takes the status of a replay that has succeeded. */
void task_report_note_replay(TaskReport *report, const ReplayStatus *replay);

/* An observer that passes everything on to `inner`, and fills in the report of a task that has one
 * goal. Lives as long as `arena`. */
TaskObserver *task_report_observer_new(Arena *arena, TaskReport *report, const ReplayStatus *replay,
                                       TaskObserver *inner);
