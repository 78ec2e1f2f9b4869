/* Forwards a gRPC-Web call to the cloud, and streams the responses back. A unary call is
 * a stream of one response, so this works for any method. Private to this folder. */
#pragma once

#include "server/exchange.h"

enum MHD_Result relay_call(HttpExchange *exchange);
