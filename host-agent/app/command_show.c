#include "app/commands.h"
#include "app/flag_values.h"
#include "app/wiring.h"
#include "world/timeline.h"

static void apply_and_print(const Event *event, const char *rejection, void *world)
{
    world_apply(world, event);
    timeline_print(stdout, world, event, true);
    timeline_print_line(stdout, "not stored", rejection);
}

ExitCode command_show(Arena *arena, const void *values, const char *task_id, GError **error)
{
    const AgentSettings *settings = values;
    Journal *journal =
        flag_check_task_id(task_id, error) ? wiring_journal(arena, settings, error) : NULL;
    if (!journal)
        return cli_exit_code(*error);
    World *world = settings->json ? recorder_load_world(arena, journal, task_id, error)
                                  : world_new(arena, task_id);
    if (world && settings->json)
        puts(json_doc_dump(arena, world_to_json(arena, world)));
    else if (world && journal_replay(journal, task_id, apply_and_print, world, error))
        timeline_print_ending(stdout, world);
    return *error ? cli_exit_code(*error) : EXIT_DONE;
}
