#include "store/spend.h"

#include "base/fault.h"
#include "message/message.h"
#include "store/audit.h"
#include "store/spend_tally.h"

#include <string.h>

enum { DEFAULT_DAYS = 30, MOST_DAYS = 366 };

#define TODAY "whytap_now() / 86400000000"
#define TOTAL(expression) "CAST(sum(" expression ") AS BIGINT)"
#define PRICED(tokens, price) "CAST(" tokens " AS DOUBLE PRECISION) * " price
#define PRICED_SPEND " FROM spend LEFT JOIN model_price USING (model)"

// clang-format off
/* Of the rows whose model has a price; NULL if none has. */
#define TOTAL_COST "CAST(round(sum("                                  \
    PRICED("input_tokens - cached_input_tokens", "input_price") " + " \
    PRICED("cached_input_tokens", "cached_input_price") " + "         \
    PRICED("output_tokens", "output_price") ") / 1000000) AS BIGINT)"
// clang-format on

static double to_currency(gint64 amount)
{
    return (double)amount / SPEND_MONEY_SCALE;
}

const char *spend_format_money(Arena *arena, gint64 amount)
{
    char *text = arena_printf(arena, "%" G_GINT64_FORMAT ".%06d", amount / SPEND_MONEY_SCALE,
                              (int)(amount % SPEND_MONEY_SCALE));
    for (size_t end = strlen(text); text[end - 1] == '0' && text[end - 3] != '.'; end--)
        text[end - 1] = '\0';
    return text;
}

bool store_read_budget(Pb__DailyBudget **budget, Store *store, Arena *arena, const char *project,
                       GError **error)
{
    *budget = NULL;
    const SqlRows *limits =
        sql_pool_query(store->pool, arena,
                       "SELECT daily_tokens, daily_cost FROM project_budget WHERE project = $1",
                       SQL_PARAMS(sql_text(project)), error);
    if (!limits)
        return false;
    if (limits->count == 0)
        return true;
    const SqlRows *used = sql_pool_query(
        store->pool, arena,
        "SELECT " TOTAL("input_tokens + output_tokens") ", " TOTAL_COST PRICED_SPEND
                                                        " WHERE project = $1 AND day = " TODAY,
        SQL_PARAMS(sql_text(project)), error);
    if (!used)
        return false;

    SqlValue token_limit = limits->cells[0], cost_limit = limits->cells[1];
    gint64 tokens = used->cells[0].integer, cost = used->cells[1].integer;
    Pb__DailyBudget *found = *budget = message_new(arena, &pb__daily_budget__descriptor);
    found->tokens_today = (guint64)tokens;
    found->cost_today = to_currency(cost);
    if (!token_limit.is_null) {
        found->nullable_daily_tokens_case = PB__DAILY_BUDGET__NULLABLE_DAILY_TOKENS_DAILY_TOKENS;
        found->daily_tokens = (guint64)token_limit.integer;
        found->spent |= tokens >= token_limit.integer;
    }
    if (!cost_limit.is_null) {
        found->nullable_daily_cost_case = PB__DAILY_BUDGET__NULLABLE_DAILY_COST_DAILY_COST;
        found->daily_cost = to_currency(cost_limit.integer);
        found->spent |= cost >= cost_limit.integer;
    }
    return true;
}

static Pb__SpendRow *read_spend_row(Arena *arena, const SqlValue *cells)
{
    Pb__SpendRow *row = message_new(arena, &pb__spend_row__descriptor);
    row->submitter = cells[0].bytes;
    row->model = cells[1].bytes;
    row->input_tokens = (guint64)cells[2].integer;
    row->output_tokens = (guint64)cells[3].integer;
    row->cached_input_tokens = (guint64)cells[4].integer;
    if (!cells[5].is_null) {
        row->nullable_cost_case = PB__SPEND_ROW__NULLABLE_COST_COST;
        row->cost = to_currency(cells[5].integer);
    }
    return row;
}

Pb__GetSpendResponse *store_get_spend(Store *store, Viewer viewer, Arena *arena,
                                      const Pb__GetSpendRequest *request, GError **error)
{
    if (!viewer_check_sees_all(viewer, error))
        return NULL;
    if (request->days > MOST_DAYS)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT, "days must be at most %d", MOST_DAYS);
    const SqlRows *rows = sql_pool_query(
        store->pool, arena,
        "SELECT submitter, model, " TOTAL("input_tokens") ", " TOTAL("output_tokens") ", " //
        TOTAL("cached_input_tokens") ", " TOTAL_COST PRICED_SPEND
                                     " WHERE project = $1 AND day > " TODAY
                                     " - $2 GROUP BY submitter, model"
                                     " ORDER BY sum(input_tokens + output_tokens) DESC, 1, 2 LIMIT "
                                     "1000",
        SQL_PARAMS(sql_text(viewer.project),
                   sql_integer(request->days ? request->days : DEFAULT_DAYS)),
        error);
    if (!rows)
        return NULL;
    GPtrArray *list = arena_list(arena);
    for (size_t i = 0; i < rows->count; i++)
        g_ptr_array_add(list, read_spend_row(arena, sql_row(rows, i)));
    Pb__GetSpendResponse *response = message_new(arena, &pb__get_spend_response__descriptor);
    MESSAGE_SET_LIST(response, rows, list);
    if (!store_read_budget(&response->budget, store, arena, viewer.project, error))
        return NULL;
    return response;
}

