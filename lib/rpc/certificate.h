/* What gRPC does not tell about certificates. */
#pragma once

#include "base/arena.h"

/* When the first certificate in `pem` expires, in microseconds since 1970. 0 if it has none. */
gint64 rpc_certificate_expiry(const char *pem);

/* gRPC says only that a handshake failed. This makes one of its own with the server, and sends
 * nothing else. Returns why its certificate is not trusted, such as "certificate has expired", or
 * NULL if that is not the cause. `authority` is PEM, or NULL for the system's. */
const char *rpc_certificate_problem(const char *address, const char *authority);
