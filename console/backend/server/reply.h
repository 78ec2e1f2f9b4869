/* Responses, with the security headers that all of ours have. Private to this folder. */
#pragma once

#include "server/exchange.h"

/* A response with a copy of `text`. */
struct MHD_Response *reply_new(const char *text);

/* Queues `response`, and takes it over. */
enum MHD_Result reply_send(const HttpExchange *exchange, unsigned status, const char *content_type,
                           struct MHD_Response *response);

enum MHD_Result reply_text(const HttpExchange *exchange, unsigned status, const char *text);
