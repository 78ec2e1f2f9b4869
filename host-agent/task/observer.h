/* Follows a task, and cannot change or fail it. An implementation has this struct as its first
 * member. */
#pragma once

#include "task/step.h"

typedef struct TaskObserver TaskObserver;

struct TaskObserver {
    /* The first screen has been read. */
    void (*on_start)(TaskObserver *observer, const Run *run);

    /* A step has been performed and judged. The run's screen is the one after it. */
    void (*on_step)(TaskObserver *observer, const Run *run, const Step *step);

    /* The task's checks have been applied, and `ending` is about to be journalled. */
    void (*on_end)(TaskObserver *observer, const Run *run, const Pb__TaskFinished *ending);
};
