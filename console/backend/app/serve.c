#include "app/commands.h"
#include "base/log.h"
#include "base/stop.h"
#include "request/session.h"
#include "server/server.h"

#include <stdio.h>
#include <string.h>

static ConsoleLink *make_link(Arena *arena, const char *token)
{
    ConsoleLink *link = ARENA_NEW(arena, ConsoleLink, 1);
    *link = (ConsoleLink){session_new_secret(arena), token, ATOMIC_FLAG_INIT};
    return link;
}

ExitCode command_serve(Arena *arena, const void *values, const char *operand G_GNUC_UNUSED,
                       GError **error)
{
    const ConsoleSettings *settings = values;
    log_start_service(g_str_equal(settings->log_format, "json"));
    const char *host =
        arena_copy(arena, settings->listen, strrchr(settings->listen, ':') - settings->listen);
    ConsoleSetup setup = {
        .listen = rpc_server_endpoint(arena, settings->listen, &settings->security, error),
        .hostnames =
            arena_printf(arena, "%s,%s", host, settings->hostnames ? settings->hostnames : ""),
        .link = settings->link_token ? make_link(arena, settings->link_token) : NULL,
    };
    if (setup.listen)
        setup.cloud = rpc_client_endpoint(arena, settings->cloud, &settings->security, error);
    if (!setup.cloud)
        return EXIT_USAGE;

    g_autoptr(Stop) stop = stop_new();
    g_autoptr(Arena) serving = arena_new();
    int port = console_server_start(serving, &setup, error);
    if (port == 0) {
        g_prefix_error(error, "--listen: ");
        return EXIT_UNUSABLE;
    }
    const char *url =
        arena_printf(arena, "%s://%s:%d", setup.listen->uses_tls ? "https" : "http", host, port);
    /* A browser sends a fragment to nobody, so the code reaches no proxy's log. */
    if (setup.link) {
        printf("%s%s#once=%s\n", url, settings->link_path, setup.link->code);
        fflush(stdout);
    }
    g_message("listening on %s:%d; open %s", host, port, url);

    stop_wait(stop);
    g_message("stopping");
    return EXIT_DONE;
}
