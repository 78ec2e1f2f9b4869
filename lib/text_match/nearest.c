#include "text_match/nearest.h"

#include "base/text.h"
#include "text_match/text_match.h"

#include <string.h>

enum { LONGEST_COMPARED = 400 }; /* bytes */

#define LEAST_SIMILARITY 0.36
#define SIMILARITY_OF_SWAP 0.9
/* What a pair that only the candidate has counts against it. A sentence that holds the wanted words
 * is still near. */
#define WEIGHT_OF_EXTRA_PAIR 0.05

typedef struct {
    const char *text;
    double similarity;
} Candidate;

/* Folded, with a space at each end and in place of punctuation. */
static char *normalize(Arena *arena, const char *text)
{
    const char *folded = text_fold(arena, text_shorten(arena, text, LONGEST_COMPARED, ""));
    return g_strdelimit(arena_printf(arena, " %s ", folded), "_-.,:;!?/*", ' ');
}

static bool differ_by_a_swap(const char *a, const char *b)
{
    while (*a && *a == *b) {
        a++;
        b++;
    }
    return *a && *b && a[0] == b[1] && a[1] == b[0] && g_str_equal(a + 2, b + 2);
}

/* The Tversky index of their pairs of adjacent bytes: 1 if they are equal, 0 if they share none. */
static double similarity_of(const char *wanted, const char *text)
{
    if (differ_by_a_swap(wanted, text)) /* which leaves a short word hardly a pair */
        return SIMILARITY_OF_SWAP;
    const size_t wanted_pairs = strlen(wanted) - 1, text_pairs = strlen(text) - 1;
    size_t shared = 0;
    for (size_t i = 0; i < wanted_pairs; i++)
        shared += strstr(text, (char[]){wanted[i], wanted[i + 1], '\0'}) != NULL;
    const size_t extra = text_pairs - MIN(shared, text_pairs);
    return (double)shared / ((double)wanted_pairs + WEIGHT_OF_EXTRA_PAIR * (double)extra);
}

static int compare_candidates(gconstpointer a, gconstpointer b)
{
    const double first = ((const Candidate *)a)->similarity;
    const double second = ((const Candidate *)b)->similarity;
    return (first < second) - (first > second);
}

GPtrArray *text_nearest(Arena *arena, const char *wanted, const char *const *texts, size_t count,
                        guint limit)
{
    g_autoptr(Arena) scratch = arena_new();
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    const char *normal = normalize(scratch, wanted);
    for (size_t i = 0; i < count; i++) {
        const Candidate candidate = {texts[i], similarity_of(normal, normalize(scratch, texts[i]))};
        if (candidate.similarity >= LEAST_SIMILARITY)
            g_array_append_val(candidates, candidate);
    }
    g_array_sort(candidates, compare_candidates);

    GPtrArray *nearest = arena_list(arena);
    for (guint i = 0; i < candidates->len && nearest->len < limit; i++) {
        const char *text = g_array_index(candidates, Candidate, i).text;
        if (!g_ptr_array_find_with_equal_func(nearest, text, g_str_equal, NULL))
            g_ptr_array_add(nearest, (char *)text);
    }
    return nearest;
}
