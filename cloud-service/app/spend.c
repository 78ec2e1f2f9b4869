/* The commands for spend, budgets and prices. */
#include "store/spend.h"
#include "app/commands.h"
#include "base/fault.h"
#include "base/json_doc.h"
#include "base/text.h"
#include "event/event.h"
#include "message/message.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char *format_cost(Arena *arena, double cost)
{
    return spend_format_money(arena, llround(cost * SPEND_MONEY_SCALE));
}

static void print_budget(Arena *arena, const Pb__DailyBudget *budget)
{
    if (budget->nullable_daily_tokens_case)
        printf("  Today's budget: %" G_GUINT64_FORMAT " of %" G_GUINT64_FORMAT " tokens used.\n",
               budget->tokens_today, budget->daily_tokens);
    if (budget->nullable_daily_cost_case)
        printf("  Today's budget: a cost of %s of %s used.\n",
               format_cost(arena, budget->cost_today), format_cost(arena, budget->daily_cost));
    if (budget->spent)
        puts("  The budget is spent, so queued tasks wait.");
}

static void print_spend(Arena *arena, const char *project, const Pb__GetSpendResponse *spend)
{
    int width = (int)strlen("SUBMITTER");
    for (size_t i = 0; i < spend->n_rows; i++)
        width = MAX(width, (int)strlen(spend->rows[i]->submitter));
    printf("Project %s\n  %-*s  %12s  %12s  %12s  %12s  %s\n", project, width, "SUBMITTER", "INPUT",
           "CACHED", "OUTPUT", "COST", "MODEL");
    for (size_t i = 0; i < spend->n_rows; i++) {
        const Pb__SpendRow *row = spend->rows[i];
        printf("  %-*s  %12" G_GUINT64_FORMAT "  %12" G_GUINT64_FORMAT "  %12" G_GUINT64_FORMAT
               "  %12s  %s\n",
               width, *row->submitter ? row->submitter : "-", row->input_tokens,
               row->cached_input_tokens, row->output_tokens,
               row->nullable_cost_case ? format_cost(arena, row->cost) : "unknown",
               *row->model ? text_printable(arena, row->model) : "-");
    }
    if (spend->budget)
        print_budget(arena, spend->budget);
}

static json_t *budget_to_json(const Pb__DailyBudget *budget)
{
    json_t *tokens =
        budget->nullable_daily_tokens_case ? json_integer((json_int_t)budget->daily_tokens) : NULL;
    json_t *cost = budget->nullable_daily_cost_case ? json_real(budget->daily_cost) : NULL;
    return json_pack("{so? so? sI sf sb}", "daily_tokens", tokens, "daily_cost", cost,
                     "tokens_today", (json_int_t)budget->tokens_today, "cost_today",
                     budget->cost_today, "spent", budget->spent);
}

static json_t *spend_to_json(const Pb__GetSpendResponse *spend)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < spend->n_rows; i++) {
        const Pb__SpendRow *row = spend->rows[i];
        json_array_append_new(
            rows, json_pack("{ss ss sI sI sI so?}", "submitter", row->submitter, "model",
                            row->model, "input_tokens", (json_int_t)row->input_tokens,
                            "output_tokens", (json_int_t)row->output_tokens, "cached_input_tokens",
                            (json_int_t)row->cached_input_tokens, "cost",
                            row->nullable_cost_case ? json_real(row->cost) : NULL));
    }
    return json_pack("{so so?}", "rows", rows, "budget",
                     spend->budget ? budget_to_json(spend->budget) : NULL);
}

static bool report_spend(Arena *arena, const CloudSettings *settings, GError **error)
{
    Store *store = database_open_existing(arena, settings, error);
    if (!store)
        return false;
    const SqlRows *projects = store_list_projects(store, arena, error);
    if (!projects)
        return false;
    Pb__GetSpendRequest *request = message_new(arena, &pb__get_spend_request__descriptor);
    request->days = (guint32)settings->days;
    json_t *by_project = json_doc_adopt(arena, json_object());
    for (size_t i = 0; i < projects->count; i++) {
        const char *project = projects->cells[i].bytes;
        if (settings->project && !g_str_equal(settings->project, project))
            continue;
        const Pb__GetSpendResponse *spend =
            store_get_spend(store, VIEWER_PROJECT(project), arena, request, error);
        if (!spend)
            return false;
        json_object_set_new(by_project, project, spend_to_json(spend));
        if (!settings->json)
            print_spend(arena, project, spend);
    }
    if (settings->project && json_object_size(by_project) == 0)
        return FAULT(error, FAULT_NOT_FOUND,
                     "there is no project %s; `cloud-service token list` shows the projects",
                     settings->project);
    if (settings->json)
        puts(
            json_doc_dump(arena, json_doc_adopt(arena, json_pack("{sO}", "projects", by_project))));
    return true;
}

