/* How --buffer-mib is divided. docs/limits.md has the same table. Private to this folder. */
#pragma once

#include <glib.h>

/* In bytes. The first three add up to the whole. */
typedef struct {
    size_t grpc, reports, reads;
    size_t token_reports, token_reads; /* the most of those that one token may use */
} MemoryShares;

static inline MemoryShares memory_shares(gint64 buffer_mib)
{
    const size_t whole = (size_t)buffer_mib << 20;
    return (MemoryShares){.grpc = whole / 2,
                          .reports = whole / 4,
                          .reads = whole / 4,
                          .token_reports = whole / 8,
                          .token_reads = whole / 8};
}
