/* Any text here may repeat what a screen said, so each gets a screen's quoting. */
#include "planner/compact_prompt.h"

#include "base/embedded.h"
#include "planner/compact_tools.h"

extern const EmbeddedFile planner_compact_system_prompt[];

enum { LONGEST_TEXT = 200 };

/* A step's element number is left out: it has no meaning on a later screen, and a small model would
 * copy it. */
static void append_step(GString *prompt, Arena *arena, const WorldEvent *event)
{
    g_string_append_printf(prompt, "- %s", event->action);
    const char *name;
    json_t *value;
    json_object_foreach((json_t *)event->arguments, name, value)
    {
        if (json_is_string(value))
            g_string_append_printf(
                prompt, " %s", screen_quote_short(arena, json_string_value(value), LONGEST_TEXT));
    }
    const Pb__StepResult *result = event->result;
    if (result && result->target_label)
        g_string_append_printf(prompt, " on %s", result->target_label);
    if (result && result->error)
        g_string_append_printf(prompt, " failed: %s",
                               screen_quote_short(arena, result->error, LONGEST_TEXT));
    g_string_append_c(prompt, '\n');
}

static void append_steps(GString *prompt, Arena *arena, const GPtrArray *events)
{
    if (events->len == 0) {
        g_string_append(prompt, "Steps so far: none.\n");
        return;
    }
    g_string_append(prompt, "Steps so far:\n");
    guint left_out = events->len - MIN(events->len, COMPACT_PROMPT_RECENT_STEPS);
    if (left_out > 0)
        g_string_append_printf(prompt, "- %u earlier\n", left_out);
    for (guint i = left_out; i < events->len; i++)
        append_step(prompt, arena, events->pdata[i]);
}

/* `3 button "Add"` becomes `button "Add" #3`. A small model names an element and then copies the
 * number that follows it, which in the usual list is that of the next element. */
static const char *render_screen(Arena *arena, const Screen *screen)
{
    g_autoptr(GRegex) line =
        g_regex_new("(*LF)^(\\d+) (.*)$", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    const char *list = screen_render(arena, screen);
    return arena_adopt(arena, g_regex_replace(line, list, -1, 0, "\\2 #\\1", 0, NULL), g_free);
}

/* In the form of the examples. The goal comes last, where a small model heeds it most. */
static const char *user_prompt(Arena *arena, const Situation *situation)
{
    g_autoptr(Arena) scratch = arena_new();
    GString *prompt = arena_string(arena);
    g_string_printf(prompt, "<screen>\n%s</screen>\n", render_screen(scratch, situation->screen));
    append_steps(prompt, scratch, situation->world->events);
    if (situation->briefing)
        g_string_append_printf(prompt, "%s\n", situation->briefing);
    if (situation->complaint)
        g_string_append_printf(prompt, "No progress: %s. Do something different.\n",
                               situation->complaint);
    g_string_append_printf(prompt, "Goal: %s", situation->world->goal);
    return prompt->str;
}

void compact_prompt_apply(Pb__PlanRequest *request, Arena *arena, const Situation *situation)
{
    if (situation->only_allow)
        return;
    request->system_prompt = planner_compact_system_prompt->data;
    request->user_prompt = user_prompt(arena, situation);
    compact_tools_narrow(request, arena, situation->screen, situation->confirms_irreversible);
}
