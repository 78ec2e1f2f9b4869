#include "http/http.h"

#include "base/fault.h"
#include "base/retry.h"
#include "base/text.h"
#include "http/url.h"

#include <curl/curl.h>
#include <string.h>

/* This covers the name's lookup too, and the resolver gives a silent name server 5 seconds before
 * it asks the next. */
enum { CONNECT_TIMEOUT_MS = 10000 };

struct HttpClient {
    CURLM *multi; /* owns the connections, and lets a wait look for cancellation */
    CURL *easy;
};

typedef struct {
    Arena *arena;
    HttpReply *reply;
    size_t limit;
    bool over_limit;
} Transfer;

HttpClient *http_client_new(void)
{
    static gsize initialised;
    if (g_once_init_enter(&initialised)) {
        curl_global_init(CURL_GLOBAL_DEFAULT);
        g_once_init_leave(&initialised, 1);
    }
    HttpClient *client = g_new(HttpClient, 1);
    client->multi = curl_multi_init();
    client->easy = curl_easy_init();
    return client;
}

void http_client_free(HttpClient *client)
{
    if (!client)
        return;
    curl_easy_cleanup(client->easy);
    curl_multi_cleanup(client->multi);
    g_free(client);
}

static size_t receive_body(char *bytes, size_t one G_GNUC_UNUSED, size_t size, void *context)
{
    Transfer *transfer = context;
    transfer->over_limit = transfer->reply->body->len + size > transfer->limit;
    if (transfer->over_limit)
        return 0;
    g_string_append_len(transfer->reply->body, bytes, (gssize)size);
    return size;
}

static size_t receive_header(char *bytes, size_t one G_GNUC_UNUSED, size_t size, void *context)
{
    Transfer *transfer = context;
    char *line = text_mend(transfer->arena, bytes, size);
    char *colon = strchr(line, ':');
    if (colon)
        g_hash_table_insert(transfer->reply->headers, g_ascii_strdown(line, colon - line),
                            g_strstrip(colon + 1));
    return size;
}

static struct curl_slist *header_list(Arena *arena, const HttpRequest *request)
{
    struct curl_slist *list = curl_slist_append(NULL, "Expect:"); /* saves a round trip */
    if (request->json)
        list = curl_slist_append(list, "Content-Type: application/json");
    for (const char *const *header = request->headers; header && *header; header++)
        list = curl_slist_append(list, *header);
    return arena_adopt(arena, list, (GDestroyNotify)curl_slist_free_all);
}

static void configure(CURL *easy, const HttpRequest *request, Transfer *transfer)
{
    curl_easy_reset(easy);
    curl_easy_setopt(easy, CURLOPT_URL, request->url);
    curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, header_list(transfer->arena, request));
    curl_easy_setopt(easy, CURLOPT_USERAGENT, "whytap");
    curl_easy_setopt(easy, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT_MS, (long)CONNECT_TIMEOUT_MS);
#if CURL_AT_LEAST_VERSION(7, 87, 0)
    curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L); /* or giving up waits for a hung name lookup */
#endif
    curl_easy_setopt(easy, CURLOPT_FRESH_CONNECT, (long)request->at_most_once);
    curl_easy_setopt(easy, CURLOPT_FORBID_REUSE, (long)request->at_most_once);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, receive_body);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, receive_header);
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, transfer);
    if (request->json)
        curl_easy_setopt(easy, CURLOPT_POSTFIELDS, request->json);
    if (request->bytes) {
        curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->size);
        curl_easy_setopt(easy, CURLOPT_POSTFIELDS, request->bytes);
    }
    if (url_is_loopback(request->url)) /* a proxy's loopback is not ours */
        curl_easy_setopt(easy, CURLOPT_PROXY, "");
}

static bool perform(CURLcode *outcome, HttpClient *client, Deadline deadline, GError **error)
{
    while (deadline_check(deadline, error)) {
        int count = 0;
        CURLMcode code = curl_multi_perform(client->multi, &count);
        if (code != CURLM_OK)
            return FAULT(error, FAULT_INTERNAL, "libcurl: %s", curl_multi_strerror(code));
        const CURLMsg *done = curl_multi_info_read(client->multi, &count);
        if (done) {
            *outcome = done->data.result;
            return true;
        }
        curl_multi_poll(client->multi, NULL, 0, deadline_slice_ms(deadline), NULL);
    }
    return false;
}

HttpReply *http_send(HttpClient *client, Arena *arena, const HttpRequest *request,
                     Deadline deadline, GError **error)
{
    HttpReply *reply = ARENA_NEW(arena, HttpReply, 1);
    reply->body = arena_string(arena);
    reply->headers =
        arena_adopt(arena, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                    (GDestroyNotify)g_hash_table_unref);
    Transfer transfer = {.arena = arena, .reply = reply, .limit = request->reply_limit};
    configure(client->easy, request, &transfer);

    CURLcode outcome = CURLE_OK;
    curl_multi_add_handle(client->multi, client->easy);
    bool ended = perform(&outcome, client, deadline, error);
    curl_multi_remove_handle(client->multi, client->easy);
    if (!ended)
        return NULL;
    if (transfer.over_limit)
        return FAULT_NULL(error, FAULT_RESOURCE_EXHAUSTED,
                          "the reply is over the limit of %zu bytes", request->reply_limit);
    if (outcome != CURLE_OK) {
        g_set_error(error, fault_quark(), FAULT_UNAVAILABLE, "%s", curl_easy_strerror(outcome));
        if (outcome == CURLE_PEER_FAILED_VERIFICATION)
            fault_set_reason(error, HTTP_REASON_CERTIFICATE);
        return NULL;
    }
    curl_easy_getinfo(client->easy, CURLINFO_RESPONSE_CODE, &reply->status);
    return reply;
}

const char *http_reply_header(const HttpReply *reply, const char *lower_case_name)
{
    return g_hash_table_lookup(reply->headers, lower_case_name);
}

/* Negative unless the header is a number that is not. */
static double read_number(const char *header)
{
    char *end = NULL;
    double number = header && g_ascii_isdigit(*header) ? g_ascii_strtod(header, &end) : -1;
    return end && *end ? -1 : number;
}

gint64 http_reply_wait_ms(const HttpReply *reply, gint64 longest_ms)
{
    const char *after = http_reply_header(reply, "retry-after");
    double wait_ms = read_number(http_reply_header(reply, "retry-after-ms"));
    if (wait_ms < 0)
        wait_ms = read_number(after) * 1000;
    if (wait_ms < 0 && after)
        wait_ms = (double)curl_getdate(after, NULL) * 1000 - (double)g_get_real_time() / 1000;
    return wait_ms < 0 ? RETRY_BY_POLICY : (gint64)MIN(wait_ms, (double)longest_ms);
}
