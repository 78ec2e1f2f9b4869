#include "cloud/cloud.h"

#include "base/fault.h"
#include "base/file.h"
#include "event/reason.h"
#include "message/message.h"
#include "rpc/client.h"
#include "whytap/v1/task_service.pb-c.h"

#include <string.h>

#define REPORT "/whytap.v1.HostService/Report"

struct Cloud {
    char *address;
    bool uses_tls;
    char *token_path; /* may be NULL */
    RpcClient *client;
    RpcStream *reports; /* kept open between batches; NULL until one is needed */
    guint32 settled;    /* on that stream */
};

Cloud *cloud_new(const RpcEndpoint *endpoint, const char *token, const char *token_path)
{
    Cloud *cloud = g_new0(Cloud, 1);
    cloud->address = g_strdup(endpoint->address);
    cloud->uses_tls = endpoint->uses_tls;
    cloud->token_path = g_strdup(token_path);
    cloud->client = rpc_client_new(endpoint, token);
    return cloud;
}

void cloud_free(Cloud *cloud)
{
    if (!cloud)
        return;
    rpc_stream_free(cloud->reports);
    rpc_client_free(cloud->client);
    g_free(cloud->token_path);
    g_free(cloud->address);
    g_free(cloud);
}

static const char *advice_for(const Cloud *cloud, const GError *cause)
{
    if (fault_is(cause, FAULT_UNAUTHENTICATED) || fault_is(cause, FAULT_PERMISSION_DENIED))
        return "; check WHYTAP_TOKEN";
    if (!fault_is(cause, FAULT_UNAVAILABLE) && !fault_is(cause, FAULT_UNIMPLEMENTED))
        return "";
    if (cloud->uses_tls)
        return "; check --cloud and --tls-ca, and that `cloud-service serve` is running there with "
               "a certificate for that name";
    return "; check --cloud, and that `cloud-service serve` is running there without TLS";
}

/* Sets `error` to `cause`, with the address and what to try. */
static void explain(GError **error, const Cloud *cloud, const GError *cause)
{
    /* gRPC puts a long preamble before the cause of a failed connection. */
    const char *detail = g_strrstr(cause->message, "Failed to connect to remote host: ");
    detail = detail ? strchr(detail, ':') + 2 : cause->message;
    g_set_error(error, fault_quark(), cause->code, "the cloud at %s: %s%s", cloud->address, detail,
                advice_for(cloud, cause));
    fault_set_reason(error, fault_reason(cause));
}

/* A 0.1.0 service sends no reason code, so only its message can tell. */
static bool means_deleted(const char *reason_code, const char *message)
{
    if (reason_code && *reason_code)
        return g_str_equal(reason_code, REASON_TASK_DELETED);
    return strstr(message, REASON_TASK_DELETED_WORDS) != NULL;
}

/* If `*cause` is a refused token, and the file now holds another, switches to that and clears
 * `*cause`. Every call is safe to repeat after such a refusal. */
static bool reload_token(Cloud *cloud, GError **cause)
{
    if (!cloud->token_path || !fault_is(*cause, FAULT_UNAUTHENTICATED))
        return false;
    g_autoptr(Arena) arena = arena_new();
    char *token = file_read_text(arena, cloud->token_path, 1, NULL);
    if (!token || !g_regex_match_simple("\\A[!-~]+\\z", g_strstrip(token), G_REGEX_RAW, 0))
        return false;
    if (!rpc_client_set_token(cloud->client, token))
        return false;
    g_clear_error(cause);
    return true;
}

void *cloud_call(Cloud *cloud, Arena *arena, const char *method, const ProtobufCMessage *request,
                 const ProtobufCMessageDescriptor *response_type, Deadline deadline, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autofree char *path = g_strconcat("/whytap.v1.", method, NULL);
    void *response =
        rpc_client_call(cloud->client, arena, path, request, response_type, deadline, &cause);
    if (!response && reload_token(cloud, &cause))
        response =
            rpc_client_call(cloud->client, arena, path, request, response_type, deadline, &cause);
    if (!response)
        explain(error, cloud, cause);
    return response;
}

bool cloud_check(Cloud *cloud, Deadline deadline, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) cause = NULL;
    g_autoptr(RpcStream) empty = rpc_stream_new(cloud->client, REPORT);
    if (rpc_stream_close(empty, deadline, &cause))
        rpc_stream_receive(empty, arena, &pb__report_response__descriptor, deadline, &cause);
    if (cause)
        explain(error, cloud, cause);
    return !cause;
}

