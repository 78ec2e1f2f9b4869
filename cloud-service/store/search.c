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
    /* For find_in_growing_ranges. */
    FIRST_SCAN_IDS = 1000,
    COMMON_ONE_IN = 100,
};

enum { FILTER_TOOL, FILTER_PAGE, FILTER_OUTCOME, FILTER_HOST, FILTER_TIME, FILTER_COUNT };

typedef struct {
    Store *store;
    Arena *arena;
    const char *project;
    /* Each is empty if it does not narrow the search. */
    const char *terms, *filters[FILTER_COUNT];
    gint64 created_after, created_before; /* of the task; FILTER_TIME has them as text */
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
    search->filters[FILTER_TIME] = "";
    if (after || before)
        search->filters[FILTER_TIME] =
            arena_printf(search->arena, "%" G_GINT64_FORMAT " %" G_GINT64_FORMAT,
                         search->created_after, search->created_before);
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
    search->filters[FILTER_TOOL] = request->tool_name;
    search->filters[FILTER_PAGE] = request->page;
    search->filters[FILTER_OUTCOME] = request->outcome ? outcome : "";

    bool has_filter = *request->tool_name || *request->page || request->outcome;
    if (!*search->terms && (*request->query || !has_filter))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "query must have a word, or be empty beside a filter");
    return read_times(search, request, error);
}

/* A subquery, so that no planner can turn it into a join that reads the whole table. */
#define OF_STEP(table, column) \
    "(SELECT " column " FROM " table " WHERE task_id = s.task_id AND step_index = s.step_index)"

/* A range and an order, so that the planner takes the index however common the value is. */
#define STEPS_WITH(table, key, value)                                                            \
    "SELECT task_id, step_index FROM " table " WHERE " key " >= " value " AND " key " <= " value \
    " ORDER BY " key

/* In the order of Search.filters, with the parameters of run_query. */
static const struct {
    const char *condition; /* on decision_search as `s` */
    const char *steps;     /* gives, from an index, at least the steps that meet it */
} filters[FILTER_COUNT] = {
    {OF_STEP("planner_decision_log", "tool_name") " = $5",
     STEPS_WITH("planner_decision_log", "substr(tool_name, 1, 100)", "substr($5, 1, 100)")},
    {OF_STEP("planner_decision_log", "page") " = $6",
     STEPS_WITH("planner_decision_log", "substr(page, 1, 100)", "substr($6, 1, 100)")},
    {OF_STEP("step_verdict", "outcome") " = $7", STEPS_WITH("step_verdict", "outcome", "$7")},
    {"(SELECT host FROM task WHERE task_id = s.task_id) = $8",
     "SELECT task_id, step_index FROM task JOIN decision_search USING (task_id)"
     " WHERE task.project = $9 AND host = $8"},
    {"(SELECT created_at >= $11 AND created_at < $12 FROM task WHERE task_id = s.task_id)",
     "SELECT task_id, step_index FROM task JOIN decision_search USING (task_id)"
     " WHERE task.project = $9 AND created_at >= $11 AND created_at < $12"},
};

/* A way to find the decisions that have the terms, which are $4. */
typedef struct {
    const char *tables; /* with decision_search as `s` */
    const char *id;
    const char *has_terms;
} Source;

static const Source all_decisions = {"decision_search s", "s.id", "TRUE"};

/* FTS5 gives its matches in the order of their ids. */
static const Source sqlite_word_index = {
    "decision_by_word w CROSS JOIN decision_search s ON s.id = w.rowid", "w.rowid",
    "decision_by_word MATCH $4"};

/* The || keeps the planner from using the index. */
static const Source postgresql_word_scan = {
    "decision_search s", "s.id", "string_to_array(words || '', ' ') @> string_to_array($4, ' ')"};

/* GIN gives every match, in no order, so it is slow for a common word. The OFFSET keeps the planner
 * from scanning by id in the hope of an early match. */
static const Source postgresql_word_index = {
    "(SELECT id, task_id, step_index, project FROM decision_search"
    " WHERE string_to_array(words, ' ') @> string_to_array($4, ' ') OFFSET 0) s",
    "s.id", "TRUE"};

/* From `low` up to but not including `high`. */
typedef struct {
    gint64 low, high;
} IdRange;

static const SqlRows *run_query(const Search *search, const char *query, IdRange range,
                                GError **error)
{
    const char *const *values = search->filters;
    return sql_pool_query(
        search->store->pool, search->arena, query,
        SQL_PARAMS(sql_integer(range.low), sql_integer(range.high),
                   sql_integer((gint64)(search->wanted - search->ids->len)),
                   sql_text(search->terms), sql_text(values[FILTER_TOOL]),
                   sql_text(values[FILTER_PAGE]), sql_text(values[FILTER_OUTCOME]),
                   sql_text(values[FILTER_HOST]), sql_text(search->project),
                   sql_integer(range.high - range.low), sql_integer(search->created_after),
                   sql_integer(search->created_before)),
        error);
}

