#include "task/spec.h"

#include "message/message.h"

#include <string.h>

static GPtrArray *encode_checks(Arena *arena, const CheckList *checks)
{
    GPtrArray *encoded = arena_list(arena);
    for (guint i = 0; checks && i < checks->len; i++) {
        const Check *check = checks->pdata[i];
        Pb__TaskCheck *message = message_new(arena, &pb__task_check__descriptor);
        message->sign = (Pb__Sign *)check->sign;
        message->values_json = json_doc_dump(arena, check_used_values(arena, check));
        message->timeout_seconds = check->timeout_seconds;
        g_ptr_array_add(encoded, message);
    }
    return encoded;
}

Pb__TaskSpec *task_spec_encode(Arena *arena, const TaskSpec *spec)
{
    Pb__TaskSpec *stored = message_new(arena, &pb__task_spec__descriptor);
    stored->origin = spec->origin;
    stored->max_steps = spec->limits.steps;
    stored->max_seconds = spec->limits.seconds;
    stored->max_tokens = spec->limits.tokens;
    stored->confirm = spec->confirm ? spec->confirm : "";
    stored->confirm_seconds = spec->confirm_seconds;
    GPtrArray *checks = encode_checks(arena, spec->checks);
    GPtrArray *until = encode_checks(arena, spec->until);
    MESSAGE_SET_LIST(stored, checks, checks);
    MESSAGE_SET_LIST(stored, until, until);
    return stored;
}

static CheckList *decode_checks(Arena *arena, Pb__TaskCheck *const *stored, size_t count)
{
    CheckList *checks = arena_list(arena);
    for (size_t i = 0; i < count; i++) {
        const char *values = stored[i]->values_json;
        const Check check = {stored[i]->sign, json_doc_parse(arena, values, strlen(values), NULL),
                             stored[i]->timeout_seconds};
        check_list_add(checks, arena, check);
    }
    return checks;
}

TaskSpec task_spec_decode(Arena *arena, const World *world, const Pb__TaskSpec *stored)
{
    TaskSpec spec = {.goal = world->goal, .scope = world->allow};
    if (!stored)
        return spec;
    spec.origin = stored->origin;
    spec.limits = (TaskLimits){stored->max_steps, stored->max_seconds, stored->max_tokens};
    spec.confirm = *stored->confirm ? stored->confirm : NULL;
    spec.confirm_seconds = stored->confirm_seconds;
    spec.checks = decode_checks(arena, stored->checks, stored->n_checks);
    spec.until = decode_checks(arena, stored->until, stored->n_until);
    return spec;
}
