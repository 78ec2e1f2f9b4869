#include "suite/junit.h"

#include "base/file.h"
#include "base/text.h"
#include "suite/failure.h"
#include "world/timeline.h"

#include <stdlib.h>
#include <string.h>

/* The XML of one case. */
typedef struct {
    Arena *arena;
    GString *xml;
    Journal *journal;
    const char *folder; /* for screenshots */
    GString *output;    /* for its system-out */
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

typedef struct {
    FILE *out;
    World *world;
    bool in_full;
} Timeline;

static void print_event(const Event *event, const char *rejection G_GNUC_UNUSED, void *context)
{
    const Timeline *timeline = context;
    world_apply(timeline->world, event);
    timeline_print(timeline->out, timeline->world, event, timeline->in_full);
}

static void print_failing_step(FILE *out, Arena *arena, const WorldEvent *step)
{
    fprintf(out, "\nAt step %d\n", step->step_index);
    if (step->flow)
        timeline_print_line(out, "flow",
                            arena_printf(arena, "%s, line %u", step->flow->file, step->flow->line));
    timeline_print_line(out, "page", step->page);
    timeline_print_line(out, "screen", step->scene_summary);
    timeline_print_line(out, "rationale", step->rationale);
    timeline_print_line(out, "action", world_describe_action(arena, step));
    timeline_print_line(out, "purpose", step->purpose);
    timeline_print_line(out, "expects", step->expected_outcome);
    timeline_print_line(out, "error", step->result ? step->result->error : NULL);
}

static void print_screen(FILE *out, Arena *arena, const char *screen)
{
    fputs("\nThe whole screen\n", out);
    g_auto(GStrv) lines = g_strsplit(screen, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (**line)
            fprintf(out, "  %s\n", text_printable(arena, *line));
    }
}

/* Its failure, if any, and its timeline. */
static const char *describe_attempt(const CaseReport *report, const CaseAttempt *attempt)
{
    Arena *arena = report->arena;
    const WorldEvent *failing = failure_find_step(attempt);
    g_autofree char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (case_attempt_verdict(attempt) != CASE_PASSED)
        fprintf(out, "%s\n", text_printable(arena, case_attempt_summary(attempt)));
    if (failing) {
        print_failing_step(out, arena, failing);
        if (attempt->report.screen)
            print_screen(out, arena, attempt->report.screen);
        fputs("\nThe whole task\n", out);
    }
    if (attempt->world) {
        Timeline timeline = {out, world_new(arena, attempt->world->task_id), failing != NULL};
        journal_replay(report->journal, attempt->world->task_id, print_event, &timeline, NULL);
        timeline_print_ending(out, attempt->world);
    }
    fclose(out);
    return arena_strdup(arena, text);
}

static void attach(const CaseReport *report, const World *world, int step)
{
    const char *path =
        arena_printf(report->arena, "%s/%s-step-%d.webp", report->folder, world->task_id, step);
    if (failure_write_screenshot(path, report->journal, world->task_id, step))
        g_string_append_printf(report->output, "[[ATTACHMENT|%s]]\n",
                               text_printable(report->arena, path));
}

/* The screenshots of the failing step and of the last. */
static void attach_screenshots(const CaseReport *report, const CaseAttempt *attempt)
{
    const WorldEvent *failing = failure_find_step(attempt);
    if (!failing)
        return;
    attach(report, attempt->world, failing->step_index);
    if (failing != world_last_event(attempt->world))
        attach(report, attempt->world, world_last_event(attempt->world)->step_index);
}

static void append_problem(const CaseReport *report, const CaseRun *run)
{
    const CaseAttempt *attempt = case_is_flaky(run) ? run->earlier->pdata[0] : &run->last;
    const char *tag = case_verdict(run) == CASE_FAILED ? "failure" : "error";
    g_string_append_printf(report->xml, "      <%s message=\"%s\">%s</%s>\n", tag,
                           escape(report->arena, case_summary(run)),
                           escape_lines(report->arena, describe_attempt(report, attempt)), tag);
    attach_screenshots(report, &run->last);
}

/* In the elements of Maven Surefire, which CI servers know. */
static void append_earlier(const CaseReport *report, const CaseRun *run, const CaseAttempt *attempt)
{
    Arena *arena = report->arena;
    const char *tag =
        arena_printf(arena, "%s%s", case_is_flaky(run) ? "flaky" : "rerun",
                     case_attempt_verdict(attempt) == CASE_FAILED ? "Failure" : "Error");
    g_string_append_printf(
        report->xml, "      <%s message=\"%s\" type=\"attempt\"><stackTrace>%s</stackTrace></%s>\n",
        tag, escape(arena, case_attempt_summary(attempt)),
        escape_lines(arena, describe_attempt(report, attempt)), tag);
    attach_screenshots(report, attempt);
}

static void append_property(const CaseReport *report, const char *name, const char *value)
{
    g_string_append_printf(report->xml, "        <property name=\"%s\" value=\"%s\"/>\n", name,
                           escape(report->arena, value));
}

static void append_properties(const CaseReport *report, const CaseRun *run)
{
    const World *world = run->last.world;
    g_string_append(report->xml, "      <properties>\n");
    append_property(report, "task_id", world->task_id);
    append_property(report, "device", run->slot->device->name);
    append_property(report, "model_calls", arena_printf(report->arena, "%u", world->model_calls));
    append_property(report, "verified", case_is_verified(run) ? "true" : "false");
    if (case_is_flaky(run))
        append_property(report, "flaky", "true");
    if (case_is_healed(run))
        append_property(report, "healed", "true");
    g_string_append(report->xml, "      </properties>\n");
}

static void append_outcome(const CaseReport *report, const CaseRun *run)
{
    if (run->last.world)
        append_properties(report, run);
    if (case_verdict(run) == CASE_PASSED)
        g_string_append(report->output, describe_attempt(report, &run->last));
    else
        append_problem(report, run);
    for (guint i = 0; i < run->earlier->len; i++)
        append_earlier(report, run, run->earlier->pdata[i]);
    g_string_append_printf(report->xml, "      <system-out>%s</system-out>\n",
                           escape_lines(report->arena, report->output->str));
}

static void append_case(GString *xml, const Suite *suite, const CaseRun *run, const char *folder,
                        Journal *journal)
{
    g_autoptr(Arena) arena = arena_new();
    const CaseReport report = {arena, xml, journal, folder, arena_string(arena)};
    g_string_append_printf(
        xml,
        "    <testcase classname=\"%s\" name=\"%s%s\" file=\"%s\" line=\"%d\" time=\"%u.%03u\">\n",
        escape(arena, suite->name), escape(arena, run->test->name),
        run->is_pinned ? arena_printf(arena, " [%s]", run->slot->device->name) : "",
        escape(arena, file_source_path(suite->files, arena, suite->file)), run->test->line,
        run->milliseconds / 1000, run->milliseconds % 1000);
    if (case_verdict(run) == CASE_SKIPPED)
        g_string_append_printf(xml, "      <skipped message=\"%s\"/>\n", case_summary(run));
    else
        append_outcome(&report, run);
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