static char *describe_range(const Search *search, Source source)
{
    return arena_printf(search->arena, "%s WHERE s.project = $9 AND %s >= $1 AND %s < $2 AND %s",
                        source.tables, source.id, source.id, source.has_terms);
}

/* Adds the ids in the range that have the terms and pass the filters, highest first. */
static bool find_ids(Search *search, Source source, IdRange range, GError **error)
{
    GString *query = arena_string(search->arena);
    g_string_printf(query, "SELECT s.id FROM %s", describe_range(search, source));
    for (int i = 0; i < FILTER_COUNT; i++) {
        if (*search->filters[i])
            g_string_append_printf(query, " AND %s", filters[i].condition);
    }
    g_string_append_printf(query, " ORDER BY %s DESC LIMIT $3", source.id);

    const SqlRows *rows = run_query(search, query->str, range, error);
    if (!rows)
        return false;
    for (size_t i = 0; i < rows->count; i++)
        g_array_append_val(search->ids, rows->cells[i].integer);
    return true;
}

/* Sets `steps` to the query of a filter that fewer than `limit` steps pass, or to NULL. */
static bool find_narrow_filter(const char **steps, const Search *search, gint64 limit,
                               GError **error)
{
    *steps = NULL;
    for (int i = 0; i < FILTER_COUNT && !*steps; i++) {
        if (!*search->filters[i])
            continue;
        const char *query = arena_printf(
            search->arena, "SELECT count(*) FROM (%s LIMIT $10) AS steps", filters[i].steps);
        const SqlRows *count = run_query(search, query, (IdRange){0, limit}, error);
        if (!count)
            return false;
        if (count->cells[0].integer < limit)
            *steps = filters[i].steps;
    }
    return true;
}

static Source restrict_to_steps(const Search *search, Source source, const char *steps)
{
    const char *ids = arena_printf(
        search->arena, "SELECT " OF_STEP("decision_search", "id") " FROM (%s) AS s", steps);
    const char *is_listed = search->store->is_postgresql
                                ? arena_printf(search->arena, "= ANY (ARRAY(%s))", ids)
                                : arena_printf(search->arena, "IN (%s)", ids);
    source.has_terms =
        arena_printf(search->arena, "%s %s AND %s", source.id, is_listed, source.has_terms);
    return source;
}

static bool are_terms_rare(bool *is_rare, const Search *search, IdRange range, GError **error)
{
    const char *query = arena_printf(search->arena, "SELECT count(*) FROM %s",
                                     describe_range(search, postgresql_word_scan));
    const SqlRows *count = run_query(search, query, range, error);
    if (!count)
        return false;
    *is_rare = count->cells[0].integer < (range.high - range.low) / COMMON_ONE_IN;
    return true;
}

/* A scan from the newest decision soon fills a page if matches are common. An index is quick if
 * they are rare. So this scans ranges of doubling width, and after each looks for a filter or terms
 * that are rare enough for their index to give the rest. */
static bool find_in_growing_ranges(Search *search, Source scan, gint64 below, GError **error)
{
    const SqlRows *newest = run_query(
        search, "SELECT max(id) FROM decision_search WHERE project = $9", (IdRange){0}, error);
    if (!newest)
        return false;
    IdRange rest = {0, CLAMP(below, 0, newest->cells[0].integer + 1)};

    for (gint64 width = FIRST_SCAN_IDS;; width *= 2) {
        IdRange range = {rest.high - width, rest.high};
        if (!find_ids(search, scan, range, error))
            return false;
        rest.high = range.low;
        if (search->ids->len == search->wanted || rest.high <= 0)
            return true;

        const char *steps;
        if (!find_narrow_filter(&steps, search, width, error))
            return false;
        if (steps)
            return find_ids(search, restrict_to_steps(search, scan, steps), rest, error);
        bool is_rare = false;
        if (search->store->is_postgresql && *search->terms &&
            !are_terms_rare(&is_rare, search, range, error))
            return false;
        if (is_rare)
            return find_ids(search, postgresql_word_index, rest, error);
    }
}

static bool find_page_ids(Search *search, gint64 below, GError **error)
{
    if (!*search->terms)
        return find_in_growing_ranges(search, all_decisions, below, error);
    if (search->store->is_postgresql)
        return find_in_growing_ranges(search, postgresql_word_scan, below, error);
    return find_in_growing_ranges(search, sqlite_word_index, below, error);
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
        .identity = arena_printf(arena, "%s\n%s\n%s\n%s\n%s\n%s\n%s", search->project,
                                 search->terms, search->filters[FILTER_TOOL],
                                 search->filters[FILTER_PAGE], search->filters[FILTER_OUTCOME],
                                 search->filters[FILTER_HOST], search->filters[FILTER_TIME]),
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
    const char *host = viewer_host_filter(viewer);
    Search search = {.store = store,
                     .arena = arena,
                     .project = viewer.project ? viewer.project : "",
                     .filters[FILTER_HOST] = host ? host : "",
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
