/* Addresses of the form HOST:PORT, with an IPv6 host in brackets. */
#pragma once

#include "base/arena.h"

#include <netdb.h>
#include <stdbool.h>

/* Fails with INVALID_ARGUMENT; the message starts with "must be". */
bool rpc_address_check(const char *address, GError **error);

/* For an address that has passed. */
bool rpc_address_is_loopback(const char *address);

/* Likewise: its host, without brackets. */
char *rpc_address_host(Arena *arena, const char *address);

/* Likewise. Fails with UNAVAILABLE. */
const struct addrinfo *rpc_address_resolve(Arena *arena, const char *address, GError **error);
