/* From an HTTP reply to a verdict, and to the decision if there is one. */
#pragma once

#include "http/http.h"
#include "llm/provider.h"

typedef enum {
    LLM_DECIDED,
    LLM_ASK_AGAIN, /* the model answered, but with no call that can be run */
    LLM_DECLINED,  /* the model answered that it will not */
    LLM_RETRY,     /* a transient error: send the same request again */
    LLM_REJECTED,  /* this request can never succeed */
} LlmVerdict;

/* Why there is neither a completion nor a provider's error to read. */
typedef enum {
    LLM_NO_BREAKDOWN,
    LLM_TIMED_OUT,
    LLM_BAD_CERTIFICATE,
    LLM_UNREACHABLE,
    LLM_WRONG_FORMAT,
} LlmBreakdown;

/* Its texts are as the server wrote them: of any length, and not yet free of credentials. */
typedef struct {
    LlmVerdict verdict;
    const char *reason; /* why there is no decision */
    LlmBreakdown breakdown;
    long status;    /* 0 if no reply came */
    gint64 wait_ms; /* for retry_wait */
    LlmCompletion completion;
    LlmCall call;
    const char *model; /* NULL if the reply names none */
    LlmTokens tokens;
    guint32 latency_ms; /* for the sender to fill in */
} LlmReply;

LlmReply *llm_reply_judge(Arena *arena, const LlmProvider *provider, const LlmTool *tools,
                          const HttpReply *http);

/* Whether it is the model's answer, and not the provider's error. */
bool llm_reply_was_answered(const LlmReply *reply);

/* True of every answer, and of an error that counts tokens. */
bool llm_reply_was_paid(const LlmReply *reply);

/* What the model wrote, followed by the call that it tried. NULL if there was neither. */
const char *llm_reply_transcribe(Arena *arena, const LlmReply *reply);
