#include "deciders/client_decider.h"

typedef struct {
    Decider base;
    const ClientCall *next_call;
} ClientDecider;

/* Removes a text from the step's arguments, and returns it. */
static const char *take_text(Step *step, const char *name)
{
    const char *text = arena_strdup(step->arena, json_doc_text(step->arguments, name));
    json_object_del(step->arguments, name);
    return text;
}

static bool decide(Decider *decider, const Run *run G_GNUC_UNUSED, Step *step,
                   GError **error G_GNUC_UNUSED)
{
    const ClientCall *call = ((ClientDecider *)decider)->next_call;
    step->arguments = json_doc_adopt(step->arena, json_deep_copy(call->arguments));
    step->picture_width = call->picture_width;
    step->decision->source = PB__SOURCE__SOURCE_CLIENT;
    step->decision->tool_name = call->tool;
    step->decision->purpose = take_text(step, "purpose");
    step->decision->expected_outcome = take_text(step, "expected_outcome");
    return true;
}

Decider *client_decider_new(Arena *arena, const ClientCall *next_call)
{
    ClientDecider *client = ARENA_NEW(arena, ClientDecider, 1);
    *client = (ClientDecider){.base.decide = decide, .next_call = next_call};
    return &client->base;
}
