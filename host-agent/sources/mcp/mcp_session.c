#include "mcp/mcp_session.h"

#include "base/fault.h"
#include "flow/steps.h"
#include "message/message.h"
#include "skill/wording.h"
#include "skill_loader/skill_loader.h"
#include "task/screenshot.h"
#include "tools/catalog.h"

enum { SKILL_CLIENT_MS = 10000 };

static const char superseded[] = "its client went on to another task";

static void add_text(McpCall *call, const char *text)
{
    json_array_append_new(call->content, json_pack("{ss ss}", "type", "text", "text", text));
}

static void add_json(McpCall *call, json_t *value)
{
    call->structured = value;
    add_text(call, json_doc_dump(call->arena, value));
}

static void end_task(McpSession *session, const char *reason)
{
    if (session->task)
        client_task_close(g_steal_pointer(&session->task), reason);
}

void mcp_session_forget_screen(McpSession *session)
{
    session->has_shown_screen = false;
    session->picture_width = 0;
}

void mcp_session_clear(McpSession *session, const char *reason)
{
    end_task(session, reason);
    g_clear_pointer(&session->context.resources.open_device, device_close);
    mcp_session_forget_screen(session);
}

/* A device that has failed is opened afresh for the next call. */
static bool drop_device(McpSession *session, GError **error)
{
    mcp_session_forget_screen(session);
    if (fault_is(*error, FAULT_UNAVAILABLE))
        mcp_session_clear(session, (*error)->message);
    return false;
}

/* Opens the device, or reads its screen again. A call that names an app gets a new session there.
 */
static bool prepare_device(McpSession *session, Arena *arena, const char *app, GError **error)
{
    TaskResources *resources = &session->context.resources;
    mcp_session_forget_screen(session);
    if (resources->open_device && !app) {
        if (!device_refresh(resources->open_device, arena, true, error))
            return drop_device(session, error);
        return true;
    }

    TaskSpec spec = session->context.defaults;
    spec.goal = "";
    spec.app = app ? app : spec.app;
    spec.app_is_untrusted = app != NULL;
    if (!runner_check(&session->context, &spec, error))
        return false;
    mcp_session_clear(session, superseded);
    resources->open_device =
        device_open(&resources->device_settings, spec.app, resources->stop, error);
    return resources->open_device != NULL;
}

static const char *app_argument(const McpCall *call)
{
    return json_doc_text(call->arguments, "app");
}

/* False if the screen is one that the client may not see. */
static bool show_screen(McpCall *call)
{
    const DeviceContext *context = &call->session->context;
    const Scope scope = context->defaults.scope;
    const Screen *screen = device_screen(context->resources.open_device);
    const bool is_allowed = scope_allows(scope, screen->place);
    if (is_allowed)
        add_text(call, arena_printf(call->arena, "<screen>\n%s</screen>",
                                    screen_render(call->arena, screen)));
    else
        add_text(
            call,
            arena_printf(call->arena,
                         "The screen is not shown, because it is outside these apps and sites: %s",
                         scope));
    call->session->has_shown_screen = true;
    call->session->picture_width = 0;
    return is_allowed;
}

bool mcp_handle_read_screen(McpCall *call, GError **error)
{
    if (!prepare_device(call->session, call->arena, app_argument(call), error))
        return false;
    if (!show_screen(call) || !json_is_true(json_object_get(call->arguments, "screenshot")))
        return true;
    Screenshot *screenshot =
        screenshot_start(call->arena, call->session->context.resources.open_device, true);
    screenshot_finish(screenshot);
    if (screenshot->error)
        return fault_pass(error, &screenshot->error);
    g_autofree char *data =
        g_base64_encode(screenshot->for_model->data.data, screenshot->for_model->data.len);
    json_array_append_new(call->content, json_pack("{ss ss ss}", "type", "image", "data", data,
                                                   "mimeType", screenshot->for_model->media_type));
    call->session->picture_width = screenshot->width;
    return true;
}

static bool open_task(McpCall *call, const char *goal, GError **error)
{
    McpSession *session = call->session;
    if (!(session->task = client_task_start(&session->context, goal, error)))
        return false;
    add_text(call, arena_printf(call->arena, "Task %s has started.",
                                client_task_world(session->task)->task_id));
    return true;
}

bool mcp_handle_start_task(McpCall *call, GError **error)
{
    const char *goal = event_check_goal(call->arena, json_doc_text(call->arguments, "goal"), error);
    if (!goal || !prepare_device(call->session, call->arena, app_argument(call), error))
        return false;
    end_task(call->session, superseded);
    if (!open_task(call, goal, error))
        return false;
    show_screen(call);
    return true;
}

bool mcp_handle_act(McpCall *call, GError **error)
{
    McpSession *session = call->session;
    if (tool_argument_of_type(call->name, call->arguments, PARAMETER_ELEMENT, 0) &&
        !session->has_shown_screen)
        return FAULT(error, FAULT_FAILED_PRECONDITION,
                     "call read_screen first, for the elements' numbers");
    if (tool_has(call->name, TOOL_NEEDS_PICTURE) && session->picture_width == 0)
        return FAULT(error, FAULT_FAILED_PRECONDITION,
                     "call read_screen with screenshot true first");
    if (!session->context.resources.open_device &&
        !prepare_device(session, call->arena, NULL, error))
        return false;
    const char *goal = arena_printf(call->arena, "Steps by the MCP client %s", session->client);
    if (!session->task && !open_task(call, goal, error))
        return false;

    const ClientCall step = {call->name, call->arguments, session->picture_width};
    const char *change = client_task_step(session->task, step, error);
    if (!change) {
        end_task(session, (*error)->message);
        return drop_device(session, error);
    }
    const World *world = client_task_world(session->task);
    const Pb__StepResult *result = world_last_event(world)->result;
    bool is_done = !result->error || FAULT(error, FAULT_ABORTED, "%s", result->error);
    if (world->ending) {
        add_json(call, world_to_json(call->arena, world));
        end_task(session, "");
    } else {
        add_text(call, result->incident
                           ? arena_printf(call->arena, "%s. %s", result->incident, change)
                           : change);
        show_screen(call);
    }
    return is_done;
}

