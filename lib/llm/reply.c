#include "llm/reply.h"

#include "base/text.h"
#include "llm/provider_error.h"

enum { LONGEST_WAIT_MS = 60000 };

static LlmReply *conclude(LlmReply *reply, LlmVerdict verdict, const char *reason)
{
    reply->verdict = verdict;
    reply->reason = reason;
    return reply;
}

static LlmReply *judge_error(LlmReply *reply, const LlmProviderError *failure)
{
    reply->status = failure->status;
    if (failure->bad_call) {
        reply->completion.text = failure->generation;
        return conclude(reply, LLM_ASK_AGAIN, "the server could not parse the tool call");
    }
    return conclude(reply, failure->is_transient ? LLM_RETRY : LLM_REJECTED, failure->text);
}

static LlmReply *judge_completion(LlmReply *reply, Arena *arena, const LlmTool *tools)
{
    const LlmCompletion *said = &reply->completion;
    if (said->ending == LLM_ENDED_DECLINED)
        return conclude(reply, LLM_DECLINED,
                        arena_printf(arena, "the request was declined: %s", said->cause));
    /* A call that was cut short can still fit its schema. */
    if (said->ending != LLM_ENDED_WHOLE)
        return conclude(reply, LLM_ASK_AGAIN,
                        arena_printf(arena, "the reply was cut off (%s)", said->cause));
    if (!said->tool)
        return conclude(reply, LLM_ASK_AGAIN, "the reply holds no tool call");

    g_autoptr(GError) mismatch = NULL;
    if (!llm_toolset_check(&reply->call, arena, tools, said->tool, said->arguments, &mismatch))
        return conclude(reply, LLM_ASK_AGAIN, arena_strdup(arena, mismatch->message));
    return conclude(reply, LLM_DECIDED, NULL);
}

LlmReply *llm_reply_judge(Arena *arena, const LlmProvider *provider, const LlmTool *tools,
                          const HttpReply *http)
{
    const json_t *document = json_doc_parse(arena, http->body->str, http->body->len, NULL);
    LlmReply *reply = ARENA_NEW(arena, LlmReply, 1);
    reply->status = http->status;
    reply->wait_ms = http_reply_wait_ms(http, LONGEST_WAIT_MS);
    reply->model = text_trim(arena, json_doc_text(document, "model"));
    reply->tokens = provider->count(json_object_get(document, "usage"));

    LlmProviderError failure;
    if (llm_provider_error_read(&failure, arena, http, document))
        return judge_error(reply, &failure);
    /* Gateways under load end a 200 with blank lines, or with an empty shell. */
    if (!provider->read(&reply->completion, arena, document)) {
        reply->breakdown = LLM_WRONG_FORMAT;
        return conclude(reply, LLM_RETRY,
                        arena_printf(arena, "HTTP %ld, but not a reply in the %s format",
                                     http->status, provider->name));
    }
    return judge_completion(reply, arena, tools);
}

bool llm_reply_was_answered(const LlmReply *reply)
{
    return reply->verdict != LLM_RETRY && reply->verdict != LLM_REJECTED;
}

bool llm_reply_was_paid(const LlmReply *reply)
{
    return llm_reply_was_answered(reply) || reply->tokens.input > 0 || reply->tokens.output > 0;
}

const char *llm_reply_transcribe(Arena *arena, const LlmReply *reply)
{
    const LlmCompletion *said = &reply->completion;
    if (!said->tool)
        return said->text;
    const char *arguments = json_string_value(said->arguments);
    if (!arguments)
        arguments = said->arguments ? json_doc_dump(arena, said->arguments) : "";
    return text_trim(arena, arena_printf(arena, "%s\n%s(%s)", said->text ? said->text : "",
                                         said->tool, arguments));
}
