/* Signing in and out. Only the cloud knows whether a token is valid. Private to this folder. */
#pragma once

#include "server/exchange.h"

enum MHD_Result sign_in_with_token(HttpExchange *exchange);
enum MHD_Result sign_in_with_link(HttpExchange *exchange);
enum MHD_Result sign_out(HttpExchange *exchange);

/* The token of whoever is signed in. Fails with UNAUTHENTICATED. */
const char *sign_in_token(const HttpExchange *exchange, GError **error);
