#include "llm/channel.h"

#include "base/fault.h"
#include "base/retry.h"
#include "base/text.h"
#include "http/pool.h"

enum {
    REPLY_LIMIT = 16 << 20,
    REASON_LIMIT = 600,
    FIRST_WAIT_MS = 500,
    LONGEST_WAIT_MS = 8000,
    /* A server that says it is busy deserves more patience than an address that says nothing. */
    RETRIES_IF_BUSY = 4,
    RETRIES_IF_SILENT = 2,
};

struct LlmChannel {
    const LlmEndpoint *endpoint;
    HttpPool *clients;
    LlmAdaptations adaptations; /* atomic, and only ever added to */
};

LlmChannel *llm_channel_new(Arena *arena, const LlmEndpoint *endpoint)
{
    LlmChannel *channel = ARENA_NEW(arena, LlmChannel, 1);
    channel->endpoint = endpoint;
    channel->clients = http_pool_new(arena);
    channel->adaptations = endpoint->adaptations;
    return channel;
}

static HttpReply *post(LlmChannel *channel, Arena *arena, const LlmQuestion *question,
                       Deadline deadline, GError **error)
{
    const LlmEndpoint *endpoint = channel->endpoint;
    g_autoptr(Arena) scratch = arena_new();
    GPtrArray *headers = arena_list(scratch);
    endpoint->provider->add_headers(headers, scratch, &endpoint->access, question);
    g_ptr_array_add(headers, NULL);
    HttpRequest request = {
        .method = "POST",
        .url = endpoint->url,
        .headers = (const char *const *)headers->pdata,
        .json = json_doc_dump(scratch, endpoint->provider->write(scratch, question)),
        .reply_limit = REPLY_LIMIT,
    };
    return http_pool_send(channel->clients, arena, &request, deadline, error);
}

static LlmReply *no_reply(Arena *arena, const GError *cause)
{
    LlmReply *reply = ARENA_NEW(arena, LlmReply, 1);
    reply->verdict = fault_is(cause, FAULT_UNAVAILABLE) ? LLM_RETRY : LLM_REJECTED;
    reply->reason = arena_strdup(arena, cause->message);
    reply->wait_ms = RETRY_BY_POLICY;
    return reply;
}

/* A call with a credential cut out of it would be another action, so it is none at all. */
static void withhold_credentials(LlmReply *reply, Arena *arena, const LlmRedaction *redaction)
{
    const char *arguments = reply->call.arguments_json;
    if (llm_redact_answer(arena, redaction, arguments) != arguments) {
        reply->verdict = LLM_ASK_AGAIN;
        reply->reason = "the call quotes a credential";
    }
    /* Shortening comes second, or it could leave the start of a key behind. */
    if (reply->reason) {
        const char *reason = llm_redact_error(arena, redaction, reply->reason);
        reply->reason = text_printable(arena, text_shorten(arena, reason, REASON_LIMIT, "…"));
    }
}

static LlmReply *send_once(LlmChannel *channel, Arena *arena, const LlmQuestion *question,
                           Deadline deadline)
{
    const LlmEndpoint *endpoint = channel->endpoint;
    g_autoptr(GError) cause = NULL;
    gint64 start = g_get_monotonic_time();
    const HttpReply *http = post(channel, arena, question, deadline, &cause);
    if (!http)
        return no_reply(arena, cause);

    guint32 latency_ms = deadline_elapsed_ms(start);
    LlmReply *reply = llm_reply_judge(arena, endpoint->provider, question->tools, http);
    reply->latency_ms = latency_ms;
    withhold_credentials(reply, arena, endpoint->redaction);
    return reply;
}

/* Takes up an adaptation that the refusal names and that changes this request. One that was taken
 * up already changes nothing, so refusals cannot go on for ever. */
static bool adapt(LlmQuestion *question, const LlmProvider *provider, const LlmReply *reply)
{
    bool about_the_form = reply->status == 400 || reply->status == 404 || reply->status == 422;
    if (reply->verdict != LLM_REJECTED || !about_the_form)
        return false;

    g_autoptr(Arena) scratch = arena_new();
    const json_t *refused = provider->write(scratch, question);
    for (const LlmAdaptation *row = llm_adaptations; row->name; row++) {
        LlmQuestion adapted = *question;
        adapted.adaptations |= row->flag;
        if (g_regex_match_simple(row->refusal, reply->reason, G_REGEX_CASELESS, 0) &&
            !json_equal(refused, provider->write(scratch, &adapted))) {
            *question = adapted;
            return true;
        }
    }
    return false;
}

static void remember(LlmChannel *channel, LlmAdaptations working)
{
    LlmAdaptations learnt = working & ~g_atomic_int_or(&channel->adaptations, working);
    for (const LlmAdaptation *row = llm_adaptations; row->name; row++) {
        if (learnt & row->flag)
            g_message("the model %s refused the standard request, so requests now %s (to start "
                      "that way, add %s to AI_PLANNER_ADAPTATIONS)",
                      channel->endpoint->model, row->change, row->name);
    }
}

const LlmReply *llm_channel_ask(LlmChannel *channel, Arena *arena, LlmQuestion question,
                                GPtrArray *misses, Deadline deadline)
{
    Retry retry = {.first_ms = FIRST_WAIT_MS, .longest_ms = LONGEST_WAIT_MS};
    question.adaptations = g_atomic_int_get(&channel->adaptations);
    for (;;) {
        LlmReply *reply = send_once(channel, arena, &question, deadline);
        if (reply->verdict != LLM_DECIDED && llm_reply_was_paid(reply))
            g_ptr_array_add(misses, reply);
        /* Only an answer proves that an adaptation was the right one. */
        if (llm_reply_was_answered(reply)) {
            remember(channel, question.adaptations);
            return reply;
        }
        if (adapt(&question, channel->endpoint->provider, reply))
            continue;
        retry.limit = reply->status ? RETRIES_IF_BUSY : RETRIES_IF_SILENT;
        if (reply->verdict != LLM_RETRY || !retry_wait(&retry, deadline, reply->wait_ms))
            return reply;
    }
}
