#include "task/recorder.h"

#include "message/message.h"

static const Event *report_for(const Recorder *recorder, Arena *arena, const Event *event)
{
    if (!recorder->uplink)
        return NULL;
    bool is_start = event->event_case == PB__REPORT_REQUEST__EVENT_TASK_STARTED;
    if (!recorder->withholds_decisions)
        return event;
    if (!is_start && event->event_case != PB__REPORT_REQUEST__EVENT_TASK_FINISHED)
        return NULL;

    Event *bare = message_copy(arena, &event->base);
    if (is_start) {
        bare->task_started->allow = "";
    } else { /* these are the model's words, and may quote the screen */
        bare->task_finished->summary = NULL;
        bare->task_finished->answer = NULL;
    }
    return bare;
}

bool recorder_write(Recorder *recorder, ProtobufCMessage *const *records, size_t count,
                    GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    JournalEntry *entries = ARENA_NEW(arena, JournalEntry, count);
    size_t written = 0;
    for (size_t i = 0; i < count; i++) {
        if (!records[i])
            continue;
        /* A copy has its texts mended, which may lengthen them, and is ours to cut. */
        Event *event = event_new(arena, message_copy(arena, records[i]));
        event_fit(arena, event);
        entries[written++] = (JournalEntry){event, report_for(recorder, arena, event)};
    }
    if (!journal_append(recorder->journal, entries, written, error))
        return false;

    if (recorder->uplink)
        uplink_wake(recorder->uplink);
    for (size_t i = 0; i < written; i++) {
        world_apply(recorder->world, entries[i].event);
        if (recorder->observe)
            recorder->observe(recorder->observer, recorder->world, entries[i].event);
    }
    return true;
}

static void apply(const Event *event, const char *rejection G_GNUC_UNUSED, void *world)
{
    world_apply(world, event);
}

World *recorder_recall(Arena *arena, Journal *journal, const char *task_id, GError **error)
{
    World *world = world_new(arena, task_id);
    return journal_replay(journal, task_id, apply, world, error) ? world : NULL;
}
