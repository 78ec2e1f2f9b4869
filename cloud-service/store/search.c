#include "store/search.h"

#include "base/fault.h"
#include "message/message.h"
#include "store/listing.h"
#include "store/schema.h"
#include "words/words.h"

#include <string.h>

enum { LONGEST_QUERY = 1000 };

/* The ARRAY keeps PostgreSQL from walking all decisions by age in the hope of an early match. */
static const char *has_terms(const Store *store)
{
    return store->is_postgresql ? "decision_search.id = ANY (ARRAY(SELECT id FROM decision_search"
                                  " WHERE string_to_array(words, ' ') @> string_to_array(?, ' ')))"
                                : "decision_search.id IN (SELECT rowid FROM decision_by_word WHERE "
                                  "decision_by_word MATCH ?)";
}

static bool filter(Listing *listing, const Store *store, Arena *arena,
                   const Pb__SearchDecisionsRequest *request, GError **error)
{
    const char *outcome = message_enum_name(arena, &pb__outcome__descriptor, request->outcome);
    if (!outcome)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "outcome has a value that this version does not know");
    if (strlen(request->query) > LONGEST_QUERY)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "query must be at most %d bytes",
                     LONGEST_QUERY);

    const char *terms = words_of_query(arena, request->query);
    if (*terms)
        listing_where(listing, arena, has_terms(store), sql_text(terms));
    if (*request->tool_name)
        listing_where(listing, arena, "tool_name = ?", sql_text(request->tool_name));
    if (*request->page)
        listing_where(listing, arena, "page = ?", sql_text(request->page));
    if (request->outcome)
        listing_where(listing, arena, "outcome = ?", sql_text(outcome));
    bool has_criterion = *request->query ? *terms != '\0' : listing->value_count > 0;
    if (!has_criterion)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "query must have a word, or be empty beside a filter");
    return true;
}

Pb__SearchDecisionsResponse *store_search_decisions(Store *store, Viewer viewer, Arena *arena,
                                                    const Pb__SearchDecisionsRequest *request,
                                                    GError **error)
{
    Listing listing = {
        .tables = {&schema_decision, &schema_step_result, &schema_step_verdict},
        .index = "decision_search",
        .order = {{"decision_search.id", SQL_INTEGER}},
        .descending = true,
    };
    if (!filter(&listing, store, arena, request, error))
        return NULL;
    const char *host = viewer_host_filter(viewer);
    if (host)
        listing_where(&listing, arena,
                      "decision_search.task_id IN (SELECT task_id FROM task WHERE host = ?)",
                      sql_text(host));
    Page page;
    if (!listing_read(&page, store, arena, &listing, request->page_size, request->page_token,
                      error))
        return NULL;
    Pb__SearchDecisionsResponse *response =
        message_new(arena, &pb__search_decisions_response__descriptor);
    MESSAGE_SET_LIST(response, decisions, page.messages[0]);
    MESSAGE_SET_LIST(response, results, page.messages[1]);
    MESSAGE_SET_LIST(response, verdicts, page.messages[2]);
    response->next_page_token = page.next_token;
    return response;
}
