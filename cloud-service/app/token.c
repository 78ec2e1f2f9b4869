#include "app/commands.h"
#include "base/json_doc.h"
#include "base/text.h"
#include "message/timestamp.h"
#include "store/tokens.h"

#include <stdio.h>
#include <string.h>

static gint64 lifetime_ms(const CloudSettings *settings)
{
    return settings->expires_days * (G_TIME_SPAN_DAY / G_TIME_SPAN_MILLISECOND);
}

ExitCode command_token_create(Arena *arena, const void *values, const char *operand G_GNUC_UNUSED,
                              GError **error)
{
    const CloudSettings *settings = values;
    Store *store = database_open(arena, settings, error);
    if (!store)
        return cli_exit_code(*error);
    const char *token = store_create_token(store, arena, settings->name, settings->role,
                                           settings->project, lifetime_ms(settings), error);
    if (!token)
        return cli_exit_code(*error);
    puts(token);
    return EXIT_DONE;
}

ExitCode command_token_rotate(Arena *arena, const void *values, const char *name, GError **error)
{
    const CloudSettings *settings = values;
    Store *store = database_open(arena, settings, error);
    if (!store)
        return cli_exit_code(*error);
    const char *token =
        store_rotate_token(store, arena, text_mend(arena, name, strlen(name)),
                           settings->overlap_seconds * 1000, lifetime_ms(settings), error);
    if (!token)
        return cli_exit_code(*error);
    puts(token);
    g_message("the old token of %s stops working within %" G_GINT64_FORMAT " seconds", name,
              settings->overlap_seconds);
    return EXIT_DONE;
}

ExitCode command_token_revoke(Arena *arena, const void *values, const char *name, GError **error)
{
    Store *store = database_open(arena, values, error);
    if (!store || !store_revoke_token(store, text_mend(arena, name, strlen(name)), error))
        return cli_exit_code(*error);
    g_message("revoked the token %s", name);
    return EXIT_DONE;
}

static const char *format_time(Arena *arena, gint64 time, const char *if_none)
{
    return time ? timestamp_format(arena, time) : if_none;
}

static void print_json(Arena *arena, const GPtrArray *tokens)
{
    json_t *list = json_array();
    for (guint i = 0; i < tokens->len; i++) {
        const TokenInfo *token = tokens->pdata[i];
        json_array_append_new(list,
                              json_pack("{ss ss ss ss ss? ss?}", "name", token->name, "role",
                                        token->role, "project", token->project, "created_at",
                                        timestamp_format(arena, token->created_at), "revoked_at",
                                        format_time(arena, token->revoked_at, NULL), "expires_at",
                                        format_time(arena, token->expires_at, NULL)));
    }
    puts(json_doc_dump(arena, json_doc_adopt(arena, json_pack("{so}", "tokens", list))));
}

static void print_table(Arena *arena, const GPtrArray *tokens)
{
    int width = (int)strlen("NAME"), project_width = (int)strlen("PROJECT");
    for (guint i = 0; i < tokens->len; i++) {
        const TokenInfo *token = tokens->pdata[i];
        width = MAX(width, (int)strlen(token->name));
        project_width = MAX(project_width, (int)strlen(token->project));
    }
    printf("%-*s  %-9s  %-*s  %-20s  %-20s  %s\n", width, "NAME", "ROLE", project_width, "PROJECT",
           "CREATED", "EXPIRES", "REVOKED");
    for (guint i = 0; i < tokens->len; i++) {
        const TokenInfo *token = tokens->pdata[i];
        printf("%-*s  %-9s  %-*s  %-20s  %-20s  %s\n", width, token->name, token->role,
               project_width, token->project, timestamp_format(arena, token->created_at),
               format_time(arena, token->expires_at, "-"),
               format_time(arena, token->revoked_at, "-"));
    }
}

ExitCode command_token_list(Arena *arena, const void *values, const char *operand G_GNUC_UNUSED,
                            GError **error)
{
    const CloudSettings *settings = values;
    const GPtrArray *tokens =
        store_list_tokens(database_open_unmigrated(arena, settings), arena, error);
    if (!tokens) {
        g_prefix_error(error, DATABASE_UNUSABLE ": ");
        return cli_exit_code(*error);
    }
    if (settings->json)
        print_json(arena, tokens);
    else
        print_table(arena, tokens);
    return EXIT_DONE;
}
