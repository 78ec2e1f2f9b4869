#include "app/commands.h"
#include "base/json_doc.h"
#include "base/text.h"
#include "message/timestamp.h"
#include "store/tokens.h"

#include <stdio.h>
#include <string.h>

ExitCode command_token_create(Arena *arena, const void *values, const char *operand G_GNUC_UNUSED,
                              GError **error)
{
    const CloudSettings *settings = values;
    Store *store = database_open(arena, settings, error);
    const char *token =
        store ? store_create_token(store, arena, settings->name, settings->role, error) : NULL;
    if (!token)
        return cli_exit_code(*error);
    puts(token);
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

static const char *revoked_at(Arena *arena, const TokenInfo *token)
{
    return token->revoked_at ? timestamp_format(arena, token->revoked_at) : NULL;
}

static void print_json(Arena *arena, const GPtrArray *tokens)
{
    json_t *list = json_array();
    for (guint i = 0; i < tokens->len; i++) {
        const TokenInfo *token = tokens->pdata[i];
        json_array_append_new(list,
                              json_pack("{ss ss ss ss?}", "name", token->name, "role", token->role,
                                        "created_at", timestamp_format(arena, token->created_at),
                                        "revoked_at", revoked_at(arena, token)));
    }
    puts(json_doc_dump(arena, json_doc_adopt(arena, json_pack("{so}", "tokens", list))));
}

static void print_table(Arena *arena, const GPtrArray *tokens)
{
    int width = (int)strlen("NAME");
    for (guint i = 0; i < tokens->len; i++)
        width = MAX(width, (int)strlen(((const TokenInfo *)tokens->pdata[i])->name));
    printf("%-*s  %-8s  %-20s  %s\n", width, "NAME", "ROLE", "CREATED", "REVOKED");
    for (guint i = 0; i < tokens->len; i++) {
        const TokenInfo *token = tokens->pdata[i];
        const char *revoked = revoked_at(arena, token);
        printf("%-*s  %-8s  %-20s  %s\n", width, token->name, token->role,
               timestamp_format(arena, token->created_at), revoked ? revoked : "-");
    }
}

ExitCode command_token_list(Arena *arena, const void *values, const char *operand G_GNUC_UNUSED,
                            GError **error)
{
    const CloudSettings *settings = values;
    Store *store = database_open(arena, settings, error);
    const GPtrArray *tokens = store ? store_list_tokens(store, arena, error) : NULL;
    if (!tokens)
        return cli_exit_code(*error);
    (settings->json ? print_json : print_table)(arena, tokens);
    return EXIT_DONE;
}
