/* Any text here may repeat what a screen said, so each gets a screen's quoting. */
#include "planner/prompt.h"

#include "base/embedded.h"
#include "tools/schema.h"

extern const EmbeddedFile planner_system_prompt[];

enum { LONGEST_TEXT = 300, LONGEST_NOTE = 1000, FOLDED_PAGES = 12 };

const char *prompt_system(void)
{
    return planner_system_prompt->data;
}

static const WorldEvent *event_at(const World *world, guint index)
{
    return world->events->pdata[index];
}

static bool succeeded(const WorldEvent *event)
{
    return event->result && event->result->success;
}

static void append_folded(GString *prompt, Arena *arena, const World *world, guint count)
{
    GPtrArray *pages = arena_list(arena);
    guint failed = 0;
    for (guint i = count; i > 0; i--) {
        const WorldEvent *event = event_at(world, i - 1);
        failed += !succeeded(event);
        if (event->page && pages->len < FOLDED_PAGES &&
            !g_ptr_array_find_with_equal_func(pages, event->page, g_str_equal, NULL))
            g_ptr_array_insert(pages, 0, (char *)event->page);
    }
    g_string_append_printf(
        prompt, "Steps 1 to %u are left out (%u failed). Their last pages:", count, failed);
    for (guint i = 0; i < pages->len; i++)
        g_string_append_printf(prompt, " %s",
                               screen_quote_short(arena, pages->pdata[i], LONGEST_TEXT));
    g_string_append_c(prompt, '\n');
}

static void append_history(GString *prompt, Arena *arena, const World *world)
{
    guint count = world->events->len;
    guint folded = count > PROMPT_RECENT_STEPS ? count - PROMPT_RECENT_STEPS : 0;
    g_string_append(prompt, count > 0 ? "History:\n" : "History: none. This is the first step.\n");
    if (folded > 0)
        append_folded(prompt, arena, world, folded);
    for (guint i = folded; i < count; i++) {
        const WorldEvent *event = event_at(world, i);
        g_string_append_printf(
            prompt, "{\"page\":%s,\"rationale\":%s,\"action\":%s,\"success\":%s}\n",
            screen_quote_short(arena, event->page, LONGEST_TEXT),
            screen_quote_short(arena, event->rationale, LONGEST_TEXT),
            screen_quote_short(arena, world_describe_action(arena, event), LONGEST_TEXT),
            succeeded(event) ? "true" : "false");
    }
}

static void append_notes(GString *prompt, Arena *arena, const Situation *situation)
{
    GPtrArray *notes = arena_list(arena);
    for (guint i = 0; i < situation->world->events->len; i++) {
        const WorldEvent *event = event_at(situation->world, i);
        const char *note = json_doc_text(event->arguments, TOOL_NOTE);
        if (note && *note)
            g_ptr_array_add(notes, (char *)note);
    }
    if (notes->len == 0)
        return;
    guint dropped = notes->len > PROMPT_NOTES ? notes->len - PROMPT_NOTES : 0;
    g_string_append(prompt, "\nYour notes");
    if (dropped > 0)
        g_string_append_printf(prompt, " (the oldest %u are left out)", dropped);
    g_string_append(prompt, ":\n");
    for (guint i = dropped; i < notes->len; i++)
        g_string_append_printf(prompt, "- %s\n",
                               screen_quote_short(arena, notes->pdata[i], LONGEST_NOTE));
}

static void append_last_action(GString *prompt, Arena *arena, const Situation *situation)
{
    const WorldEvent *last = world_last_event(situation->world);
    if (!last)
        return;
    const Pb__StepResult *result = last->result;
    g_string_append_printf(prompt, "\nThe previous action expected: %s\n",
                           screen_quote_short(arena, last->expected_outcome, LONGEST_TEXT));
    if (result && result->error)
        g_string_append_printf(prompt, "It failed: %s\n",
                               screen_quote_short(arena, result->error, LONGEST_NOTE));
    if (result && result->incident)
        g_string_append_printf(prompt, "Afterwards: %s\n",
                               screen_quote_short(arena, result->incident, LONGEST_TEXT));
    if (situation->change)
        g_string_append_printf(prompt, "%s\n", situation->change);
    if (situation->complaint)
        g_string_append_printf(prompt,
                               "Warning, no progress: %s. Do something different or finish, or the "
                               "task will be stopped.\n",
                               situation->complaint);
}

static void append_date_and_steps_left(GString *prompt, const Situation *situation)
{
    /* In English whatever the locale, like the rest of the prompt. */
    static const char *const days[] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                       "Friday", "Saturday", "Sunday"};
    if (situation->now) {
        g_autofree char *date = g_date_time_format(situation->now, "%F");
        g_string_append_printf(prompt, "\nToday is %s, %s.\n",
                               days[g_date_time_get_day_of_week(situation->now) - 1], date);
    }
    if (situation->steps_left > 0)
        g_string_append_printf(prompt, "Steps left, this one included: %" G_GINT64_FORMAT ".\n",
                               situation->steps_left);
}

static void append_screen(GString *prompt, Arena *arena, const Situation *situation)
{
    if (situation->only_allow) {
        g_string_append_printf(
            prompt,
            "\nThe screen is not shown, because it is outside this task's apps and "
            "sites. Dismiss its dialog, go back, or open one of them: %s\n",
            situation->only_allow);
        return;
    }
    g_string_append_printf(prompt, "\n<screen>\n%s</screen>\n",
                           screen_render(arena, situation->screen));
    if (situation->picture_width > 0)
        g_string_append_printf(prompt,
                               "The picture of it is %d by %d pixels. Its purple tags are the "
                               "elements' numbers, and no part of the app.\n",
                               situation->picture_width, situation->picture_height);
}

const char *prompt_user(Arena *arena, const Situation *situation)
{
    g_autoptr(Arena) scratch = arena_new();
    GString *prompt = arena_string(arena);
    g_string_printf(prompt, "Goal: %s\n\n", situation->world->goal);
    append_history(prompt, scratch, situation->world);
    append_notes(prompt, scratch, situation);
    append_last_action(prompt, scratch, situation);
    if (situation->briefing)
        g_string_append_printf(prompt, "\n%s\n", situation->briefing);
    if (situation->offers)
        g_string_append_printf(prompt, "\n%s", situation->offers);
    append_date_and_steps_left(prompt, situation);
    append_screen(prompt, scratch, situation);
    return prompt->str;
}