/* `context` is the session's, with the model and the skills that this task may use. */
static bool run_task(McpCall *call, DeviceContext context, const char *goal, GError **error)
{
    McpSession *session = call->session;
    TaskSpec spec = context.defaults;
    spec.goal = event_check_goal(call->arena, goal, error);
    if (!spec.goal || !runner_check(&context, &spec, error))
        return false;
    if (!prepare_device(session, call->arena, app_argument(call), error))
        return false;
    end_task(session, superseded);
    context.resources.open_device = session->context.resources.open_device;
    spec.app = app_argument(call);

    World *world = world_new(call->arena, event_new_task_id(call->arena));
    const bool has_run = runner_run(&context, &spec, world, error);
    if (fault_is(*error, FAULT_INVALID_ARGUMENT) && session->no_model &&
        !context.skills.source.file)
        g_prefix_error(error, "%s; ", session->no_model);
    add_json(call, world_to_json(call->arena, world));
    if (!has_run)
        return drop_device(session, error);
    show_screen(call);
    if (world->ending->status != PB__TASK_STATUS__TASK_STATUS_SUCCEEDED)
        return FAULT(error, FAULT_ABORTED, "the goal was not reached");
    return true;
}

bool mcp_handle_run_goal(McpCall *call, GError **error)
{
    return run_task(call, call->session->context, json_doc_text(call->arguments, "goal"), error);
}

static bool open_skill_client(SkillClientCall *client_call, const McpCall *call, GError **error)
{
    const DeviceContext *context = &call->session->context;
    if (!context->skills.source.client)
        return FAULT(error, FAULT_FAILED_PRECONDITION, "this server uses no skills");
    *client_call =
        (SkillClientCall){context->skills.source.client, call->arena,
                          deadline_within(context->resources.stop, SKILL_CLIENT_MS), false};
    return true;
}

static Skill *find_skill(const McpCall *call, const char *name, GError **error)
{
    if (g_str_has_suffix(name, ".yaml") || g_str_has_suffix(name, ".yml"))
        return skill_file_read(call->arena, name, error);
    SkillClientCall client_call;
    if (!open_skill_client(&client_call, call, error))
        return NULL;
    Pb__GetSkillRequest *request = message_new(call->arena, &pb__get_skill_request__descriptor);
    request->skill_id = name;
    const Pb__GetSkillResponse *found = skill_client_get(&client_call, request, error);
    if (!found)
        return NULL;
    Skill *skill = found->skill;
    if (!skill || !skill->record || skill->record->state != PB__SKILL_STATE__SKILL_STATE_ACTIVE)
        return FAULT_NULL(error, FAULT_FAILED_PRECONDITION, "that skill is disabled or set aside");
    return skill_complete(skill, call->arena, error) ? skill : NULL;
}

bool mcp_handle_run_skill(McpCall *call, GError **error)
{
    const Skill *skill = find_skill(call, json_doc_text(call->arguments, "skill"), error);
    if (!skill)
        return false;
    const json_t *values =
        flow_values(call->arena, skill, json_object_get(call->arguments, "parameters"), error);
    if (!values)
        return false;
    DeviceContext context = call->session->context;
    context.model.planner = NULL;
    context.resources.asker = NULL;
    context.skills.source.file = skill;
    context.skills.source.file_values = values;
    return run_task(call, context, wording_fill(call->arena, skill->wording, values), error);
}

bool mcp_handle_find_skills(McpCall *call, GError **error)
{
    SkillClientCall client_call;
    if (!open_skill_client(&client_call, call, error))
        return false;
    Pb__SearchSkillsRequest *request =
        message_new(call->arena, &pb__search_skills_request__descriptor);
    request->query = json_doc_text(call->arguments, "goal");
    const Pb__SearchSkillsResponse *found = skill_client_search(&client_call, request, error);
    if (!found)
        return false;

    json_t *skills = json_doc_adopt(call->arena, json_array());
    for (size_t i = 0; i < found->n_matches; i++) {
        const Skill *skill = found->matches[i]->skill;
        if (skill)
            json_array_append_new(skills,
                                  json_pack("{ss ss sO ss}", "skill", skill->skill_id, "wording",
                                            skill->wording, "parameters",
                                            skill_examples(call->arena, skill), "app", skill->app));
    }
    add_json(call, json_doc_adopt(call->arena, json_pack("{sO}", "skills", skills)));
    return true;
}

bool mcp_handle_task_history(McpCall *call, GError **error)
{
    const World *world =
        recorder_load_world(call->arena, call->session->context.resources.recorder.journal,
                            json_doc_text(call->arguments, "task_id"), error);
    if (world)
        add_json(call, world_to_json(call->arena, world));
    return world != NULL;
}
