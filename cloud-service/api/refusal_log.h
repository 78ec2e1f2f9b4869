/* Writes refused calls to the audit log at a bounded rate: one entry a minute for each known token,
 * and one for all unknown tokens together. Private to this folder. */
#pragma once

#include "store/audit.h"

/* Any number of threads may use one at once. */
typedef struct RefusalLog RefusalLog;

RefusalLog *refusal_log_new(Store *store);
void refusal_log_free(RefusalLog *log);

/* `actor` is a stored token's name, or AUDIT_UNKNOWN. An entry says how many of that actor's
 * refusals were left out before it. A failure to write is only logged. */
void refusal_log_add(RefusalLog *log, const char *project, const char *actor, const char *method,
                     const char *why);
