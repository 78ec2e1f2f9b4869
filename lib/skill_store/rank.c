#include "skill_store/rank.h"

#include "skill/wording.h"
#include "skill_store/terms.h"

#include <math.h>
#include <string.h>

enum { MOST_TERMS = 32 }; /* of a query: one bit for each */

#define EMBEDDING_SHARE 0.8  /* of a score; the words have the rest */
#define STEP_TERM_WEIGHT 0.5 /* of a term that is in a skill's steps but not in its goal */

/* Which of the query's terms a skill has. */
typedef struct {
    const Entry *entry;
    guint32 in_text, in_goal;
} Hits;

typedef struct {
    GPtrArray *terms;
    size_t skill_counts[MOST_TERMS]; /* how many skills have each */
    double weights[MOST_TERMS];      /* together 1 */
} Query;

static bool is_eligible(const Entry *entry, const Ranking *ranking)
{
    const Pb__SearchSkillsRequest *request = ranking->request;
    if (!g_str_equal(entry->project, ranking->project))
        return false;
    return (entry->is_active || request->include_inactive) &&
           (!request->platform || !entry->platform || entry->platform == (int)request->platform) &&
           (!*request->app || !*entry->app || g_str_equal(entry->app, request->app));
}

static Hits find_terms(Query *query, const Entry *entry)
{
    Hits hits = {entry, 0, 0};
    for (guint i = 0; i < query->terms->len; i++) {
        if (!strstr(entry->text_terms, query->terms->pdata[i]))
            continue;
        query->skill_counts[i]++;
        hits.in_text |= 1U << i;
        hits.in_goal |= strstr(entry->goal_terms, query->terms->pdata[i]) ? 1U << i : 0;
    }
    return hits;
}

/* The rarer a term, the more it weighs, as in BM25. */
static void weigh_terms(Query *query, size_t skills)
{
    double total = 0;
    for (guint i = 0; i < query->terms->len; i++) {
        double skill_counts = (double)query->skill_counts[i];
        total += query->weights[i] =
            log(1 + ((double)skills - skill_counts + 0.5) / (skill_counts + 0.5));
    }
    for (guint i = 0; i < query->terms->len; i++)
        query->weights[i] /= total;
}

/* The share of the query's weight that the skill has. */
static double score_words(const Query *query, Hits hits)
{
    double score = 0;
    for (guint i = 0; i < query->terms->len; i++) {
        if (hits.in_text >> i & 1)
            score += query->weights[i] * (hits.in_goal >> i & 1 ? 1 : STEP_TERM_WEIGHT);
    }
    return score;
}

static Candidate score_entry(Ranking *ranking, Arena *scratch, const Query *query, Hits hits)
{
    const Entry *entry = hits.entry;
    Candidate candidate = {entry->skill_id, entry->version, score_words(query, hits), false, 0};
    if (vector_is_comparable(ranking->query_vector, entry->vector)) {
        double cosine = vector_cosine(ranking->query_vector, entry->vector);
        candidate.score =
            EMBEDDING_SHARE * MAX(cosine, 0) + (1 - EMBEDDING_SHARE) * candidate.score;
        ranking->by_vector++;
    }
    candidate.score = MIN(candidate.score, 1);
    if (wording_match(scratch, entry->wording, ranking->request->query)) {
        candidate.score = 1;
        candidate.same_wording = true;
        candidate.literal_size = strlen(wording_shape(scratch, entry->wording)) -
                                 strlen("{{}}") * wording_names(scratch, entry->wording)->len;
    }
    return candidate;
}

static bool is_better(const Candidate *a, const Candidate *b)
{
    if (a->same_wording != b->same_wording)
        return a->same_wording;
    if (a->literal_size != b->literal_size)
        return a->literal_size > b->literal_size;
    return a->score != b->score ? a->score > b->score : strcmp(a->skill_id, b->skill_id) < 0;
}

static void keep_if_among_best(Ranking *ranking, Candidate candidate)
{
    GArray *best = ranking->best;
    guint place = best->len;
    while (place > 0 && is_better(&candidate, &g_array_index(best, Candidate, place - 1)))
        place--;
    if (place == ranking->limit || candidate.score <= 0)
        return;
    g_array_insert_val(best, place, candidate);
    g_array_set_size(best, MIN(best->len, ranking->limit));
}

void rank_find_wording(const GPtrArray *entries, void *context)
{
    Ranking *ranking = context;
    g_autoptr(Arena) scratch = arena_new();
    for (guint i = 0; i < entries->len && !ranking->has_wording; i++) {
        const Entry *entry = entries->pdata[i];
        if (!is_eligible(entry, ranking))
            continue;
        ranking->eligible++;
        ranking->has_wording = wording_match(scratch, entry->wording, ranking->request->query);
    }
}

void rank_entries(const GPtrArray *entries, void *context)
{
    Ranking *ranking = context;
    g_autoptr(Arena) scratch = arena_new();
    Query query = {.terms = terms_of_query(scratch, ranking->request->query, MOST_TERMS)};
    Hits *hits = ARENA_NEW(scratch, Hits, entries->len);
    ranking->eligible = ranking->by_vector = 0;
    for (guint i = 0; i < entries->len; i++) {
        if (is_eligible(entries->pdata[i], ranking))
            hits[ranking->eligible++] = find_terms(&query, entries->pdata[i]);
    }
    weigh_terms(&query, ranking->eligible);

    ranking->best = arena_adopt(ranking->arena, g_array_new(FALSE, FALSE, sizeof(Candidate)),
                                (GDestroyNotify)g_array_unref);
    for (size_t i = 0; i < ranking->eligible; i++)
        keep_if_among_best(ranking, score_entry(ranking, scratch, &query, hits[i]));
    for (guint i = 0; i < ranking->best->len; i++) {
        Candidate *kept = &g_array_index(ranking->best, Candidate, i);
        kept->skill_id = arena_strdup(ranking->arena, kept->skill_id);
    }
}
