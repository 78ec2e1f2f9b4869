#include "app/commands.h"
#include "base/fault.h"

#include <stdio.h>

static int target_migration(const CloudSettings *settings)
{
    return settings->migrate_to ? (int)settings->migrate_to : store_latest_migration();
}

static const char *database_url(Arena *arena, const CloudSettings *settings)
{
    return settings->database ? settings->database
                              : arena_printf(arena, "%s/whytap/cloud.db", g_get_user_data_dir());
}

Store *database_open_unmigrated(Arena *arena, const CloudSettings *settings)
{
    return arena_adopt(arena, store_new(database_url(arena, settings)), (GDestroyNotify)store_free);
}

Store *database_open(Arena *arena, const CloudSettings *settings, GError **error)
{
    Store *store = database_open_unmigrated(arena, settings);
    if (store_migrate(store, target_migration(settings), error))
        return store;
    g_prefix_error(error, "%s: ",
                   fault_is(*error, FAULT_INVALID_ARGUMENT) && settings->migrate_to
                       ? "--to"
                       : DATABASE_UNUSABLE);
    return NULL;
}

Store *database_open_existing(Arena *arena, const CloudSettings *settings, GError **error)
{
    const char *url = database_url(arena, settings);
    if (!sql_is_postgresql(url) && !g_file_test(url, G_FILE_TEST_EXISTS))
        return FAULT_NULL(error, FAULT_NOT_FOUND,
                          "there is no database %s; name one with --database or WHYTAP_DATABASE",
                          url);
    return database_open(arena, settings, error);
}

ExitCode command_migrate(Arena *arena, const void *values, const char *operand G_GNUC_UNUSED,
                         GError **error)
{
    const CloudSettings *settings = values;
    if (!database_open(arena, settings, error))
        return cli_exit_code(*error);
    printf("The database is at migration %d of %d.\n", target_migration(settings),
           store_latest_migration());
    return EXIT_DONE;
}
