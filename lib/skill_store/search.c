/* SearchSkills. It first looks for a skill with the same wording. If there is one, the embedding
 * only orders the other matches, and gets a shorter timeout. */
#include "base/fault.h"
#include "base/text.h"
#include "event/event.h"
#include "message/message.h"
#include "skill/format.h"
#include "skill_store/database.h"
#include "skill_store/rank.h"
#include "skill_store/skill_store.h"
#include "skill_store/state.h"

enum {
    DEFAULT_MATCHES = 10,
    MOST_MATCHES = 100,
    LARGEST_OFFSET = 1000,
    LONGEST_EMBEDDED_QUERY = 1000,
    EMBED_TIMEOUT_MS = 3000,
    EMBED_TIMEOUT_WITH_A_MATCH_MS = 200,
};

static bool check_request(const Pb__SearchSkillsRequest *request, Arena *arena, GError **error)
{
    if (!event_check_goal(arena, request->query, error)) {
        g_prefix_error(error, "query: ");
        return false;
    }
    if (!message_enum_name(arena, &pb__platform__descriptor, (int)request->platform))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "platform has a value that this version does not know");
    if (request->offset > LARGEST_OFFSET)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "offset must be at most %d", LARGEST_OFFSET);
    if (request->limit >= 0)
        return true;
    return FAULT(error, FAULT_INVALID_ARGUMENT, "limit must not be negative");
}

/* Leaves at least half of the caller's time for the answer by words. */
static Deadline embed_deadline(const SkillStoreCall *call, bool has_wording)
{
    return deadline_within(call->deadline,
                           MIN(has_wording ? EMBED_TIMEOUT_WITH_A_MATCH_MS : EMBED_TIMEOUT_MS,
                               deadline_left_ms(call->deadline) / 2));
}

/* Sets the ranking's query vector, or else `*why_not`. */
static bool embed_query(const char **why_not, const SkillStoreCall *call, Ranking *ranking,
                        GError **error)
{
    Embedder *embedder = call->skill_store->embedder;
    if (!embedder) {
        *why_not = "no embedding model is set; set AI_EMBEDDING_BASE_URL and AI_EMBEDDING_MODEL";
        return true;
    }
    if (!catalog_use(call->skill_store->catalog, rank_find_wording, ranking, error))
        return false;
    if (ranking->eligible == 0)
        return true;

    g_autoptr(GError) cause = NULL;
    const char *query =
        text_shorten(call->arena, ranking->request->query, LONGEST_EMBEDDED_QUERY, "");
    const Embedding *embedding = embedder_embed(embedder, call->arena, &query, 1,
                                                embed_deadline(call, ranking->has_wording), &cause);
    if (!embedding) {
        *why_not = arena_strdup(call->arena, cause->message);
        return true;
    }
    ranking->query_vector = vector_of_embedding(call->arena, *embedding);
    if (call->skill_store->is_local && !ranking->has_wording)
        backlog_catch_up(call->skill_store->backlog, call->deadline);
    return true;
}

/* An older host would ignore the fields that keep a newer skill safe. */
static bool is_too_new(const Skill *skill, const Pb__SearchSkillsRequest *request)
{
    const guint32 newest = MAX(request->newest_format, SKILL_FIRST_FORMAT);
    return request->platform && (guint32)skill_format(skill) > newest;
}

/* How many of the best matches this page and those before it have. */
static guint page_end(const Pb__SearchSkillsRequest *request)
{
    return request->offset + (request->limit ? MIN(request->limit, MOST_MATCHES) : DEFAULT_MATCHES);
}

/* Passes over a skill that has been deleted since it was ranked. */
static bool read_matches(Pb__SearchSkillsResponse *response, const SkillStoreCall *call,
                         const Pb__SearchSkillsRequest *request, const GArray *best, GError **error)
{
    g_auto(SqlLease) lease = sql_pool_lease(call->skill_store->pool, error);
    if (!lease.sql)
        return false;
    GPtrArray *matches = arena_list(call->arena);
    size_t size = 0;
    guint next = request->offset;
    for (; next < MIN(best->len, page_end(request)) && size < SKILL_STORE_REPLY_BYTES; next++) {
        const Candidate *candidate = &g_array_index(best, Candidate, next);
        g_autoptr(GError) cause = NULL;
        Pb__SkillMatch *match = message_new(call->arena, &pb__skill_match__descriptor);
        match->skill =
            skill_db_read(lease.sql, call->arena, candidate->skill_id, candidate->version, &cause);
        if (fault_is(cause, FAULT_NOT_FOUND))
            continue;
        if (!match->skill)
            return fault_pass(error, &cause);
        if (is_too_new(match->skill, request))
            continue;
        match->score = candidate->score;
        match->same_wording = candidate->same_wording;
        size += protobuf_c_message_get_packed_size(&match->base);
        g_ptr_array_add(matches, match);
    }
    MESSAGE_SET_LIST(response, matches, matches);
    if (next < best->len && next <= LARGEST_OFFSET)
        response->next_offset = next;
    return true;
}

Pb__SearchSkillsResponse *skill_store_search(const SkillStoreCall *call,
                                             const Pb__SearchSkillsRequest *request, GError **error)
{
    if (!check_request(request, call->arena, error))
        return NULL;
    Pb__SearchSkillsResponse *response =
        message_new(call->arena, &pb__search_skills_response__descriptor);
    Ranking ranking = {
        .arena = call->arena,
        .request = request,
        .project = skill_db_project(call),
        .limit = page_end(request) + 1, /* the last only shows that there is another page */
    };
    if (!embed_query(&response->words_only, call, &ranking, error))
        return NULL;
    if (!catalog_use(call->skill_store->catalog, rank_entries, &ranking, error))
        return NULL;
    if (!response->words_only && ranking.eligible > 0 && ranking.by_vector == 0)
        response->words_only = arena_printf(call->arena, "the skills have no embeddings by %s yet",
                                            embedder_model(call->skill_store->embedder));
    return read_matches(response, call, request, ranking.best, error) ? response : NULL;
}
