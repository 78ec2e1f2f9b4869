#include "task_fixture.h"

#include "deciders/model_asker.h"
#include "flow/skill_file.h"
#include "message/message.h"

/* NOLINTBEGIN: the linker chooses the name. */
Pb__PlanResponse *__wrap_planner_ask(const Planner *, Arena *, const Pb__PlanRequest *, Deadline,
                                     GError **);
Pb__PlanResponse *__wrap_planner_ask(const Planner *planner, Arena *arena,
                                     const Pb__PlanRequest *request,
                                     Deadline deadline G_GNUC_UNUSED, GError **error)
/* NOLINTEND */
{
    TaskFixture *fixture = (TaskFixture *)planner;
    g_ptr_array_add(fixture->prompts, arena_strdup(fixture->arena, request->user_prompt));
    if (!fixture->replies || !*fixture->replies)
        return FAULT_NULL(error, FAULT_UNAVAILABLE, "the scripted model has no more replies");

    const char *reply = *fixture->replies++;
    const size_t name_length = strcspn(reply, " ");
    Pb__PlanResponse *plan = message_new(arena, &pb__plan_response__descriptor);
    plan->tool_name = arena_copy(arena, reply, name_length);
    plan->arguments_json = json_doc_dump(arena, check_json(arena, reply + name_length));
    plan->purpose = "Go on";
    plan->expected_outcome = "The next page shows";
    plan->usage = message_new(arena, &pb__usage__descriptor);
    plan->usage->input_tokens = 100;
    return plan;
}

static bool save_skill(void *context, const Skill *skill, GError **error G_GNUC_UNUSED)
{
    TaskFixture *fixture = context;
    g_ptr_array_add(fixture->saved_skills, message_copy(fixture->arena, &skill->base));
    return true;
}

TaskFixture *task_fixture_new(Arena *arena)
{
    TaskFixture *fixture = ARENA_NEW(arena, TaskFixture, 1);
    fixture->arena = arena;
    fixture->prompts = arena_list(arena);
    fixture->saved_skills = arena_list(arena);
    fixture->world = world_new(arena, "task");
    fixture->spec = (TaskSpec){.goal = "Send the order", .origin = TASK_ORIGIN(COMMAND)};
    fixture->phone = memory_driver_new(arena, memory_screen(arena, "Cart", "Next", NULL));
    memory_driver_then(fixture->phone, memory_screen(arena, "Review", "Send", NULL));
    memory_driver_then(fixture->phone, memory_screen(arena, "Order sent", NULL));

    Journal *journal = journal_open(check_folder(arena), NULL, NULL);
    assert_non_null(journal);
    fixture->context = (DeviceContext){
        .resources.device_settings = memory_driver_settings(fixture->phone),
        .resources.recorder.journal = arena_adopt(arena, journal, (GDestroyNotify)journal_close),
        .resources.stop = DEADLINE_NEVER,
        .model.planner = &fixture->planner,
        .skills.destination = {.save = save_skill, .context = fixture},
    };
    fixture->context.resources.asker = model_asker_new(arena, fixture->context.model);
    fixture->context.resources.device_settings.secrets = ARENA_NEW(arena, ScreenSecret, 1);
    return fixture;
}

bool task_fixture_run(TaskFixture *fixture, GError **error)
{
    return runner_run(&fixture->context, &fixture->spec, fixture->world, error);
}

const CheckList *task_fixture_checks(TaskFixture *fixture, const char *text)
{
    CheckList *checks = arena_list(fixture->arena);
    assert_true(check_list_parse(checks, fixture->arena, text, NULL));
    Check *check = checks->pdata[0];
    check->timeout_seconds = MAX(check->timeout_seconds, 0);
    return checks;
}

void task_fixture_replay(TaskFixture *fixture, const char *yaml)
{
    SkillSource *source = &fixture->context.skills.source;
    source->file = skill_file_parse(fixture->arena, yaml, NULL);
    assert_non_null(source->file);
    source->file_values = skill_examples(fixture->arena, source->file);
}

static const World *journalled_world(const TaskFixture *fixture)
{
    const World *world = recorder_load_world(
        fixture->arena, fixture->context.resources.recorder.journal, fixture->world->task_id, NULL);
    assert_non_null(world);
    return world;
}

const char *task_fixture_status(const TaskFixture *fixture)
{
    const Pb__TaskFinished *ending = journalled_world(fixture)->ending;
    return ending ? message_enum_name(fixture->arena, &pb__task_status__descriptor, ending->status)
                  : NULL;
}

const char *task_fixture_steps(const TaskFixture *fixture)
{
    const GPtrArray *events = journalled_world(fixture)->events;
    GString *steps = arena_string(fixture->arena);
    for (guint i = 0; i < events->len; i++) {
        const WorldEvent *event = events->pdata[i];
        g_string_append_printf(
            steps, "%s%s %s", i > 0 ? ", " : "",
            message_enum_name(fixture->arena, &pb__source__descriptor, event->source),
            event->action);
    }
    return steps->str;
}
