#include "app/commands.h"
#include "http/http.h"
#include "http/url.h"

#include <stdio.h>

enum { TIMEOUT_MS = 10000, REPLY_LIMIT = 1 << 20 };

ExitCode command_health(Arena *arena, const void *values, const char *operand G_GNUC_UNUSED,
                        GError **error)
{
    const ConsoleSettings *settings = values;
    g_autoptr(HttpClient) client = http_client_new();
    HttpRequest request = {.method = "GET",
                           .url = url_join(arena, settings->url, "/healthz"),
                           .reply_limit = REPLY_LIMIT};
    const HttpReply *reply =
        http_send(client, arena, &request, deadline_within(DEADLINE_NEVER, TIMEOUT_MS), error);
    if (!reply) {
        g_prefix_error(error, "no answer from %s: ", url_for_display(arena, settings->url));
        return EXIT_UNUSABLE;
    }
    bool is_serving = reply->status == 200 && g_str_equal(reply->body->str, "SERVING\n");
    puts(is_serving ? "SERVING" : "NOT_SERVING: what answered is not a Console");
    return is_serving ? EXIT_DONE : EXIT_UNUSABLE;
}
