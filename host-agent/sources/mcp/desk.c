#include "mcp/desk.h"

#include "base/fault.h"
#include "flow/skill_file.h"
#include "flow/steps.h"
#include "message/message.h"
#include "skill/wording.h"
#include "skill_loader/skill_loader.h"
#include "task/snapshot.h"

enum { SKILL_CLIENT_MS = 10000 };

static const char superseded[] = "its client went on to another task";

static void say(DeskCall *call, const char *text)
{
    json_array_append_new(call->content, json_pack("{ss ss}", "type", "text", "text", text));
}

static void say_json(DeskCall *call, json_t *value)
{
    call->structured = value;
    say(call, json_doc_dump(call->arena, value));
}

static void end_task(Desk *desk, const char *reason)
{
    if (desk->manual)
        manual_close(g_steal_pointer(&desk->manual), reason);
}

void desk_forget_screen(Desk *desk)
{
    desk->has_shown_screen = false;
    desk->picture_width = 0;
}

void desk_clear(Desk *desk, const char *reason)
{
    end_task(desk, reason);
    g_clear_pointer(&desk->station.task.lent_device, device_close);
    desk_forget_screen(desk);
}

/* A device that has failed is opened afresh for the next call. */
static bool drop_device(Desk *desk, GError **error)
{
    desk_forget_screen(desk);
    if (fault_is(*error, FAULT_UNAVAILABLE))
        desk_clear(desk, (*error)->message);
    return false;
}

/* With the screen as it is now. A call that names an app gets a new session there. */
static bool ready_device(DeskCall *call, GError **error)
{
    Desk *desk = call->desk;
    Task task = desk->station.task;
    const char *app = json_doc_text(call->arguments, "app");
    desk_forget_screen(desk);
    if (task.lent_device && !app)
        return device_refresh(task.lent_device, call->arena, true, error) ||
               drop_device(desk, error);
    task.goal = "";
    task.app = app ? app : task.app;
    task.app_is_foreign = app != NULL;
    if (!task_check(&task, error))
        return false;
    desk_clear(desk, superseded);
    desk->station.task.lent_device = device_open(&task.device, task.app, desk->station.stop, error);
    return desk->station.task.lent_device != NULL;
}

/* False if the screen is one that the client may not see. */
static bool show_screen(DeskCall *call)
{
    const Task *task = &call->desk->station.task;
    const Screen *screen = device_screen(task->lent_device);
    bool is_allowed = scope_allows(task->scope, screen->place);
    say(call,
        is_allowed
            ? arena_printf(call->arena, "<screen>\n%s</screen>", screen_render(call->arena, screen))
            : arena_printf(
                  call->arena,
                  "The screen is not shown, because it is outside these apps and sites: %s",
                  task->scope));
    call->desk->has_shown_screen = true;
    call->desk->picture_width = 0;
    return is_allowed;
}

bool desk_read_screen(DeskCall *call, GError **error)
{
    if (!ready_device(call, error))
        return false;
    if (!show_screen(call) || !json_is_true(json_object_get(call->arguments, "screenshot")))
        return true;
    Snapshot *snapshot = snapshot_start(call->arena, call->desk->station.task.lent_device, true);
    snapshot_finish(snapshot);
    if (snapshot->fault)
        return fault_pass(error, &snapshot->fault);
    g_autofree char *data =
        g_base64_encode(snapshot->for_model->data.data, snapshot->for_model->data.len);
    json_array_append_new(call->content, json_pack("{ss ss ss}", "type", "image", "data", data,
                                                   "mimeType", snapshot->for_model->media_type));
    call->desk->picture_width = snapshot->width;
    return true;
}

static bool open_task(DeskCall *call, const char *goal, GError **error)
{
    Desk *desk = call->desk;
    if (!(desk->manual = manual_start(&desk->station, goal, error)))
        return false;
    say(call,
        arena_printf(call->arena, "Task %s has started.", manual_world(desk->manual)->task_id));
    return true;
}

bool desk_start_task(DeskCall *call, GError **error)
{
    const char *goal = event_check_goal(call->arena, json_doc_text(call->arguments, "goal"), error);
    if (!goal || !ready_device(call, error))
        return false;
    end_task(call->desk, superseded);
    if (!open_task(call, goal, error))
        return false;
    show_screen(call);
    return true;
}

bool desk_act(DeskCall *call, GError **error)
{
    Desk *desk = call->desk;
    if (tool_argument_of_type(call->name, call->arguments, PARAMETER_ELEMENT, 0) &&
        !desk->has_shown_screen)
        return FAULT(error, FAULT_FAILED_PRECONDITION,
                     "call read_screen first, for the elements' numbers");
    if (tool_has(call->name, TOOL_NEEDS_PICTURE) && desk->picture_width == 0)
        return FAULT(error, FAULT_FAILED_PRECONDITION,
                     "call read_screen with screenshot true first");
    DeskCall opening = {desk, call->arena, .arguments = NULL};
    if ((!desk->station.task.lent_device && !ready_device(&opening, error)) ||
        (!desk->manual &&
         !open_task(call, arena_printf(call->arena, "Steps by the MCP client %s", desk->client),
                    error)))
        return false;

    const char *change =
        manual_step(desk->manual, call->name, call->arguments, desk->picture_width, error);
    if (!change) {
        end_task(desk, (*error)->message);
        return drop_device(desk, error);
    }
    const World *world = manual_world(desk->manual);
    const Pb__StepResult *result = world_last_event(world)->result;
    bool is_done = !result->error || FAULT(error, FAULT_ABORTED, "%s", result->error);
    if (world->ending) {
        say_json(call, world_to_json(call->arena, world));
        end_task(desk, "");
    } else {
        say(call, result->incident ? arena_printf(call->arena, "%s. %s", result->incident, change)
                                   : change);
        show_screen(call);
    }
    return is_done;
}

