/* Adds stored decisions to the index that search.h reads. */
#pragma once

#include "store/store.h"

/* Only this much of a decision's text is indexed, which bounds the work for each. */
#define INDEXER_TEXT_BYTES 32768

/* Search terms as the index has them for this project. Outside the default project each has a tag
 * of the project's, so that a word which is common in one project does not slow another's search.
 * Two projects may share a tag, so a search must check the project too. */
const char *indexer_tag_terms(Arena *arena, const char *project, const char *terms);

/* Indexes some of the oldest decisions that wait for it. Any number of processes may do so at once.
 * Returns how many, or -1 on an error. */
int store_index_decisions(Store *store, GError **error);
