/* Adds stored decisions to the index that search.h reads. */
#pragma once

#include "store/store.h"

/* Only this much of a decision's text is indexed, which bounds the work for each. */
#define INDEXER_TEXT_BYTES 32768

/* Indexes some of the oldest decisions that wait for it. Any number of processes may do so at once.
 * Returns how many, or -1 on an error. */
int store_index_decisions(Store *store, GError **error);
