/* One request, and the functions that answer it. Private to this folder. */
#pragma once

#include "request/route.h"
#include "rpc/client.h"
#include "server/server.h"

#include <microhttpd.h>

/* A browser's connection has a thread, and one connection to the cloud for its latest token. */
typedef struct {
    RpcClient *client;
    char *token;
} Line;

typedef struct {
    Arena *arena; /* lives until the response has been sent */
    struct MHD_Connection *connection;
    const ConsoleSetup *setup;
    Line *line;
    Route route;
    GString *body;
} Visit;

/* How long a connection may be silent, unless it is we who keep it waiting. */
enum { VISIT_IDLE_SECONDS = 30 };

/* NULL if the request has none. */
const char *visit_header(const Visit *visit, const char *name);

/* Each queues a response, which has the headers that all of ours have. The first takes over
 * `response`. */
enum MHD_Result reply_send(const Visit *visit, unsigned status, const char *content_type,
                           struct MHD_Response *response);
enum MHD_Result reply_text(const Visit *visit, unsigned status, const char *text);

/* A response with a copy of `text`. */
struct MHD_Response *reply_new(const char *text);

enum MHD_Result assets_serve_file(Visit *visit);
enum MHD_Result assets_serve_page(Visit *visit);

enum MHD_Result entrance_sign_in(Visit *visit);
enum MHD_Result entrance_use_link(Visit *visit);
enum MHD_Result entrance_sign_out(Visit *visit);

/* The token of whoever is signed in. Fails with UNAUTHENTICATED. */
const char *entrance_token(const Visit *visit, GError **error);

enum MHD_Result relay_call(Visit *visit);

/* The line's client, which now calls with `token`. */
RpcClient *relay_client(const Visit *visit, const char *token);

/* Has no time, and is cancelled when the browser hangs up or the Console stops. */
Deadline relay_patience(Visit *visit);

void relay_free_line(Line *line);
