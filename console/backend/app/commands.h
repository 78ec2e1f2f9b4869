/* The commands that main.c lists. `values` is a ConsoleSettings. */
#pragma once

#include "app/settings.h"
#include "cli/cli.h"

ExitCode command_serve(Arena *arena, const void *values, const char *operand, GError **error);
ExitCode command_health(Arena *arena, const void *values, const char *operand, GError **error);
