/* A skill's wording on the first line, and a goal to match against it on the rest. */
#include "base/text.h"
#include "fuzz.h"
#include "skill/wording.h"

#include <string.h>

FUZZ()
{
    char *wording = text_mend(arena, bytes, size);
    char *end = strchr(wording, '\n');
    const char *goal = end ? end + 1 : wording;
    if (end)
        *end = '\0';
    fuzz_assert_text(wording_shape(arena, wording));

    const json_t *values = wording_match(arena, wording, goal);
    if (!values)
        return;
    const GPtrArray *names = wording_names(arena, wording);
    for (guint i = 0; i < names->len; i++) {
        const char *value = json_doc_text(values, names->pdata[i]);
        g_assert(value && strstr(goal, value));
    }
    fuzz_assert_text(wording_fill(arena, wording, values));
}
