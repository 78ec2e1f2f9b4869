/* A search finds the ids of one page in decision_search, where they grow with time, and then reads
 * those decisions. */
#include "store/search.h"

#include "base/fault.h"
#include "message/message.h"
#include "message/timestamp.h"
#include "search_terms/search_terms.h"
#include "store/indexer.h"
#include "store/listing.h"
#include "store/schema.h"

#include <string.h>

enum {
    LONGEST_QUERY = 1000,
    /* For find_by_terms_on_postgresql. */
    FIRST_SCAN_IDS = 1000,
    COMMON_ONE_IN = 100,
};

typedef struct {
    Store *store;
    Arena *arena;
    const char *project;
    /* Each is empty, or NULL for the host, if it does not narrow the search. */
    const char *terms, *tool_name, *page, *outcome, *host;
    gint64 created_after, created_before; /* of the task; the extremes if they do not narrow it */
    size_t wanted;
    GArray *ids; /* of gint64: those found so far, highest first */
} Search;

static bool read_times(Search *search, const Pb__SearchDecisionsRequest *request, GError **error)
{
    const Pb__Timestamp *after = request->task_created_after;
    const Pb__Timestamp *before = request->task_created_before;
    if (!timestamp_is_valid(after) || !timestamp_is_valid(before))
        return FAULT(
            error, FAULT_INVALID_ARGUMENT,
            "task_created_after and task_created_before must be within the years 1 to 9999");
    search->created_after = after ? timestamp_microseconds(after) : G_MININT64;
    search->created_before = before ? timestamp_microseconds(before) : G_MAXINT64;
    return true;
}

static bool read_request(Search *search, const Pb__SearchDecisionsRequest *request, GError **error)
{
    const char *outcome =
        message_enum_name(search->arena, &pb__outcome__descriptor, request->outcome);
    if (!outcome)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "outcome has a value that this version does not know");
    if (strlen(request->query) > LONGEST_QUERY)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "query must be at most %d bytes",
                     LONGEST_QUERY);
    search->terms = indexer_tag_terms(search->arena, search->project,
                                      search_terms_of_query(search->arena, request->query));
    search->tool_name = request->tool_name;
    search->page = request->page;
    search->outcome = request->outcome ? outcome : "";

    bool has_filter = *search->tool_name || *search->page || *search->outcome;
    if (!*search->terms && (*request->query || !has_filter))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "query must have a word, or be empty beside a filter");
    return read_times(search, request, error);
}

#define STEP_HAS(table, condition)      \
    " AND EXISTS (SELECT 1 FROM " table \
    " r WHERE r.task_id = s.task_id AND r.step_index = s.step_index AND " condition ")"

/* Adds the matching ids from `low` up to but not including `high`, highest first. `source` must
 * give decision_search as `s`, `id` names its id, and `match` may use the terms as $4. */
static bool find_ids(Search *search, const char *source, const char *id, const char *match,
                     gint64 low, gint64 high, GError **error)
{
    GString *query = arena_string(search->arena);
    g_string_printf(query,
                    "SELECT s.id FROM %s WHERE s.project = $9 AND %s >= $1 AND %s < $2 AND %s",
                    source, id, id, match);
    if (*search->tool_name)
        g_string_append(query, STEP_HAS("planner_decision_log", "tool_name = $5"));
    if (*search->page)
        g_string_append(query, STEP_HAS("planner_decision_log", "page = $6"));
    if (*search->outcome)
        g_string_append(query, STEP_HAS("step_verdict", "outcome = $7"));
    if (search->host)
        g_string_append(
            query, " AND s.task_id IN (SELECT task_id FROM task WHERE project = $9 AND host = $8)");
    if (search->created_after > G_MININT64 || search->created_before < G_MAXINT64)
        g_string_append(query, " AND EXISTS (SELECT 1 FROM task t WHERE t.task_id = s.task_id"
                               " AND t.created_at >= $10 AND t.created_at < $11)");
    g_string_append_printf(query, " ORDER BY %s DESC LIMIT $3", id);

    const SqlRows *rows = sql_pool_query(
        search->store->pool, search->arena, query->str,
        SQL_PARAMS(sql_integer(low), sql_integer(high),
                   sql_integer((gint64)(search->wanted - search->ids->len)),
                   sql_text(search->terms), sql_text(search->tool_name), sql_text(search->page),
                   sql_text(search->outcome), sql_text(search->host), sql_text(search->project),
                   sql_integer(search->created_after), sql_integer(search->created_before)),
        error);
    if (!rows)
        return false;
    for (size_t i = 0; i < rows->count; i++)
        g_array_append_val(search->ids, rows->cells[i].integer);
    return true;
}

/* The GIN index gives every match, in no order, so it is slow for a common word. A scan from the
 * newest decision is slow for a rare one. So this scans for as long as matches are common, and asks
 * the index for the rest. */