static bool run_task(DeskCall *call, Task task, GError **error)
{
    Desk *desk = call->desk;
    if (!task_check(&task, error) || !ready_device(call, error))
        return false;
    end_task(desk, superseded);
    task.lent_device = desk->station.task.lent_device;
    task.app = json_doc_text(call->arguments, "app");
    Recorder recorder = desk->station.recorder;
    const World *world = recorder.world = world_new(call->arena, event_new_task_id(call->arena));
    bool has_run = station_run(&desk->station, &task, &recorder, error);
    if (fault_is(*error, FAULT_INVALID_ARGUMENT) && desk->no_model && !task.skills.file)
        g_prefix_error(error, "%s; ", desk->no_model);
    say_json(call, world_to_json(call->arena, world));
    if (!has_run)
        return drop_device(desk, error);
    show_screen(call);
    return world->ending->status == PB__TASK_STATUS__TASK_STATUS_SUCCEEDED ||
           FAULT(error, FAULT_ABORTED, "the goal was not reached");
}

bool desk_run_goal(DeskCall *call, GError **error)
{
    Task task = call->desk->station.task;
    task.goal = event_check_goal(call->arena, json_doc_text(call->arguments, "goal"), error);
    return task.goal && run_task(call, task, error);
}

static bool open_skill_client(SkillClientCall *skill_client, const DeskCall *call, GError **error)
{
    const Station *station = &call->desk->station;
    *skill_client = (SkillClientCall){station->task.skills.skill_client, call->arena,
                                      deadline_within(station->stop, SKILL_CLIENT_MS), false};
    return skill_client->skill_client ||
           FAULT(error, FAULT_FAILED_PRECONDITION, "this server uses no skills");
}

static Skill *find_skill(const DeskCall *call, const char *name, GError **error)
{
    if (g_str_has_suffix(name, ".yaml") || g_str_has_suffix(name, ".yml"))
        return skill_file_read(call->arena, name, error);
    SkillClientCall skill_client;
    Pb__GetSkillRequest *request = message_new(call->arena, &pb__get_skill_request__descriptor);
    request->skill_id = name;
    const Pb__GetSkillResponse *found = open_skill_client(&skill_client, call, error)
                                            ? skill_client_get(&skill_client, request, error)
                                            : NULL;
    if (found && !(found->skill && found->skill->record &&
                   found->skill->record->state == PB__SKILL_STATE__SKILL_STATE_ACTIVE))
        return FAULT_NULL(error, FAULT_FAILED_PRECONDITION, "that skill is disabled or set aside");
    return found && skill_complete(found->skill, call->arena, error) ? found->skill : NULL;
}

bool desk_run_skill(DeskCall *call, GError **error)
{
    Task task = call->desk->station.task;
    const Skill *skill = find_skill(call, json_doc_text(call->arguments, "skill"), error);
    task.planner = NULL;
    task.skills.file = skill;
    task.skills.values = skill ? flow_values(call->arena, skill,
                                             json_object_get(call->arguments, "parameters"), error)
                               : NULL;
    return task.skills.values &&
           (task.goal = event_check_goal(
                call->arena, wording_fill(call->arena, skill->wording, task.skills.values),
                error)) &&
           run_task(call, task, error);
}

bool desk_find_skills(DeskCall *call, GError **error)
{
    SkillClientCall skill_client;
    Pb__SearchSkillsRequest *request =
        message_new(call->arena, &pb__search_skills_request__descriptor);
    request->query = json_doc_text(call->arguments, "goal");
    const Pb__SearchSkillsResponse *found = open_skill_client(&skill_client, call, error)
                                                ? skill_client_search(&skill_client, request, error)
                                                : NULL;
    json_t *skills = json_doc_adopt(call->arena, json_array());
    for (size_t i = 0; found && i < found->n_matches; i++) {
        const Skill *skill = found->matches[i]->skill;
        if (skill)
            json_array_append_new(skills,
                                  json_pack("{ss ss sO ss}", "skill", skill->skill_id, "wording",
                                            skill->wording, "parameters",
                                            skill_examples(call->arena, skill), "app", skill->app));
    }
    if (found)
        say_json(call, json_doc_adopt(call->arena, json_pack("{sO}", "skills", skills)));
    return found != NULL;
}

bool desk_task_history(DeskCall *call, GError **error)
{
    const World *world = recorder_recall(call->arena, call->desk->station.recorder.journal,
                                         json_doc_text(call->arguments, "task_id"), error);
    if (world)
        say_json(call, world_to_json(call->arena, world));
    return world != NULL;
}
