/* Adds up the model tokens of one transaction, and writes them to the table `spend`. Private to
 * this folder. */
#pragma once

#include "store/store.h"

typedef struct SpendTally SpendTally;

typedef struct {
    const char *project;
    const char *submitter;
    gint64 time; /* in microseconds since 1970; only its day counts */
} Spender;

SpendTally *spend_tally_new(Arena *arena);

/* `model` and `usage` may be NULL. Borrows the texts. */
void spend_tally_add(SpendTally *tally, Spender spender, const char *model, const Pb__Usage *usage);

/* It locks rows that other tasks share, so call it last in the transaction. */
bool spend_tally_write(const SpendTally *tally, Sql *sql, GError **error);