ExitCode command_spend(Arena *arena, const void *values, const char *operand G_GNUC_UNUSED,
                       GError **error)
{
    if (!report_spend(arena, values, error))
        return cli_exit_code(*error);
    return EXIT_DONE;
}

ExitCode command_budget_set(Arena *arena, const void *values, const char *project, GError **error)
{
    const CloudSettings *settings = values;
    if (!event_check_id_field("PROJECT", project, error))
        return EXIT_USAGE;
    if (!settings->daily_tokens && !settings->daily_cost) {
        g_set_error(error, fault_quark(), FAULT_INVALID_ARGUMENT,
                    "give --daily-tokens, --daily-cost or both; `budget remove` lifts a budget");
        return EXIT_USAGE;
    }
    gint64 tokens = settings->daily_tokens ? settings->daily_tokens : SPEND_NO_LIMIT;
    gint64 cost =
        settings->daily_cost ? settings_parse_money(settings->daily_cost) : SPEND_NO_LIMIT;
    Store *store = database_open_existing(arena, settings, error);
    if (!store || !store_set_budget(store, project, tokens, cost, error))
        return cli_exit_code(*error);
    Pb__DailyBudget *budget;
    if (!store_read_budget(&budget, store, arena, project, error))
        return cli_exit_code(*error);
    printf("Project %s\n", project);
    if (budget)
        print_budget(arena, budget);
    if (settings->daily_cost)
        g_message("--daily-cost counts only the models that `cloud-service price list` shows");
    return EXIT_DONE;
}

ExitCode command_budget_remove(Arena *arena, const void *values, const char *project,
                               GError **error)
{
    if (!event_check_id_field("PROJECT", project, error))
        return EXIT_USAGE;
    Store *store = database_open_existing(arena, values, error);
    if (!store || !store_remove_budget(store, project, error))
        return cli_exit_code(*error);
    g_message("removed the budget of %s", project);
    return EXIT_DONE;
}

static bool check_model(const char *model, GError **error)
{
    if (!*model || strlen(model) > SPEND_LONGEST_MODEL || !g_utf8_validate(model, -1, NULL))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "MODEL must be 1 to %d bytes of UTF-8, as `cloud-service spend` shows it",
                     SPEND_LONGEST_MODEL);
    return true;
}

ExitCode command_price_set(Arena *arena, const void *values, const char *model, GError **error)
{
    const CloudSettings *settings = values;
    if (!check_model(model, error))
        return EXIT_USAGE;
    ModelPrice price = {.model = model,
                        .input = settings_parse_money(settings->input_price),
                        .output = settings_parse_money(settings->output_price)};
    price.cached_input = price.input;
    if (settings->cached_input_price)
        price.cached_input = settings_parse_money(settings->cached_input_price);
    Store *store = database_open_existing(arena, settings, error);
    if (!store || !store_set_price(store, price, error))
        return cli_exit_code(*error);
    g_message("set the price of %s", model);
    return EXIT_DONE;
}

ExitCode command_price_list(Arena *arena, const void *values, const char *operand G_GNUC_UNUSED,
                            GError **error)
{
    Store *store = database_open_existing(arena, values, error);
    if (!store)
        return cli_exit_code(*error);
    const GPtrArray *prices = store_list_prices(store, arena, error);
    if (!prices)
        return cli_exit_code(*error);
    printf("%12s  %12s  %12s  %s\n", "INPUT", "CACHED", "OUTPUT", "MODEL");
    for (guint i = 0; i < prices->len; i++) {
        const ModelPrice *price = prices->pdata[i];
        printf("%12s  %12s  %12s  %s\n", spend_format_money(arena, price->input),
               spend_format_money(arena, price->cached_input),
               spend_format_money(arena, price->output), text_printable(arena, price->model));
    }
    return EXIT_DONE;
}

ExitCode command_price_remove(Arena *arena, const void *values, const char *model, GError **error)
{
    if (!check_model(model, error))
        return EXIT_USAGE;
    Store *store = database_open_existing(arena, values, error);
    if (!store || !store_remove_price(store, model, error))
        return cli_exit_code(*error);
    g_message("removed the price of %s", model);
    return EXIT_DONE;
}