static bool find_by_terms_on_postgresql(Search *search, gint64 high, GError **error)
{
    const SqlRows *newest = sql_pool_query(search->store->pool, search->arena,
                                           "SELECT max(id) FROM decision_search WHERE project = $1",
                                           SQL_PARAMS(sql_text(search->project)), error);
    if (!newest)
        return false;
    high = CLAMP(high, 0, newest->cells[0].integer + 1);

    for (gint64 width = FIRST_SCAN_IDS;; width *= 2) {
        guint before = search->ids->len;
        /* The || keeps the planner from using the index. */
        if (!find_ids(search, "decision_search s", "s.id",
                      "string_to_array(words || '', ' ') @> string_to_array($4, ' ')", high - width,
                      high, error))
            return false;
        high -= width;
        if (search->ids->len == search->wanted || high <= 0)
            return true;
        if (search->ids->len - before < width / COMMON_ONE_IN)
            break;
    }
    /* The OFFSET keeps the planner from scanning by id in the hope of an early match. */
    return find_ids(search,
                    "(SELECT id, task_id, step_index, project FROM decision_search"
                    " WHERE string_to_array(words, ' ') @> string_to_array($4, ' ') OFFSET 0) s",
                    "s.id", "TRUE", 0, high, error);
}

static bool find_page_ids(Search *search, gint64 below, GError **error)
{
    if (!*search->terms)
        return find_ids(search, "decision_search s", "s.id", "TRUE", 0, below, error);
    if (search->store->is_postgresql)
        return find_by_terms_on_postgresql(search, below, error);
    /* FTS5 gives its matches in the order of their ids. */
    return find_ids(search, "decision_by_word w CROSS JOIN decision_search s ON s.id = w.rowid",
                    "w.rowid", "decision_by_word MATCH $4", 0, below, error);
}

static void restrict_to_ids(Listing *listing, const Search *search, size_t count)
{
    GString *list = arena_string(search->arena);
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(list, "%s%" G_GINT64_FORMAT, i ? "," : "",
                               g_array_index(search->ids, gint64, i));
    const char *condition = "decision_search.id IN (SELECT value FROM json_each('[' || ? || ']'))";
    if (search->store->is_postgresql)
        condition = "decision_search.id = ANY (string_to_array(?, ',')::bigint[])";
    listing_where(listing, search->arena, condition, sql_text(list->str));
}

static bool read_page(Page *page, Search *search, int page_size, const char *page_token,
                      GError **error)
{
    Arena *arena = search->arena;
    Listing listing = {
        .tables = {&schema_decision, &schema_step_result, &schema_step_verdict},
        .index = "decision_search",
        .order = {{"decision_search.id", SQL_INTEGER}},
        .descending = true,
        .identity = arena_printf(
            arena, "%s\n%s\n%s\n%s\n%s\n%s\n%" G_GINT64_FORMAT "\n%" G_GINT64_FORMAT,
            search->project, search->terms, search->tool_name, search->page, search->outcome,
            search->host ? search->host : "", search->created_after, search->created_before),
    };
    PageRequest request;
    if (!listing_parse_request(&request, arena, &listing, page_size, page_token, error))
        return false;
    search->wanted = request.limit + 1; /* the last only shows that there is another page */
    if (!find_page_ids(search, request.after ? request.after->integer : G_MAXINT64, error))
        return false;

    restrict_to_ids(&listing, search, MIN(search->ids->len, request.limit));
    if (!listing_read(page, search->store, arena, &listing, page_size, "", error))
        return false;
    if (!*page->next_token && search->ids->len > request.limit) {
        SqlValue last = sql_integer(g_array_index(search->ids, gint64, request.limit - 1));
        page->next_token = listing_make_token(arena, &listing, &last);
    }
    return true;
}

Pb__SearchDecisionsResponse *store_search_decisions(Store *store, Viewer viewer, Arena *arena,
                                                    const Pb__SearchDecisionsRequest *request,
                                                    GError **error)
{
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(gint64));
    Search search = {.store = store,
                     .arena = arena,
                     .project = viewer.project ? viewer.project : "",
                     .host = viewer_host_filter(viewer),
                     .ids = ids};
    if (!read_request(&search, request, error))
        return NULL;
    Page page;
    if (!read_page(&page, &search, request->page_size, request->page_token, error))
        return NULL;
    Pb__SearchDecisionsResponse *response =
        message_new(arena, &pb__search_decisions_response__descriptor);
    MESSAGE_SET_LIST(response, decisions, page.messages[0]);
    MESSAGE_SET_LIST(response, results, page.messages[1]);
    MESSAGE_SET_LIST(response, verdicts, page.messages[2]);
    response->next_page_token = page.next_token;
    return response;
}
