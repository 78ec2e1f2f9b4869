/* What projects spend on models, and the prices and budgets that apply. Days are UTC's. */
#pragma once

#include "store/viewer.h"
#include "whytap/v1/insight_service.pb-c.h"

enum {
    SPEND_MONEY_SCALE = 1000000, /* money is in millionths of the operator's currency */
    SPEND_LONGEST_MODEL = 200,   /* in bytes; a longer name is cut */
    SPEND_NO_LIMIT = -1,
};

/* Of the viewer's project. Fails with INVALID_ARGUMENT, naming the field. */
Pb__GetSpendResponse *store_get_spend(Store *store, Viewer viewer, Arena *arena,
                                      const Pb__GetSpendRequest *request, GError **error);

/* Counts an answer that is no task's record against the viewer. */
bool store_add_spend(Store *store, Viewer viewer, const Pb__PlanResponse *answer, GError **error);

/* The name of every project that has a token or any spend, one in each row, in order. */
const SqlRows *store_list_projects(Store *store, Arena *arena, GError **error);

/* Sets `*budget` to NULL if the project has none. */
bool store_read_budget(Pb__DailyBudget **budget, Store *store, Arena *arena, const char *project,
                       GError **error);

/* Replaces both limits. Either may be SPEND_NO_LIMIT. Fails with NOT_FOUND if no token has ever
 * belonged to the project. */
bool store_set_budget(Store *store, const char *project, gint64 daily_tokens, gint64 daily_cost,
                      GError **error);

/* Fails with NOT_FOUND. */
bool store_remove_budget(Store *store, const char *project, GError **error);

/* Each is for a million tokens. */
typedef struct {
    const char *model;
    gint64 input, output, cached_input;
} ModelPrice;

bool store_set_price(Store *store, ModelPrice price, GError **error);

/* Fails with NOT_FOUND. */
bool store_remove_price(Store *store, const char *model, GError **error);

/* Every ModelPrice, by model. */
GPtrArray *store_list_prices(Store *store, Arena *arena, GError **error);

/* An amount as a decimal number, with at least two decimals. */
const char *spend_format_money(Arena *arena, gint64 amount);
