#include "suite/failure.h"

#include "base/file.h"

static bool went_wrong(const WorldEvent *step)
{
    return (step->result && !step->result->success) ||
           (step->verdict && step->verdict->outcome == PB__OUTCOME__OUTCOME_NOT_MET);
}

/* A flow knows it. Otherwise it is the first of the steps that went wrong at the end, or the last.
 */
const WorldEvent *failure_find_step(const CaseAttempt *attempt)
{
    if (!attempt->world || case_attempt_verdict(attempt) == CASE_PASSED)
        return NULL;
    const GPtrArray *steps = attempt->world->events;
    const int known = attempt->report.failed_step;
    if (known > 0 && (guint)known <= steps->len)
        return steps->pdata[known - 1];
    guint index = steps->len;
    while (index > 1 && went_wrong(steps->pdata[index - 2]))
        index--;
    return index > 0 ? steps->pdata[index - 1] : NULL;
}

typedef struct {
    const char *path;
    int step;
    bool is_written;
} ScreenshotCopy;

static void copy_screenshot(const Event *event, const char *rejection G_GNUC_UNUSED, void *context)
{
    ScreenshotCopy *copy = context;
    if (event->event_case != PB__REPORT_REQUEST__EVENT_STEP_SCREENSHOT ||
        event->step_screenshot->step_index != copy->step)
        return;
    g_autoptr(GError) error = NULL;
    const ProtobufCBinaryData *image = &event->step_screenshot->image->data;
    copy->is_written =
        file_write(copy->path, (const char *)image->data, (gssize)image->len, &error);
    if (!copy->is_written)
        g_warning("the report lacks a screenshot: %s", error->message);
}

bool failure_write_screenshot(const char *path, Journal *journal, const char *task_id, int step)
{
    ScreenshotCopy copy = {path, step, false};
    journal_replay(journal, task_id, copy_screenshot, &copy, NULL);
    return copy.is_written;
}

void failure_write_screenshots(const char *folder, Journal *journal, const GPtrArray *runs)
{
    for (guint i = 0; i < runs->len; i++) {
        CaseRun *run = runs->pdata[i];
        const WorldEvent *step = failure_find_step(&run->last);
        if (!step)
            continue;
        g_autofree char *name = g_path_get_basename(run->test->stem);
        const char *path = arena_printf(run->arena, "%s/%s/%s.%s.webp", folder,
                                        recordings_slug(run->arena, run->test->suite->name), name,
                                        recordings_slug(run->arena, run->slot->device->name));
        if (failure_write_screenshot(path, journal, run->last.world->task_id, step->step_index))
            run->last.screenshot = path;
    }
}
