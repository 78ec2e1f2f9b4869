/* An HTTP client that keeps its connection alive. It follows no redirect. */
#pragma once

#include "base/arena.h"
#include "base/deadline.h"

/* For one thread at a time. */
typedef struct HttpClient HttpClient;

HttpClient *http_client_new(void);
void http_client_free(HttpClient *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HttpClient, http_client_free)

typedef struct {
    const char *method;
    const char *url;            /* a user and password in it are sent as Basic credentials */
    const char *const *headers; /* "Name: value", ending with NULL; may be NULL */
    const char *json;           /* the body, or NULL */
    const void *bytes;          /* or a body of another type, which `headers` names */
    size_t size;
    size_t reply_limit; /* in bytes, after decompression */
    /* libcurl sends a request again when a kept connection dies without an answer. This rules that
     * out, at the price of a new connection. */
    bool at_most_once;
} HttpRequest;

typedef struct {
    long status;
    GString *body;
    GHashTable *headers; /* by lower-case name */
} HttpReply;

/* The reason code of an UNAVAILABLE for a server whose certificate is not trusted. */
#define HTTP_REASON_CERTIFICATE "BAD_CERTIFICATE"

/* Any status is a reply. Fails with UNAVAILABLE if none came, RESOURCE_EXHAUSTED if it is over the
 * limit, or as deadline_check does. The error never quotes the URL, which may hold a secret. */
HttpReply *http_send(HttpClient *client, Arena *arena, const HttpRequest *request,
                     Deadline deadline, GError **error);

/* NULL if the reply has none. */
const char *http_reply_header(const HttpReply *reply, const char *lower_case_name);

/* The wait that the reply asks for, as retry_wait takes it, but at most `longest_ms`. It is in
 * Retry-After-Ms, or else in Retry-After, as seconds or as a date. */
gint64 http_reply_wait_ms(const HttpReply *reply, gint64 longest_ms);
