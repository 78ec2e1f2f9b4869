/* The calls that a host makes to cloud-service. Only a refused token is retried here. A fault keeps
 * its status, and its message names the address and what to try. */
#pragma once

#include "base/deadline.h"
#include "event/event.h"
#include "rpc/security.h"

/* For one thread at a time. */
typedef struct Cloud Cloud;

/* Connects when it is first used. If the cloud refuses the token and `token_path` is not NULL, the
 * call is made once more with the token that the file then holds, if that is another. */
Cloud *cloud_new(const RpcEndpoint *endpoint, const char *token, const char *token_path);
void cloud_free(Cloud *cloud);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cloud, cloud_free)

/* A unary call of HostService: CLOUD_CALL(cloud, arena, Plan, plan, request, deadline, error). */
#define CLOUD_CALL(cloud, arena, Method, method, request, deadline, error)                        \
    ((Pb__##Method##Response *)cloud_call(cloud, arena, "HostService/" #Method, &(request)->base, \
                                          &pb__##method##_response__descriptor, deadline, error))
void *cloud_call(Cloud *cloud, Arena *arena, const char *method, const ProtobufCMessage *request,
                 const ProtobufCMessageDescriptor *response_type, Deadline deadline,
                 GError **error);

typedef enum {
    CLOUD_TASK_UNKNOWN,
    CLOUD_TASK_OURS,
    CLOUD_TASK_TAKEN, /* it is another host's, or queued, or deleted */
} CloudTask;

/* What the cloud has under this id. */
bool cloud_find_task(CloudTask *found, Cloud *cloud, const char *task_id, Deadline deadline,
                     GError **error);

/* Whether the cloud can be reached, and takes this token as a host's. */
bool cloud_check(Cloud *cloud, Deadline deadline, GError **error);

typedef struct {
    const char *message; /* NULL if the event is stored */
    bool task_was_deleted;
} CloudRejection;

/* Sends the events, and waits until all are settled. Returns one CloudRejection for each. After an
 * error, any of the events may or may not be stored. */
const CloudRejection *cloud_report(Cloud *cloud, Arena *arena, const GPtrArray *events,
                                   Deadline deadline, GError **error);

/* Ends the stream that cloud_report keeps open, for which the service keeps a thread. */
void cloud_close_stream(Cloud *cloud);

struct Pb__WatchTaskResponse;
typedef void CloudWatcher(const struct Pb__WatchTaskResponse *news, void *context);

/* Calls `watcher` with each message of WatchTask, which it borrows, until the task is over. */
bool cloud_watch_task(Cloud *cloud, const char *task_id, int first_step, CloudWatcher *watcher,
                      void *context, Deadline deadline, GError **error);
