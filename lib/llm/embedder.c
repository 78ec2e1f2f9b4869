#include "llm/embedder.h"

#include "base/fault.h"
#include "base/text.h"
#include "http/pool.h"
#include "http/url.h"
#include "llm/provider_error.h"
#include "llm/redaction.h"

#include <string.h>

enum { REPLY_LIMIT = 16 << 20, LONGEST_REASON = 500 };

struct Embedder {
    const char *model;
    const char *url;     /* it may hold credentials */
    const char *address; /* fit for a log */
    const char *headers[2];
    const LlmRedaction *redaction;
    HttpPool *connections;
};

Embedder *embedder_new(Arena *arena, const EmbeddingSettings *settings, GError **error)
{
    if (!settings->base_url && !settings->model && !settings->api_key)
        return NULL;
    if (!settings->base_url || !settings->model)
        return FAULT_NULL(
            error, FAULT_INVALID_ARGUMENT,
            "embeddings need %s too; set it, or unset every AI_EMBEDDING_ variable to "
            "find skills by their words alone",
            settings->base_url ? "AI_EMBEDDING_MODEL" : "AI_EMBEDDING_BASE_URL");
    Embedder *embedder = ARENA_NEW(arena, Embedder, 1);
    *embedder = (Embedder){
        .model = text_mend(arena, settings->model, strlen(settings->model)),
        .url = url_join(arena, settings->base_url, "/embeddings"),
        .address = url_for_display(arena, settings->base_url),
        .redaction =
            llm_redaction_new(arena, &(LlmSettings){.openai_api_key = settings->api_key,
                                                    .openai_base_url = settings->base_url}),
        .connections = http_pool_new(arena),
    };
    if (settings->api_key)
        embedder->headers[0] = arena_printf(arena, "Authorization: Bearer %s", settings->api_key);
    return embedder;
}

const char *embedder_model(const Embedder *embedder)
{
    return embedder->model;
}

static HttpReply *ask(Embedder *embedder, Arena *arena, const char *const *texts, size_t count,
                      Deadline deadline, GError **error)
{
    json_t *input = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(input, json_doc_string(texts[i]));
    g_autoptr(json_t) body = json_pack("{ssso}", "model", embedder->model, "input", input);
    HttpRequest request = {.method = "POST",
                           .url = embedder->url,
                           .headers = embedder->headers,
                           .json = json_doc_dump(arena, body),
                           .reply_limit = REPLY_LIMIT};
    return http_pool_send(embedder->connections, arena, &request, deadline, error);
}

static bool read_embedding(Embedding *embedding, Arena *arena, const json_t *numbers)
{
    size_t size = json_array_size(numbers);
    if (size > EMBEDDING_MOST_DIMENSIONS)
        return false;
    double *values = ARENA_NEW(arena, double, size);
    bool has_direction = false;
    for (size_t i = 0; i < size; i++) {
        if (!json_is_number(json_array_get(numbers, i)))
            return false;
        values[i] = json_number_value(json_array_get(numbers, i));
        has_direction |= values[i] != 0;
    }
    *embedding = (Embedding){values, size};
    return has_direction;
}

/* The items may come in any order, if each says its index. */
static const Embedding *read_embeddings(Arena *arena, const json_t *data, size_t count)
{
    if (json_array_size(data) != count)
        return NULL;
    Embedding *embeddings = ARENA_NEW(arena, Embedding, count);
    for (size_t i = 0, size = 0; i < count; i++) {
        const json_t *item = json_array_get(data, i);
        const json_t *index = json_object_get(item, "index");
        size_t place = json_is_integer(index) ? (size_t)json_integer_value(index) : i;
        if (place >= count || embeddings[place].values ||
            !read_embedding(&embeddings[place], arena, json_object_get(item, "embedding")) ||
            (i > 0 && embeddings[place].size != size))
            return NULL;
        size = embeddings[place].size;
    }
    return embeddings;
}

static void *fail(const Embedder *embedder, Arena *arena, Fault code, const char *reason,
                  GError **error)
{
    reason = llm_redact_error(arena, embedder->redaction, reason);
    return FAULT_NULL(error, code, "the embedding model %s at %s could not be used: %s",
                      embedder->model, embedder->address,
                      text_shorten(arena, reason, LONGEST_REASON, "…"));
}

const Embedding *embedder_embed(Embedder *embedder, Arena *arena, const char *const *texts,
                                size_t count, Deadline deadline, GError **error)
{
    g_autoptr(Arena) scratch = arena_new();
    g_autoptr(GError) cause = NULL;
    const HttpReply *reply = ask(embedder, scratch, texts, count, deadline, &cause);
    if (!reply)
        return fail(embedder, scratch, FAULT_UNAVAILABLE, cause->message, error);

    const json_t *document = json_doc_parse(scratch, reply->body->str, reply->body->len, NULL);
    LlmProviderError failure;
    if (llm_provider_error_read(&failure, scratch, reply, document)) {
        bool is_refusal = failure.status == 400 || failure.status == 413 || failure.status == 422;
        return fail(embedder, scratch,
                    is_refusal ? FAULT_INVALID_ARGUMENT : FAULT_FAILED_PRECONDITION, failure.text,
                    error);
    }
    const Embedding *embeddings = read_embeddings(arena, json_object_get(document, "data"), count);
    return embeddings ? embeddings
                      : fail(embedder, scratch, FAULT_FAILED_PRECONDITION,
                             "its reply does not hold one list of numbers for each text; check "
                             "that AI_EMBEDDING_BASE_URL ends with /v1",
                             error);
}
