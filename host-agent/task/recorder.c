#include "task/recorder.h"

#include "message/message.h"

/* What the cloud is to get for `event`; NULL for nothing. */
static const Event *report_for(const Recorder *recorder, Arena *arena, const Event *event)
{
    if (!recorder->uplink)
        return NULL;
    if (!recorder->withholds_decisions)
        return event;

    if (event->event_case == PB__REPORT_REQUEST__EVENT_TASK_STARTED) {
        Event *report = message_copy(arena, &event->base);
        report->task_started->allow = "";
        return report;
    }
    if (event->event_case == PB__REPORT_REQUEST__EVENT_TASK_FINISHED) {
        /* These are the model's words, and may quote the screen. */
        Event *report = message_copy(arena, &event->base);
        report->task_finished->summary = NULL;
        report->task_finished->answer = NULL;
        return report;
    }
    return NULL;
}

static JournalEntry make_entry(const Recorder *recorder, Arena *arena,
                               const ProtobufCMessage *record)
{
    /* Copying replaces invalid UTF-8, which can lengthen a text, so the copy is what is cut. */
    Event *event = event_new(arena, message_copy(arena, record));
    event_fit(arena, event);
    return (JournalEntry){.event = event, .report = report_for(recorder, arena, event)};
}

static bool write_entries(const Recorder *recorder, World *world, const JournalEntry *entries,
                          size_t count, GError **error)
{
    if (!journal_append(recorder->journal, entries, count, error))
        return false;
    if (recorder->uplink)
        uplink_wake(recorder->uplink);
    for (size_t i = 0; i < count; i++) {
        world_apply(world, entries[i].event);
        if (recorder->on_event)
            recorder->on_event(recorder->context, world, entries[i].event);
    }
    return true;
}

bool recorder_write(const Recorder *recorder, World *world, ProtobufCMessage *const *records,
                    size_t count, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    JournalEntry *entries = ARENA_NEW(arena, JournalEntry, count);
    size_t entry_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (records[i])
            entries[entry_count++] = make_entry(recorder, arena, records[i]);
    }
    return write_entries(recorder, world, entries, entry_count, error);
}

bool recorder_write_start(const Recorder *recorder, World *world, Pb__TaskStarted *start,
                          const Pb__TaskSpec *spec, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    JournalEntry entry = make_entry(recorder, arena, &start->base);
    entry.spec = spec;
    return write_entries(recorder, world, &entry, 1, error);
}

static void apply(const Event *event, const char *rejection G_GNUC_UNUSED, void *world)
{
    world_apply(world, event);
}

World *recorder_load_world(Arena *arena, Journal *journal, const char *task_id, GError **error)
{
    World *world = world_new(arena, task_id);
    return journal_replay(journal, task_id, apply, world, error) ? world : NULL;
}