static bool write_tally(Sql *sql, void *tally, GError **error)
{
    return spend_tally_write(tally, sql, error);
}

bool store_add_spend(Store *store, Viewer viewer, const Pb__PlanResponse *answer, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    SpendTally *tally = spend_tally_new(arena);
    Spender spender = {viewer.project, viewer.name, g_get_real_time()};
    spend_tally_add(tally, spender, answer->model, answer->usage);
    for (size_t i = 0; i < answer->n_misses; i++)
        spend_tally_add(tally, spender, answer->misses[i]->model, answer->misses[i]->usage);
    return store_transaction(store, write_tally, tally, error);
}

const SqlRows *store_list_projects(Store *store, Arena *arena, GError **error)
{
    return sql_pool_query(store->pool, arena,
                          "SELECT project FROM token UNION SELECT project FROM spend ORDER BY 1",
                          SQL_NO_PARAMS, error);
}

/* One statement from the command line, with its entry in the audit log. */
typedef struct {
    const char *statement;
    SqlParams values;
    const char *if_no_row; /* the NOT_FOUND error if it returns none; NULL if that is fine */
    AuditEntry entry;
} Change;

static bool apply_change(Sql *sql, void *context, GError **error)
{
    const Change *change = context;
    g_autoptr(Arena) arena = arena_new();
    const SqlRows *rows = sql_query(sql, arena, change->statement, change->values, error);
    if (!rows)
        return false;
    if (rows->count == 0 && change->if_no_row)
        return FAULT(error, FAULT_NOT_FOUND, "%s", change->if_no_row);
    return audit_write(sql, change->entry, error);
}

static SqlValue limit_value(gint64 limit)
{
    return limit == SPEND_NO_LIMIT ? sql_null(SQL_INTEGER) : sql_integer(limit);
}

bool store_set_budget(Store *store, const char *project, gint64 daily_tokens, gint64 daily_cost,
                      GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    GString *detail = arena_string(arena);
    if (daily_tokens != SPEND_NO_LIMIT)
        g_string_append_printf(detail, "%" G_GINT64_FORMAT " tokens", daily_tokens);
    if (daily_cost != SPEND_NO_LIMIT)
        g_string_append_printf(detail, "%scost %s", detail->len ? ", " : "",
                               spend_format_money(arena, daily_cost));
    Change change = {
        "INSERT INTO project_budget SELECT project, $2, $3 FROM token WHERE project = $1 LIMIT 1"
        " ON CONFLICT (project) DO UPDATE SET daily_tokens = $2, daily_cost = $3 RETURNING 1",
        SQL_PARAMS(sql_text(project), limit_value(daily_tokens), limit_value(daily_cost)),
        "no token belongs to that project; `cloud-service token list` shows the projects",
        {project, AUDIT_COMMAND_LINE, "budget.set", project, detail->str},
    };
    return store_transaction(store, apply_change, &change, error);
}

bool store_remove_budget(Store *store, const char *project, GError **error)
{
    Change change = {
        "DELETE FROM project_budget WHERE project = $1 RETURNING 1",
        SQL_PARAMS(sql_text(project)),
        "that project has no budget; `cloud-service spend` shows the budgets",
        {project, AUDIT_COMMAND_LINE, "budget.remove", project, NULL},
    };
    return store_transaction(store, apply_change, &change, error);
}

bool store_set_price(Store *store, ModelPrice price, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const char *detail = arena_printf(
        arena, "input %s, output %s, cached input %s", spend_format_money(arena, price.input),
        spend_format_money(arena, price.output), spend_format_money(arena, price.cached_input));
    Change change = {
        "INSERT INTO model_price VALUES ($1, $2, $3, $4) ON CONFLICT (model)"
        " DO UPDATE SET input_price = $2, output_price = $3, cached_input_price = $4",
        SQL_PARAMS(sql_text(price.model), sql_integer(price.input), sql_integer(price.output),
                   sql_integer(price.cached_input)),
        NULL,
        {NULL, AUDIT_COMMAND_LINE, "price.set", price.model, detail},
    };
    return store_transaction(store, apply_change, &change, error);
}

bool store_remove_price(Store *store, const char *model, GError **error)
{
    Change change = {
        "DELETE FROM model_price WHERE model = $1 RETURNING 1",
        SQL_PARAMS(sql_text(model)),
        "that model has no price; `cloud-service price list` shows the prices",
        {NULL, AUDIT_COMMAND_LINE, "price.remove", model, NULL},
    };
    return store_transaction(store, apply_change, &change, error);
}

GPtrArray *store_list_prices(Store *store, Arena *arena, GError **error)
{
    const SqlRows *rows = sql_pool_query(
        store->pool, arena,
        "SELECT model, input_price, output_price, cached_input_price FROM model_price ORDER BY 1",
        SQL_NO_PARAMS, error);
    if (!rows)
        return NULL;
    GPtrArray *prices = arena_list(arena);
    for (size_t i = 0; i < rows->count; i++) {
        const SqlValue *row = sql_row(rows, i);
        ModelPrice *price = ARENA_NEW(arena, ModelPrice, 1);
        *price = (ModelPrice){row[0].bytes, row[1].integer, row[2].integer, row[3].integer};
        g_ptr_array_add(prices, price);
    }
    return prices;
}
