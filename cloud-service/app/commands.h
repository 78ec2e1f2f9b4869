/* The commands that main.c lists, and what they share. `values` is a CloudSettings. */
#pragma once

#include "app/settings.h"
#include "cli/cli.h"
#include "store/store.h"

ExitCode command_serve(Arena *arena, const void *values, const char *operand, GError **error);
ExitCode command_health(Arena *arena, const void *values, const char *operand, GError **error);
ExitCode command_migrate(Arena *arena, const void *values, const char *operand, GError **error);
ExitCode command_export(Arena *arena, const void *values, const char *operand, GError **error);
ExitCode command_import(Arena *arena, const void *values, const char *operand, GError **error);
ExitCode command_queue_pause(Arena *arena, const void *values, const char *operand, GError **error);
ExitCode command_queue_resume(Arena *arena, const void *values, const char *operand,
                              GError **error);
ExitCode command_spend(Arena *arena, const void *values, const char *operand, GError **error);
ExitCode command_budget_set(Arena *arena, const void *values, const char *project, GError **error);
ExitCode command_budget_remove(Arena *arena, const void *values, const char *project,
                               GError **error);
ExitCode command_price_set(Arena *arena, const void *values, const char *model, GError **error);
ExitCode command_price_list(Arena *arena, const void *values, const char *operand, GError **error);
ExitCode command_price_remove(Arena *arena, const void *values, const char *model, GError **error);
ExitCode command_token_create(Arena *arena, const void *values, const char *operand,
                              GError **error);
ExitCode command_token_list(Arena *arena, const void *values, const char *operand, GError **error);
ExitCode command_token_rotate(Arena *arena, const void *values, const char *name, GError **error);
ExitCode command_token_revoke(Arena *arena, const void *values, const char *name, GError **error);

/* The store that the settings name, migrated as far as they say. */
Store *database_open(Arena *arena, const CloudSettings *settings, GError **error);

/* The same, but a SQLite file that is not there is a mistake. */
Store *database_open_existing(Arena *arena, const CloudSettings *settings, GError **error);

/* The store as it is, for a command that only reads. It connects when it is first used. */
Store *database_open_unmigrated(Arena *arena, const CloudSettings *settings);

#define DATABASE_UNUSABLE "cannot use the database (--database, WHYTAP_DATABASE)"
