#include "server/reply.h"

#include <string.h>

static const char *const security_headers[][2] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; "
     "img-src 'self' blob:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
     "frame-ancestors 'none'; require-trusted-types-for 'script'"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"},
};

struct MHD_Response *reply_new(const char *text)
{
    return MHD_create_response_from_buffer(strlen(text), (void *)text, MHD_RESPMEM_MUST_COPY);
}

enum MHD_Result reply_send(const HttpExchange *exchange, unsigned status, const char *content_type,
                           struct MHD_Response *response)
{
    for (size_t i = 0; i < G_N_ELEMENTS(security_headers); i++)
        MHD_add_response_header(response, security_headers[i][0], security_headers[i][1]);
    MHD_add_response_header(response, "Content-Type", content_type);
    MHD_add_response_header(response, "Cache-Control",
                            MHD_get_response_header(response, "ETag") ? "no-cache" : "no-store");
    enum MHD_Result queued = MHD_queue_response(exchange->connection, status, response);
    MHD_destroy_response(response);
    return queued;
}

enum MHD_Result reply_text(const HttpExchange *exchange, unsigned status, const char *text)
{
    return reply_send(exchange, status, "text/plain; charset=utf-8",
                      reply_new(arena_printf(exchange->arena, "%s\n", text)));
}
