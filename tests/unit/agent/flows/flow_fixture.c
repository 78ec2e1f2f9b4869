#include "flow_fixture.h"

#include "secrets/secrets.h"

static void new_task(FlowFixture *fixture)
{
    fixture->task = task_fixture_new(fixture->arena);
    fixture->task->context.resources.device_settings.capabilities =
        check_json(fixture->arena, "{'platformName': 'Android'}");
    fixture->task->context.resources.device_settings.secrets =
        secrets_load(fixture->arena, (char *[]){NULL}, NULL);
    fixture->recordings.unsaved = arena_list(fixture->arena);
    fixture->report = (TaskReport){.arena = fixture->arena};
}

FlowFixture *flow_fixture_new(Arena *arena, const char *text)
{
    FlowFixture *fixture = ARENA_NEW(arena, FlowFixture, 1);
    fixture->arena = arena;
    fixture->files = arena_list(arena);
    fixture->overrides = check_json(arena, "{}");
    fixture->recordings.files = bundle_open(arena, fixture->files);
    flow_fixture_put(fixture, "suite.yaml", text);
    new_task(fixture);
    return fixture;
}

void flow_fixture_put(FlowFixture *fixture, const char *name, const char *text)
{
    BundleFile *file = ARENA_NEW(fixture->arena, BundleFile, 1);
    *file = (BundleFile){name, text, strlen(text)};
    g_ptr_array_insert(fixture->files, 0, file); /* which hides an older one */
}

bool flow_fixture_read(FlowFixture *fixture, GError **error)
{
    fixture->suite = suite_read(fixture->arena, fixture->recordings.files, "suite.yaml",
                                fixture->overrides, error);
    return fixture->suite != NULL;
}

void flow_fixture_show(FlowFixture *fixture, const char *const *screens)
{
    MemoryDriver *phone = fixture->task->phone;
    phone->source = screens[0];
    g_ptr_array_set_size(phone->next_sources, 0);
    for (const char *const *screen = screens + 1; *screen; screen++)
        memory_driver_then(phone, *screen);
}

static CaseTask first_case(FlowFixture *fixture)
{
    g_autoptr(GError) error = NULL;
    if (!flow_fixture_read(fixture, &error))
        fail_msg("%s", error->message);
    assert_non_null(fixture->suite);
    return (CaseTask){fixture->suite->cases->pdata[0], &fixture->recordings, fixture->heals,
                      &fixture->report};
}

bool flow_fixture_check(FlowFixture *fixture, GError **error)
{
    const CaseTask task = first_case(fixture);
    return case_task_check(&task, &fixture->task->context, &fixture->task->spec, error);
}

const char *flow_fixture_run(FlowFixture *fixture)
{
    const CaseTask task = first_case(fixture);
    case_task_run(&task, &fixture->task->context, &fixture->task->spec, fixture->task->world, NULL);
    return task_fixture_status(fixture->task);
}

void flow_fixture_start_again(FlowFixture *fixture)
{
    for (guint i = 0; i < fixture->recordings.unsaved->len; i++) {
        const NewRecording *recording = fixture->recordings.unsaved->pdata[i];
        flow_fixture_put(fixture, recording->name, recording->text);
    }
    new_task(fixture);
    fixture->task->context.model.planner = NULL;
}

const char *flow_fixture_summary(const FlowFixture *fixture)
{
    return fixture->task->world->ending->summary;
}

const char *flow_fixture_places(const FlowFixture *fixture)
{
    const GPtrArray *events = fixture->task->world->events;
    GString *places = arena_string(fixture->arena);
    for (guint i = 0; i < events->len; i++) {
        const WorldEvent *event = events->pdata[i];
        assert_non_null(event->flow);
        g_string_append_printf(places, "%s%s %s:%u", i > 0 ? ", " : "", event->action,
                               event->flow->file, event->flow->line);
    }
    return places->str;
}
