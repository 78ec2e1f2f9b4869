#include "suite/junit.h"

#include "base/file.h"
#include "base/text.h"
#include "world/timeline.h"

#include <stdlib.h>
#include <string.h>

/* What the journal has to tell of one case. */
typedef struct {
    Arena *arena;
    World *world;
    FILE *timeline;
    int failing_step; /* 0 if it passed */
    int last_step;
    const char *folder; /* for screenshots */
    GString *attachments;
} CaseReport;

/* Of a text that is printable already, apart from its line breaks. XML has no way to write U+FFFE
 * and U+FFFF. */
static const char *escape_lines(Arena *arena, const char *text)
{
    g_autofree char *escaped = g_markup_escape_text(text, -1);
    GString *xml = g_string_append(arena_string(arena), escaped);
    g_string_replace(xml, "\xef\xbf\xbe", "\\ufffe", 0);
    g_string_replace(xml, "\xef\xbf\xbf", "\\uffff", 0);
    return xml->str;
}

static const char *escape(Arena *arena, const char *text)
{
    return escape_lines(arena, text_printable(arena, text));
}

static bool went_wrong(const WorldEvent *step)
{
    return (step->result && !step->result->success) ||
           (step->verdict && step->verdict->outcome == PB__OUTCOME__OUTCOME_NOT_MET);
}

/* The first of the steps that went wrong at the end, or else the last. */
static const WorldEvent *find_failing_step(const World *world)
{
    guint index = world->events->len;
    while (index > 1 && went_wrong(world->events->pdata[index - 2]))
        index--;
    return index > 0 ? world->events->pdata[index - 1] : NULL;
}

static void attach(CaseReport *report, const Pb__StepScreenshot *screenshot)
{
    g_autoptr(GError) fault = NULL;
    const char *path = arena_printf(report->arena, "%s/%s-step-%d.webp", report->folder,
                                    screenshot->task_id, screenshot->step_index);
    if (file_write(path, (const char *)screenshot->image->data.data,
                   (gssize)screenshot->image->data.len, &fault))
        g_string_append_printf(report->attachments, "[[ATTACHMENT|%s]]\n",
                               text_printable(report->arena, path));
    else
        g_warning("the report lacks a screenshot: %s", fault->message);
}

static void visit(const Event *event, const char *rejection G_GNUC_UNUSED, void *context)
{
    CaseReport *report = context;
    world_apply(report->world, event);
    timeline_print(report->timeline, report->world, event, report->failing_step > 0);
    int step = event->event_case == PB__REPORT_REQUEST__EVENT_STEP_SCREENSHOT
                   ? event->step_screenshot->step_index
                   : 0;
    if (report->failing_step > 0 && step > 0 &&
        (step == report->failing_step || step == report->last_step))
        attach(report, event->step_screenshot);
}

static void print_failure(FILE *out, Arena *arena, const CaseRun *run, const WorldEvent *step)
{
    fprintf(out, "%s\n", text_printable(arena, case_summary(run)));
    if (!step)
        return;
    fprintf(out, "\nAt step %d\n", step->step_index);
    timeline_print_line(out, "page", step->page);
    timeline_print_line(out, "screen", step->scene_summary);
    timeline_print_line(out, "rationale", step->rationale);
    timeline_print_line(out, "action", world_describe_action(arena, step));
    timeline_print_line(out, "purpose", step->purpose);
    timeline_print_line(out, "expects", step->expected_outcome);
    timeline_print_line(out, "error", step->result ? step->result->error : NULL);
    fputs("\nThe whole task\n", out);
}

static void append_report(GString *xml, Arena *arena, const CaseRun *run, const char *folder,
                          Journal *journal)
{
    const CaseVerdict verdict = case_verdict(run);
    const WorldEvent *failing = verdict == CASE_PASSED ? NULL : find_failing_step(run->world);
    g_autofree char *text = NULL;
    size_t size = 0;
    CaseReport report = {arena,
                         world_new(arena, run->world->task_id),
                         open_memstream(&text, &size),
                         failing ? failing->step_index : 0,
                         (int)run->world->events->len,
                         folder,
                         arena_string(arena)};
    if (verdict != CASE_PASSED)
        print_failure(report.timeline, arena, run, failing);
    journal_replay(journal, run->world->task_id, visit, &report, NULL);
    timeline_print_ending(report.timeline, run->world);
    fclose(report.timeline);

    const char *tag = verdict == CASE_FAILED ? "failure" : "error";
    if (verdict != CASE_PASSED)
        g_string_append_printf(xml, "      <%s message=\"%s\">%s</%s>\n", tag,
                               escape(arena, case_summary(run)), escape_lines(arena, text), tag);
    g_string_append_printf(
        xml, "      <system-out>%s</system-out>\n",
        escape_lines(arena, verdict == CASE_PASSED ? text : report.attachments->str));
}

static void append_case(GString *xml, const Suite *suite, const CaseRun *run, const char *folder,
                        Journal *journal)
{
    g_autoptr(Arena) arena = arena_new();
    const char *device = run->slot ? run->slot->device->name : NULL;
    g_string_append_printf(xml, "    <testcase classname=\"%s\" name=\"%s%s\" time=\"%u.%03u\">\n",
                           escape(arena, suite->name), escape(arena, run->test->name),
                           run->is_pinned ? arena_printf(arena, " [%s]", device) : "",
                           run->milliseconds / 1000, run->milliseconds % 1000);
    if (run->world) {
        g_string_append_printf(xml,
                               "      <properties>\n"
                               "        <property name=\"task_id\" value=\"%s\"/>\n"
                               "        <property name=\"device\" value=\"%s\"/>\n"
                               "        <property name=\"model_calls\" value=\"%u\"/>\n"
                               "      </properties>\n",
                               run->world->task_id, device, run->world->model_calls);
        append_report(xml, arena, run, folder, journal);
    } else {
        g_string_append_printf(xml, "      <skipped message=\"%s\"/>\n", case_summary(run));
    }
    g_string_append(xml, "    </testcase>\n");
}

bool junit_write(const char *path, const Suite *suite, const GPtrArray *runs, Journal *journal,
                 GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    int stem = (int)strlen(path) - (g_str_has_suffix(path, ".xml") ? (int)strlen(".xml") : 0);
    const char *folder = arena_printf(arena, "%.*s-screenshots", stem, path);
    guint counts[CASE_VERDICTS], milliseconds = 0;
    case_count(counts, runs);
    GString *cases = arena_string(arena);
    for (guint i = 0; i < runs->len; i++) {
        const CaseRun *run = runs->pdata[i];
        append_case(cases, suite, run, folder, journal);
        milliseconds += run->milliseconds;
    }
    const char *totals = arena_printf(
        arena, "name=\"%s\" tests=\"%u\" failures=\"%u\" errors=\"%u\" time=\"%u.%03u\"",
        escape(arena, suite->name), runs->len, counts[CASE_FAILED], counts[CASE_ERROR],
        milliseconds / 1000, milliseconds % 1000);
    const char *xml =
        arena_printf(arena,
                     "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n"
                     "  <testsuite %s skipped=\"%u\">\n%s  </testsuite>\n</testsuites>\n",
                     totals, totals, counts[CASE_SKIPPED], cases->str);
    return file_write(path, xml, -1, error);
}
