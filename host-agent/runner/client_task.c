#include "runner/client_task.h"

#include "task/task.h"

struct ClientTask {
    Arena *arena;
    TaskSpec spec;
    TaskResources resources;
    World *world;
    ClientCall next_call;
    TaskInProgress *running;
};

static void client_task_free(ClientTask *task)
{
    g_clear_pointer(&task->resources.lease, lease_stop);
    arena_free(task->arena);
}

ClientTask *client_task_start(const DeviceContext *context, const char *goal, GError **error)
{
    Arena *arena = arena_new();
    ClientTask *task = ARENA_NEW(arena, ClientTask, 1);
    *task = (ClientTask){
        .arena = arena,
        .spec = context->defaults,
        .resources = context->resources,
        .world = world_new(arena, event_new_task_id(arena)),
    };
    task->spec.goal = arena_strdup(arena, goal);
    task->spec.limits = (TaskLimits){0};
    if (!task_check(&task->spec, &task->resources.device_settings, error)) {
        client_task_free(task);
        return NULL;
    }

    if (context->cloud)
        task->resources.lease = lease_start(context->cloud, task->world->task_id, DEADLINE_NEVER);
    const Task parts = {&task->spec, &task->resources,
                        .decider = client_decider_new(arena, &task->next_call)};
    task->running = task_start(arena, &parts, task->world, error);
    if (!task->running) {
        client_task_free(task);
        return NULL;
    }
    return task;
}

const char *client_task_step(ClientTask *task, ClientCall call, GError **error)
{
    task->next_call = call;
    return task_advance(task->running, error) ? task_last_change(task->running) : NULL;
}

const World *client_task_world(const ClientTask *task)
{
    return task->world;
}

void client_task_close(ClientTask *task, const char *reason)
{
    g_autoptr(GError) error = NULL;
    if (!task_cancel(task->running, reason, &error))
        g_warning("cannot record the end of task %s: %s", task->world->task_id, error->message);
    client_task_free(task);
}
