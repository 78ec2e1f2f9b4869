#include "store/spend_tally.h"

#include "base/text.h"
#include "store/spend.h"

#include <stdlib.h>
#include <string.h>

enum { SHARDS = 16 };

enum { PROJECT, DAY, SUBMITTER, MODEL, SHARD, INPUT, OUTPUT, CACHED_INPUT, WIDTH };

struct SpendTally {
    Arena *arena;
    int shard;
    GHashTable *rows; /* WIDTH values each, by their key as text */
};

SpendTally *spend_tally_new(Arena *arena)
{
    SpendTally *tally = ARENA_NEW(arena, SpendTally, 1);
    *tally = (SpendTally){arena, g_random_int_range(0, SHARDS), arena_text_table(arena)};
    return tally;
}

void spend_tally_add(SpendTally *tally, Spender spender, const char *model, const Pb__Usage *usage)
{
    if (!usage || (usage->input_tokens == 0 && usage->output_tokens == 0))
        return;
    model = text_shorten(tally->arena, model ? model : "", SPEND_LONGEST_MODEL, "");
    gint64 day = spender.time / G_TIME_SPAN_DAY;
    char *key = arena_printf(tally->arena, "%s %" G_GINT64_FORMAT " %s %s", spender.project, day,
                             spender.submitter, model);
    SqlValue *row = g_hash_table_lookup(tally->rows, key);
    if (!row) {
        row = ARENA_NEW(tally->arena, SqlValue, WIDTH);
        row[PROJECT] = sql_text(spender.project);
        row[DAY] = sql_integer(day);
        row[SUBMITTER] = sql_text(spender.submitter);
        row[MODEL] = sql_text(model);
        row[SHARD] = sql_integer(tally->shard);
        row[INPUT] = row[OUTPUT] = row[CACHED_INPUT] = sql_integer(0);
        g_hash_table_insert(tally->rows, key, row);
    }
    row[INPUT].integer += usage->input_tokens;
    row[OUTPUT].integer += usage->output_tokens;
    row[CACHED_INPUT].integer += MIN(usage->cached_input_tokens, usage->input_tokens);
}

static int compare_keys(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Every writer locks its rows in the same order, so none can deadlock. */
bool spend_tally_write(const SpendTally *tally, Sql *sql, GError **error)
{
    guint count;
    g_autofree void **keys = g_hash_table_get_keys_as_array(tally->rows, &count);
    qsort(keys, count, sizeof *keys, compare_keys);
    SqlRows *rows = sql_rows_new(tally->arena, count, WIDTH);
    for (guint i = 0; i < count; i++)
        memcpy(sql_row(rows, i), g_hash_table_lookup(tally->rows, keys[i]),
               WIDTH * sizeof(SqlValue));
    return sql_defer_over(
        sql, "INSERT INTO spend", rows,
        "ON CONFLICT (project, day, submitter, model, shard) DO UPDATE SET"
        " input_tokens = spend.input_tokens + excluded.input_tokens,"
        " output_tokens = spend.output_tokens + excluded.output_tokens,"
        " cached_input_tokens = spend.cached_input_tokens + excluded.cached_input_tokens",
        error);
}
