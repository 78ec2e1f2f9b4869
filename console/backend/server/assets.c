#include "server/assets.h"

#include "base/embedded.h"
#include "server/reply.h"

#include <string.h>

extern const EmbeddedFile console_page[];

static const char *const media_types[][2] = {
    {".css", "text/css; charset=utf-8"},
    {".html", "text/html; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".svg", "image/svg+xml"},
    {".woff2", "font/woff2"},
};

static const EmbeddedFile *find(const char *name)
{
    const EmbeddedFile *file = console_page;
    while (file->name && !g_str_equal(file->name, name))
        file++;
    return file->name ? file : NULL;
}

static const char *media_type(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(media_types); i++) {
        if (g_str_has_suffix(name, media_types[i][0]))
            return media_types[i][1];
    }
    return "application/octet-stream";
}

static enum MHD_Result serve(const HttpExchange *exchange, const char *name)
{
    const char *encodings = exchange_header(exchange, "Accept-Encoding");
    const EmbeddedFile *packed = encodings && strstr(encodings, "gzip")
                                     ? find(arena_printf(exchange->arena, "%s.gz", name))
                                     : NULL;
    const EmbeddedFile *file = packed ? packed : find(name);
    if (!file)
        return reply_text(exchange, MHD_HTTP_NOT_FOUND, "There is no such file.");

    g_autofree char *digest =
        g_compute_checksum_for_data(G_CHECKSUM_MD5, (const guchar *)file->data, file->size);
    const char *tag = arena_printf(exchange->arena, "\"%s\"", digest);
    bool is_cached = g_strcmp0(exchange_header(exchange, "If-None-Match"), tag) == 0;
    struct MHD_Response *response =
        MHD_create_response_from_buffer(file->size, (void *)file->data, MHD_RESPMEM_PERSISTENT);
    MHD_add_response_header(response, "ETag", tag);
    MHD_add_response_header(response, "Vary", "Accept-Encoding");
    if (packed)
        MHD_add_response_header(response, "Content-Encoding", "gzip");
    return reply_send(exchange, is_cached ? MHD_HTTP_NOT_MODIFIED : MHD_HTTP_OK, media_type(name),
                      response);
}

enum MHD_Result assets_serve_file(HttpExchange *exchange)
{
    return serve(exchange, exchange->route.name);
}

/* The script reads the address, and shows what it names. */
enum MHD_Result assets_serve_page(HttpExchange *exchange)
{
    return serve(exchange, "index.html");
}
