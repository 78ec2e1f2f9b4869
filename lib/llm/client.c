#include "llm/client.h"

#include "base/fault.h"
#include "base/retry.h"
#include "base/text.h"
#include "http/pool.h"
#include "llm/custom_headers.h"

enum {
    REPLY_LIMIT = 16 << 20,
    REASON_LIMIT = 600,
    FIRST_WAIT_MS = 500,
    LONGEST_WAIT_MS = 8000,
    /* A server that says it is busy gets more retries than one that cannot be reached. */
    RETRIES_IF_BUSY = 4,
    RETRIES_IF_UNREACHABLE = 2,
};

struct LlmClient {
    const LlmEndpoint *endpoint;
    HttpPool *connections;
    LlmAdaptations adaptations; /* atomic, and only ever added to */
};

LlmClient *llm_client_new(Arena *arena, const LlmEndpoint *endpoint)
{
    LlmClient *client = ARENA_NEW(arena, LlmClient, 1);
    client->endpoint = endpoint;
    client->connections = http_pool_new(arena);
    client->adaptations = endpoint->adaptations;
    return client;
}

static HttpReply *post(LlmClient *client, Arena *arena, const LlmQuestion *question,
                       Deadline deadline, GError **error)
{
    const LlmEndpoint *endpoint = client->endpoint;
    g_autoptr(Arena) scratch = arena_new();
    GPtrArray *headers = arena_list(scratch);
    endpoint->provider->add_headers(headers, scratch, &endpoint->access, question);
    llm_custom_headers_apply(headers, endpoint->custom_headers);
    g_ptr_array_add(headers, NULL);
    HttpRequest request = {
        .method = "POST",
        .url = endpoint->url,
        .headers = (const char *const *)headers->pdata,
        .json = json_doc_dump(scratch, endpoint->provider->write(scratch, question)),
        .reply_limit = REPLY_LIMIT,
    };
    return http_pool_send(client->connections, arena, &request, deadline, error);
}

static LlmBreakdown classify(const GError *cause)
{
    if (fault_is(cause, FAULT_DEADLINE_EXCEEDED))
        return LLM_TIMED_OUT;
    if (fault_has_reason(cause, HTTP_REASON_CERTIFICATE))
        return LLM_BAD_CERTIFICATE;
    return LLM_UNREACHABLE;
}

static LlmReply *no_reply(Arena *arena, const GError *cause)
{
    LlmReply *reply = ARENA_NEW(arena, LlmReply, 1);
    reply->verdict = fault_is(cause, FAULT_UNAVAILABLE) ? LLM_RETRY : LLM_REJECTED;
    reply->reason = arena_strdup(arena, cause->message);
    reply->breakdown = classify(cause);
    reply->wait_ms = RETRY_BY_POLICY;
    return reply;
}

/* Redacting a call would change the action, so a call that quotes a credential is rejected. */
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

static LlmReply *send_once(LlmClient *client, Arena *arena, const LlmQuestion *question,
                           Deadline deadline)
{
    const LlmEndpoint *endpoint = client->endpoint;
    g_autoptr(GError) cause = NULL;
    gint64 start = g_get_monotonic_time();
    const HttpReply *http = post(client, arena, question, deadline, &cause);
    if (!http)
        return no_reply(arena, cause);

    guint32 latency_ms = deadline_elapsed_ms(start);
    LlmReply *reply = llm_reply_judge(arena, endpoint->provider, question->tools, http);
    reply->latency_ms = latency_ms;
    withhold_credentials(reply, arena, endpoint->redaction);
    return reply;
}

/* Applies an adaptation that the error names and that changes this request. One that is already
 * applied changes nothing, so the retries end. */
static bool adapt(LlmQuestion *question, const LlmProvider *provider, const LlmReply *reply)
{
    bool is_bad_request = reply->status == 400 || reply->status == 404 || reply->status == 422;
    if (reply->verdict != LLM_REJECTED || !is_bad_request)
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

static void remember(LlmClient *client, LlmAdaptations working)
{
    LlmAdaptations learned = working & ~g_atomic_int_or(&client->adaptations, working);
    for (const LlmAdaptation *row = llm_adaptations; row->name; row++) {
        if (learned & row->flag)
            g_message("the model %s refused the standard request, so requests now %s (to start "
                      "that way, add %s to AI_PLANNER_ADAPTATIONS)",
                      client->endpoint->model, row->change, row->name);
    }
}

const LlmReply *llm_client_ask(LlmClient *client, Arena *arena, LlmQuestion question,
                               GPtrArray *misses, Deadline deadline)
{
    Retry retry = {.first_ms = FIRST_WAIT_MS, .longest_ms = LONGEST_WAIT_MS};
    question.adaptations = g_atomic_int_get(&client->adaptations);
    for (;;) {
        LlmReply *reply = send_once(client, arena, &question, deadline);
        if (reply->verdict != LLM_DECIDED && llm_reply_was_paid(reply))
            g_ptr_array_add(misses, reply);
        /* Only an answer proves that an adaptation was the right one. */
        if (llm_reply_was_answered(reply)) {
            remember(client, question.adaptations);
            return reply;
        }
        if (adapt(&question, client->endpoint->provider, reply))
            continue;
        retry.limit = reply->status ? RETRIES_IF_BUSY : RETRIES_IF_UNREACHABLE;
        if (reply->verdict != LLM_RETRY || !retry_wait(&retry, deadline, reply->wait_ms))
            return reply;
    }
}
