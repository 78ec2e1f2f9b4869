#include "skill_client/skill_client.h"

#include "base/fault.h"
#include "base/retry.h"

/* Every method is safe to repeat. A few tries carry it over to another replica. */
static void *call_cloud(const SkillClientCall *call, const char *method,
                        const ProtobufCMessage *request,
                        const ProtobufCMessageDescriptor *response_type, GError **error)
{
    Retry retry = {.first_ms = 50, .longest_ms = 200, .limit = 3};
    for (;;) {
        g_autoptr(GError) cause = NULL;
        void *response = cloud_call(call->skill_client->cloud, call->arena, method, request,
                                    response_type, call->deadline, &cause);
        if (response)
            return response;
        if (!fault_is(cause, FAULT_UNAVAILABLE) ||
            !retry_wait(&retry, call->deadline, RETRY_BY_POLICY)) {
            fault_pass(error, &cause);
            return NULL;
        }
    }
}

static SkillStoreCall skill_store_call(const SkillClientCall *call)
{
    return (SkillStoreCall){.skill_store = call->skill_client->skill_store,
                            .arena = call->arena,
                            .deadline = call->deadline,
                            .author = "this host",
                            .is_operator = call->is_by_hand};
}

#define DEFINE(name, Method, method)                                                         \
    SKILL_CLIENT_SIGNATURE(name, Method)                                                     \
    {                                                                                        \
        const SkillStoreCall local = skill_store_call(call);                                 \
        return local.skill_store ? skill_store_##name(&local, request, error)                \
                                 : call_cloud(call, "SkillService/" #Method, &request->base, \
                                              &pb__##method##_response__descriptor, error);  \
    }
SKILL_CLIENT_METHODS(DEFINE)
