#include "rpc/core.h"

#include <grpc/support/log.h>

#ifdef HAVE_GPR_SET_LOG_FUNCTION
/* Whatever matters in gRPC's log also comes back as a status. */
static void log_as_debug(gpr_log_func_args *entry)
{
    g_debug("gRPC: %s", entry->message);
}
#endif

void rpc_core_start(void)
{
#ifdef HAVE_GPR_SET_LOG_FUNCTION
    gpr_set_log_function(log_as_debug);
#endif
    grpc_init();
}

void rpc_core_stop(void)
{
    grpc_shutdown_blocking();
}

gpr_timespec rpc_core_time(gint64 milliseconds)
{
    if (milliseconds >= G_MAXINT)
        return gpr_inf_future(GPR_CLOCK_MONOTONIC);
    if (milliseconds == 0) /* "now" would be rounded up to the next millisecond */
        return gpr_inf_past(GPR_CLOCK_MONOTONIC);
    return gpr_time_add(gpr_now(GPR_CLOCK_MONOTONIC),
                        gpr_time_from_millis(milliseconds, GPR_TIMESPAN));
}

char *rpc_core_string(grpc_slice slice)
{
    size_t length = GRPC_SLICE_LENGTH(slice);
    return g_strndup(length > 0 ? (const char *)GRPC_SLICE_START_PTR(slice) : "", length);
}

char *rpc_core_metadata(const grpc_metadata_array *metadata, const char *key)
{
    for (size_t i = 0; i < metadata->count; i++) {
        if (grpc_slice_str_cmp(metadata->metadata[i].key, key) == 0)
            return rpc_core_string(metadata->metadata[i].value);
    }
    return NULL;
}
