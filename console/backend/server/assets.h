/* The files of the page, which are compiled in. Private to this folder. */
#pragma once

#include "server/exchange.h"

enum MHD_Result assets_serve_file(HttpExchange *exchange);
enum MHD_Result assets_serve_page(HttpExchange *exchange);
