/* The Console's HTTP server: the page, sign-in, and the page's calls to the cloud. */
#pragma once

#include "server/setup.h"

/* Serves until `arena` is freed, which `setup` must last for, and returns the port. Fails with
 * UNAVAILABLE, and returns 0. */
int console_server_start(Arena *arena, const ConsoleSetup *setup, GError **error);
