#include "task/approval_request.h"

#include "actions/hold.h"
#include "message/message.h"
#include "message/timestamp.h"

static const Pb__ApprovalRequest *irreversible_request(const World *world, guint index)
{
    const Pb__ApprovalRequest *request =
        ((WorldEvent *)world->events->pdata[index])->approval_request;
    return request && request->irreversible ? request : NULL;
}

/* The model cannot take its word back by trying again without it. */
static GPtrArray *irreversible_targets(Arena *arena, const World *world)
{
    GPtrArray *targets = arena_list(arena);
    for (guint i = 0; i < world->events->len; i++) {
        const Pb__ApprovalRequest *request = irreversible_request(world, i);
        if (request && request->target_label)
            g_ptr_array_add(targets, (char *)request->target_label);
    }
    return targets;
}

/* The same for an action with no target, such as a key. */
static bool repeats_irreversible_action(const World *world, const char *action)
{
    for (guint i = 0; i < world->events->len; i++) {
        const Pb__ApprovalRequest *request = irreversible_request(world, i);
        if (request && g_str_equal(request->action, action))
            return true;
    }
    return false;
}

/* Elements are named, since their numbers mean nothing to a person. */
static const char *describe_action(const ToolCall *call)
{
    Arena *arena = call->arena;
    json_t *arguments = json_doc_adopt(arena, json_object());
    for (const Parameter *parameter = call->tool->parameters; parameter->name; parameter++) {
        json_t *value = json_object_get(call->arguments, parameter->name);
        if (value && parameter->type != PARAMETER_ELEMENT)
            json_object_set(arguments, parameter->name, value);
    }
    GString *text = g_string_append(arena_string(arena), call->tool->name);
    if (json_object_size(arguments) > 0)
        g_string_append_printf(text, " %s", json_doc_dump(arena, arguments));
    if (call->element)
        g_string_append_printf(text, " on %s", hold_name_element(arena, call->element));
    if (call->second_element)
        g_string_append_printf(text, " to %s", hold_name_element(arena, call->second_element));
    return text->str;
}

static Hold find_hold(const Run *run, const Step *step, const ToolCall *call)
{
    const Hold hold = hold_find(call);
    if (hold.reason || !confirm_list_has_irreversible(call->confirm))
        return hold;
    if (step->is_irreversible)
        return hold_because(call, "it is marked as irreversible");
    if (repeats_irreversible_action(run->world, describe_action(call)))
        return hold_because(call, "it was marked as irreversible before");
    return hold;
}

static void describe_screen(Pb__ApprovalRequest *request, Arena *arena, const Screen *screen,
                            const ScreenElement *target)
{
    request->page = screen->page;
    request->screen = screen_render(arena, screen);
    if (!target)
        return;
    request->target_label = hold_name_element(arena, target);
    request->target = message_new(arena, &pb__rect__descriptor);
    request->target->x = target->rect.x;
    request->target->y = target->rect.y;
    request->target->width = target->rect.width;
    request->target->height = target->rect.height;
}

Pb__ApprovalRequest *approval_request_for(const Run *run, const Step *step, ToolCall *call)
{
    if (!run->spec->confirm || step->is_internal || (call->tool->traits & TOOL_NEEDS_NO_DEVICE))
        return NULL;
    Arena *arena = step->arena;
    call->confirm = run->spec->confirm;
    call->irreversible_targets = irreversible_targets(arena, run->world);
    const Hold hold = find_hold(run, step, call);
    if (!hold.reason)
        return NULL;

    Pb__ApprovalRequest *request = message_new(arena, &pb__approval_request__descriptor);
    request->task_id = run->world->task_id;
    request->step_index = step->index;
    request->request_id = arena_adopt(arena, g_uuid_string_random(), g_free);
    request->action = describe_action(call);
    request->irreversible = step->is_irreversible && confirm_list_has_irreversible(call->confirm);
    request->purpose = step->decision->purpose;
    request->expected_outcome = step->decision->expected_outcome;
    request->timeout_seconds = (guint32)run->spec->confirm_seconds;
    request->requested_at = timestamp_new(arena, g_get_real_time());
    if (run_is_in_scope(run)) {
        request->reason = hold.reason;
        describe_screen(request, arena, step->before, hold.element);
    } else {
        request->reason = "--confirm holds it, and " RUN_OUT_OF_SCOPE;
    }
    return request;
}
