#include "api/claim_gate.h"

#include "base/monitor.h"

struct ClaimGate {
    Monitor monitor;
    GHashTable *taken;
};

ClaimGate *claim_gate_new(void)
{
    ClaimGate *gate = g_new(ClaimGate, 1);
    monitor_init(&gate->monitor);
    gate->taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return gate;
}

void claim_gate_free(ClaimGate *gate)
{
    g_hash_table_unref(gate->taken);
    monitor_clear(&gate->monitor);
    g_free(gate);
}

bool claim_gate_enter(ClaimGate *gate, const char *kind, Deadline deadline)
{
    MONITOR_HOLD(&gate->monitor);
    while (g_hash_table_contains(gate->taken, kind)) {
        if (!monitor_wait(&gate->monitor, deadline))
            return false;
    }
    return g_hash_table_add(gate->taken, g_strdup(kind));
}

void claim_gate_leave(ClaimGate *gate, const char *kind)
{
    MONITOR_HOLD(&gate->monitor);
    g_hash_table_remove(gate->taken, kind);
    monitor_notify(&gate->monitor);
}
