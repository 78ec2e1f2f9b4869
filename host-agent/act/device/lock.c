/* A lock is a listening socket in Linux's abstract namespace. It needs no folder that all users can
 * write to, goes when its process does, and tells whoever connects which process that is.
 *
 * Capabilities that name no phone get whichever one Appium finds first. So that lock, "any", also
 * excludes those of named phones, whose holders each take one of a server's numbered slots too. */
#define _GNU_SOURCE /* NOLINT: for struct ucred */
#include "device/lock.h"

#include "base/fault.h"
#include "base/retry.h"
#include "driver/capabilities.h"
#include "http/url.h"

#include <errno.h>
#include <pwd.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define ANY_PHONE "any"

enum { SLOTS = 64, PASSWD_BUFFER_SIZE = 4096 };

/* One try at a phone's locks. */
typedef struct {
    Arena *arena; /* holds the sockets */
    const char *server;
    struct ucred holder; /* of the lock that was in the way; its pid is 0 if that is unknown */
} Attempt;

static struct sockaddr_un address_of(const Attempt *attempt, const char *name)
{
    g_autofree char *key = g_strconcat(attempt->server, " ", name, NULL);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    g_snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "whytap-device-%s", digest);
    return address;
}

static void close_socket(void *descriptor)
{
    close(*(int *)descriptor);
}

static int open_socket(Arena *arena)
{
    int *descriptor = ARENA_NEW(arena, int, 1);
    *descriptor = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (*descriptor >= 0)
        arena_adopt(arena, descriptor, close_socket);
    return *descriptor;
}

/* Also finds out who holds it. */
static bool is_held(Attempt *attempt, const char *name)
{
    g_autoptr(Arena) scratch = arena_new();
    const int descriptor = open_socket(scratch);
    const struct sockaddr_un address = address_of(attempt, name);
    if (descriptor < 0)
        return false;
    /* A holder accepts no connection, so its queue can fill up. */
    if (connect(descriptor, (const struct sockaddr *)&address, sizeof address) != 0)
        return errno == EAGAIN;
    socklen_t size = sizeof attempt->holder;
    getsockopt(descriptor, SOL_SOCKET, SO_PEERCRED, &attempt->holder, &size);
    return true;
}

/* False only if another has it. A system that allows no such socket gets no locking. */
static bool take(Attempt *attempt, const char *name)
{
    const int descriptor = open_socket(attempt->arena);
    const struct sockaddr_un address = address_of(attempt, name);
    if (descriptor >= 0 &&
        bind(descriptor, (const struct sockaddr *)&address, sizeof address) == 0 &&
        listen(descriptor, SOMAXCONN) == 0)
        return true;
    if (errno == EADDRINUSE)
        return false;
    g_warning("cannot lock the device against other commands: %s", g_strerror(errno));
    return true;
}

static const char *slot_name(Attempt *attempt, int slot)
{
    return arena_printf(attempt->arena, "slot %d", slot);
}

static bool take_named_phone(Attempt *attempt, const char *name)
{
    if (!take(attempt, name)) {
        is_held(attempt, name);
        return false;
    }
    for (int slot = 0; slot < SLOTS && !take(attempt, slot_name(attempt, slot)); slot++)
        continue;
    /* One process's own devices are told apart by whoever listed them. */
    return !is_held(attempt, ANY_PHONE) || attempt->holder.pid == getpid();
}

static bool take_any_phone(Attempt *attempt)
{
    if (!take(attempt, ANY_PHONE))
        return is_held(attempt, ANY_PHONE) && attempt->holder.pid == getpid();
    for (int slot = 0; slot < SLOTS; slot++) {
        if (is_held(attempt, slot_name(attempt, slot)) && attempt->holder.pid != getpid())
            return false;
    }
    return true;
}

/* Such as "host-agent serve". The other arguments may be private. */
static const char *command_of(Arena *arena, pid_t pid)
{
    g_autofree char *line = NULL;
    gsize size = 0;
    if (!g_file_get_contents(arena_printf(arena, "/proc/%d/cmdline", pid), &line, &size, NULL))
        return "host-agent";
    const char *command = line + MIN(strlen(line) + 1, size);
    if (!g_regex_match_simple("\\A[a-z]+\\z", command, G_REGEX_RAW, 0))
        return "host-agent";
    return arena_printf(arena, "host-agent %s", command);
}

static const char *describe_holder(Arena *arena, struct ucred holder)
{
    if (holder.pid == 0)
        return "another host-agent";
    struct passwd entry, *user = NULL;
    char buffer[PASSWD_BUFFER_SIZE];
    getpwuid_r(holder.uid, &entry, buffer, sizeof buffer, &user);
    return arena_printf(arena, "`%s` (process %d of user %s)", command_of(arena, holder.pid),
                        holder.pid, user ? user->pw_name : arena_printf(arena, "%u", holder.uid));
}

/* Phones of the two platforms never exclude each other. */
static const char *name_server(Arena *arena, const DeviceSettings *settings)
{
    GString *name = g_string_append(arena_string(arena), url_origin(arena, settings->url));
    g_string_replace(name, "//localhost:", "//127.0.0.1:", 1);
    g_string_replace(name, "//[::1]:", "//127.0.0.1:", 1);
    g_string_append_printf(name, " %s", capabilities_text(settings->capabilities, "platformName"));
    return g_string_ascii_down(name)->str;
}

bool device_reserve(Arena *arena, DeviceSettings *settings, Deadline stop, GError **error)
{
    if (settings->is_reserved || settings->driver ||
        !capabilities_ask_for_own_phone(settings->capabilities))
        return true;
    const char *phone = capabilities_phone_name(arena, settings->capabilities);
    const char *server = name_server(arena, settings);
    const Deadline patience = deadline_within(stop, settings->wait_seconds * 1000);
    Retry retry = {.first_ms = 50, .longest_ms = 500};
    const char *holder = NULL;
    do {
        Attempt attempt = {.arena = arena_new(), .server = server};
        if (phone ? take_named_phone(&attempt, phone) : take_any_phone(&attempt)) {
            arena_adopt(arena, attempt.arena, (GDestroyNotify)arena_free);
            settings->is_reserved = true;
            return true;
        }
        arena_free(attempt.arena);
        if (holder)
            continue;
        holder = describe_holder(arena, attempt.holder);
        if (settings->wait_seconds > 0)
            g_message("waiting for the device, which %s is using", holder);
    } while (retry_wait(&retry, patience, RETRY_BY_POLICY));

    if (!deadline_check(stop, error))
        return false;
    return FAULT(error, FAULT_UNAVAILABLE,
                 "the device is in use by %s; stop that, or wait longer with --device-wait%s",
                 holder, phone ? "" : "; with several phones, give each its appium:udid");
}
