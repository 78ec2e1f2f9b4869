#include "base/fault.h"

typedef struct {
    char *reason;
} FaultPrivate;

static void fault_private_init(FaultPrivate *private)
{
    private->reason = NULL;
}

static void fault_private_copy(const FaultPrivate *from, FaultPrivate *to)
{
    to->reason = g_strdup(from->reason);
}

static void fault_private_clear(FaultPrivate *private)
{
    g_free(private->reason);
}

/* Defines fault_quark and fault_get_private. */
G_DEFINE_EXTENDED_ERROR(Fault, fault)

/* The first call registers the domain, and takes no lock, so it must come before any thread. */
__attribute__((constructor)) static void register_domain(void)
{
    fault_quark();
}

bool fault_is(const GError *error, Fault code)
{
    return g_error_matches(error, fault_quark(), (int)code);
}

void fault_set_reason(GError **error, const char *reason)
{
    if (!error || !*error || (*error)->domain != fault_quark())
        return;
    FaultPrivate *private = fault_get_private(*error);
    g_free(private->reason);
    private->reason = g_strdup(reason);
}

const char *fault_reason(const GError *error)
{
    if (!error || error->domain != fault_quark())
        return NULL;
    return fault_get_private(error)->reason;
}

bool fault_has_reason(const GError *error, const char *reason)
{
    return g_strcmp0(fault_reason(error), reason) == 0;
}
