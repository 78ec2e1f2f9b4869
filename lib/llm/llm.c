#include "llm/llm.h"

#include "base/fault.h"
#include "base/text.h"
#include "event/event.h"
#include "llm/client.h"
#include "llm/error_advice.h"
#include "llm/response.h"

#include <string.h>

struct Llm {
    Arena *arena; /* written to by llm_new alone */
    const LlmEndpoint *endpoint;
    LlmClient *client;
    const char *description;
};

Llm *llm_new(const LlmSettings *settings, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const LlmEndpoint *endpoint = llm_endpoint_resolve(arena, settings, error);
    if (!endpoint)
        return NULL;

    Llm *llm = ARENA_NEW(arena, Llm, 1);
    llm->endpoint = endpoint;
    llm->client = llm_client_new(arena, endpoint);
    llm->description = arena_printf(arena, "%s (%s) at %s", endpoint->model,
                                    endpoint->provider->name, endpoint->address);
    llm->arena = g_steal_pointer(&arena);
    return llm;
}

void llm_free(Llm *llm)
{
    if (llm)
        arena_free(llm->arena);
}

const char *llm_model(const Llm *llm)
{
    return llm->endpoint->model;
}

const char *llm_describe(const Llm *llm)
{
    return llm->description;
}

static bool attach_image(LlmQuestion *question, Arena *arena, const Pb__Image *image,
                         GError **error)
{
    if (!event_check_image(image, error))
        return false;
    question->image_type = image->media_type;
    question->image_base64 =
        arena_adopt(arena, g_base64_encode(image->data.data, image->data.len), g_free);
    return true;
}

/* NULL if it is blank, which providers refuse. */
static const char *read_prompt(Arena *arena, const char *prompt)
{
    return text_trim(arena, prompt) ? text_mend(arena, prompt, strlen(prompt)) : NULL;
}

static bool build_question(LlmQuestion *question, Arena *arena, const LlmEndpoint *endpoint,
                           const Pb__PlanRequest *request, GError **error)
{
    *question = (LlmQuestion){
        .model = endpoint->model,
        .system_prompt = read_prompt(arena, request->system_prompt),
        .user_prompt = read_prompt(arena, request->user_prompt),
        .tools = llm_toolset_parse(arena, request, error),
        .max_tokens = endpoint->max_tokens,
        .thinking_budget = endpoint->thinking_budget,
    };
    if (!question->tools)
        return false;
    if (!question->user_prompt)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "the request has no user_prompt");
    return !request->image || attach_image(question, arena, request->image, error);
}

/* The correction joins the one user message. Replaying the model's own turn would bring in each
 * provider's rules for signed thinking and unanswered calls. */
static void add_correction(LlmQuestion *question, Arena *arena, const LlmReply *miss)
{
    question->is_second_try = true;
    question->user_prompt = arena_printf(
        arena,
        "%s\n\nYour first reply to this could not be used: %s. Call exactly one tool now, with all "
        "of its required arguments.",
        question->user_prompt, miss->reason);
    if (miss->completion.ending == LLM_ENDED_AT_LIMIT)
        question->max_tokens *= 2;
}

static const char *explain(Arena *arena, const Llm *llm, const LlmReply *last)
{
    if (llm_reply_was_answered(last))
        return arena_printf(arena, "the model gave no usable tool call: %s", last->reason);
    return arena_printf(arena, "the model %s could not be used: %s; %s", llm->description,
                        last->reason, llm_advise(arena, llm->endpoint, last));
}

Pb__PlanResponse *llm_plan(Llm *llm, Arena *arena, const Pb__PlanRequest *request,
                           Deadline deadline, GError **error)
{
    g_autoptr(Arena) scratch = arena_new();
    LlmQuestion question;
    if (!build_question(&question, scratch, llm->endpoint, request, error))
        return NULL;

    deadline = deadline_within(deadline, llm->endpoint->timeout_seconds * 1000);
    GPtrArray *misses = arena_list(scratch);
    const LlmReply *reply = llm_client_ask(llm->client, scratch, question, misses, deadline);
    if (reply->verdict == LLM_ASK_AGAIN) {
        add_correction(&question, scratch, reply);
        reply = llm_client_ask(llm->client, scratch, question, misses, deadline);
    }

    Pb__PlanResponse *response = llm_response_new(arena, llm->endpoint, misses);
    if (reply->verdict == LLM_DECIDED) {
        llm_response_decide(response, arena, llm->endpoint, reply);
        response->forced = question.is_second_try;
        return response;
    }

    g_autoptr(GError) stop = NULL;
    bool is_cancelled = !deadline_check(deadline, &stop) && fault_is(stop, FAULT_CANCELLED);
    response->failure =
        is_cancelled ? arena_strdup(arena, stop->message) : explain(arena, llm, reply);
    if (misses->len == 0)
        return FAULT_NULL(error, is_cancelled ? FAULT_CANCELLED : FAULT_FAILED_PRECONDITION, "%s",
                          response->failure);
    return response;
}