/* Any role may call GetTask, so PERMISSION_DENIED is about the task and not the token. */
bool cloud_find_task(CloudTask *found, Cloud *cloud, const char *task_id, Deadline deadline,
                     GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) cause = NULL;
    Pb__GetTaskRequest *request = message_new(arena, &pb__get_task_request__descriptor);
    request->task_id = task_id;
    if (cloud_call(cloud, arena, "TaskService/GetTask", &request->base,
                   &pb__get_task_response__descriptor, deadline, &cause))
        *found = CLOUD_TASK_OURS;
    else if (fault_is(cause, FAULT_PERMISSION_DENIED))
        *found = CLOUD_TASK_TAKEN;
    else if (fault_is(cause, FAULT_NOT_FOUND))
        *found = means_deleted(fault_reason(cause), cause->message) ? CLOUD_TASK_TAKEN
                                                                    : CLOUD_TASK_UNKNOWN;
    else
        return fault_pass(error, &cause);
    return true;
}

static bool send_and_await(CloudRejection *rejections, Cloud *cloud, Arena *arena,
                           const GPtrArray *events, Deadline deadline, GError **error)
{
    for (guint i = 0; i < events->len; i++) {
        if (!rpc_stream_send(cloud->reports, events->pdata[i], deadline, error))
            return false;
    }
    const guint32 first = cloud->settled;
    while (cloud->settled - first < events->len) {
        const Pb__ReportResponse *response = rpc_stream_receive(
            cloud->reports, arena, &pb__report_response__descriptor, deadline, error);
        if (!response && *error)
            return false;
        if (!response)
            return FAULT(error, FAULT_UNAVAILABLE, "it ended the stream early");
        if (response->settled - first > events->len)
            return FAULT(error, FAULT_INTERNAL, "it acknowledged what was never sent");
        cloud->settled = response->settled;
        for (size_t i = 0; i < response->n_rejections; i++) {
            const Pb__Rejection *rejection = response->rejections[i];
            guint32 index = rejection->index - first;
            if (index < events->len)
                rejections[index] = (CloudRejection){
                    .message = rejection->reason,
                    .task_was_deleted = means_deleted(rejection->reason_code, rejection->reason)};
        }
    }
    return true;
}

static bool report_once(CloudRejection **rejections, Cloud *cloud, Arena *arena,
                        const GPtrArray *events, Deadline deadline, GError **error)
{
    if (!cloud->reports) {
        cloud->reports = rpc_stream_new(cloud->client, REPORT);
        cloud->settled = 0;
    }
    *rejections = ARENA_NEW(arena, CloudRejection, events->len);
    if (send_and_await(*rejections, cloud, arena, events, deadline, error))
        return true;
    cloud_close_stream(cloud);
    return false;
}

const CloudRejection *cloud_report(Cloud *cloud, Arena *arena, const GPtrArray *events,
                                   Deadline deadline, GError **error)
{
    g_autoptr(GError) cause = NULL;
    CloudRejection *rejections = NULL;
    if (report_once(&rejections, cloud, arena, events, deadline, &cause))
        return rejections;
    if (reload_token(cloud, &cause) &&
        report_once(&rejections, cloud, arena, events, deadline, &cause))
        return rejections;
    explain(error, cloud, cause);
    return NULL;
}

void cloud_close_stream(Cloud *cloud)
{
    g_clear_pointer(&cloud->reports, rpc_stream_free);
}

static bool watch_once(Cloud *cloud, const Pb__WatchTaskRequest *request, CloudWatcher *watcher,
                       void *context, Deadline deadline, GError **error)
{
    g_autoptr(RpcStream) stream = rpc_stream_new(cloud->client, "/whytap.v1.TaskService/WatchTask");
    if (!rpc_stream_send(stream, &request->base, deadline, error))
        return false;
    if (!rpc_stream_close(stream, deadline, error))
        return false;
    for (;;) {
        g_autoptr(Arena) arena = arena_new();
        const Pb__WatchTaskResponse *news = rpc_stream_receive(
            stream, arena, &pb__watch_task_response__descriptor, deadline, error);
        if (!news)
            return !*error;
        watcher(news, context);
    }
}

bool cloud_watch_task(Cloud *cloud, const char *task_id, int first_step, CloudWatcher *watcher,
                      void *context, Deadline deadline, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Pb__WatchTaskRequest *request = message_new(arena, &pb__watch_task_request__descriptor);
    request->task_id = task_id;
    request->first_step = first_step;
    g_autoptr(GError) cause = NULL;
    if (watch_once(cloud, request, watcher, context, deadline, &cause))
        return true;
    if (reload_token(cloud, &cause) &&
        watch_once(cloud, request, watcher, context, deadline, &cause))
        return true;
    explain(error, cloud, cause);
    return false;
}
