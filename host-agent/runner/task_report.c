#include "runner/task_report.h"

#include <string.h>

void task_report_keep_screen(TaskReport *report, const Run *run)
{
    if (!run_is_in_scope(run))
        return;
    g_autoptr(Arena) scratch = arena_new();
    const Screen *screen = run_screen(run);
    GString *text = g_string_append(arena_string(report->arena), screen_render(scratch, screen));
    for (int i = 0; screen->omitted_elements && i < screen->omitted; i++)
        g_string_append_printf(text, "%s\n",
                               screen_render_element(scratch, &screen->omitted_elements[i]));
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *element = &screen->elements[i];
        if (element->whole_label && g_strcmp0(element->whole_label, element->label) != 0)
            g_string_append_printf(text, "The whole label of %d: %s\n", element->id,
                                   screen_quote(scratch, element->whole_label));
    }
    report->screen = text->str;
}

void task_report_note_replay(TaskReport *report, const ReplayStatus *replay)
{
    const bool has_stopped = replay->failure || replay->missing_value || replay->starts_elsewhere ||
                             replay->needs_new_route;
    report->is_healed |= has_stopped && replay->may_repair && !replay->is_picked;
}

typedef struct {
    TaskObserver base;
    TaskReport *report;
    const ReplayStatus *replay;
    TaskObserver *inner;
} ReportObserver;

static void on_start(TaskObserver *observer, const Run *run)
{
    TaskObserver *inner = ((ReportObserver *)observer)->inner;
    inner->on_start(inner, run);
}

static void on_step(TaskObserver *observer, const Run *run, const Step *step)
{
    TaskObserver *inner = ((ReportObserver *)observer)->inner;
    inner->on_step(inner, run, step);
}

static void on_end(TaskObserver *observer, const Run *run, const Pb__TaskFinished *ending)
{
    const ReportObserver *self = (ReportObserver *)observer;
    if (ending->status == PB__TASK_STATUS__TASK_STATUS_SUCCEEDED)
        task_report_note_replay(self->report, self->replay);
    else
        task_report_keep_screen(self->report, run);
    self->inner->on_end(self->inner, run, ending);
}

TaskObserver *task_report_observer_new(Arena *arena, TaskReport *report, const ReplayStatus *replay,
                                       TaskObserver *inner)
{
    ReportObserver *self = ARENA_NEW(arena, ReportObserver, 1);
    *self = (ReportObserver){{on_start, on_step, on_end}, report, replay, inner};
    return &self->base;
}
