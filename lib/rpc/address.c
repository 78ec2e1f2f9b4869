#include "rpc/address.h"

#include "base/fault.h"

#include <string.h>

bool rpc_address_check(const char *address, GError **error)
{
    if (!g_regex_match_simple("\\A([\\w.-]+|\\[[[:xdigit:]:.]+\\]):\\d+\\z", address, G_REGEX_RAW,
                              0) ||
        !g_ascii_string_to_unsigned(strrchr(address, ':') + 1, 10, 0, G_MAXUINT16, NULL, NULL))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "must be HOST:PORT with no scheme, such as 127.0.0.1:50051");
    return true;
}

bool rpc_address_is_loopback(const char *address)
{
    return g_regex_match_simple("\\A(localhost|\\[::1\\]|127(\\.\\d+){3}):", address, 0, 0);
}

char *rpc_address_host(Arena *arena, const char *address)
{
    const char *colon = strrchr(address, ':');
    size_t bracket = address[0] == '[';
    return arena_copy(arena, address + bracket, (size_t)(colon - address) - 2 * bracket);
}

const struct addrinfo *rpc_address_resolve(Arena *arena, const char *address, GError **error)
{
    const char *colon = strrchr(address, ':');
    const char *host = rpc_address_host(arena, address);
    struct addrinfo *found = NULL;
    if (getaddrinfo(host, colon + 1, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found) != 0)
        return FAULT_NULL(error, FAULT_UNAVAILABLE, "cannot find the address of %s", host);
    return arena_adopt(arena, found, (GDestroyNotify)freeaddrinfo);
}
