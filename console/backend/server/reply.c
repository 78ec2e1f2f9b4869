#include "server/visit.h"

#include <string.h>

static const char *const always[][2] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; "
     "img-src 'self' blob:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
     "frame-ancestors 'none'; require-trusted-types-for 'script'"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"},
};

const char *visit_header(const Visit *visit, const char *name)
{
    return MHD_lookup_connection_value(visit->connection, MHD_HEADER_KIND, name);
}

struct MHD_Response *reply_new(const char *text)
{
    return MHD_create_response_from_buffer(strlen(text), (void *)text, MHD_RESPMEM_MUST_COPY);
}

enum MHD_Result reply_send(const Visit *visit, unsigned status, const char *content_type,
                           struct MHD_Response *response)
{
    for (size_t i = 0; i < G_N_ELEMENTS(always); i++)
        MHD_add_response_header(response, always[i][0], always[i][1]);
    MHD_add_response_header(response, "Content-Type", content_type);
    MHD_add_response_header(response, "Cache-Control",
                            MHD_get_response_header(response, "ETag") ? "no-cache" : "no-store");
    enum MHD_Result queued = MHD_queue_response(visit->connection, status, response);
    MHD_destroy_response(response);
    return queued;
}

enum MHD_Result reply_text(const Visit *visit, unsigned status, const char *text)
{
    return reply_send(visit, status, "text/plain; charset=utf-8",
                      reply_new(arena_printf(visit->arena, "%s\n", text)));
}
