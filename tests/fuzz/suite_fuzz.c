/* A suite file. */
#include "base/fault.h"
#include "base/text.h"
#include "fuzz.h"
#include "suite/suite_file.h"

#include <string.h>

FUZZ()
{
    g_autoptr(GError) error = NULL;
    const json_t *overrides = json_doc_adopt(arena, json_object());
    const Suite *suite =
        suite_parse(arena, "folder/suite.yaml", text_mend(arena, bytes, size), overrides, &error);
    if (!suite) {
        g_assert(fault_is(error, FAULT_INVALID_ARGUMENT));
        g_assert(g_str_has_prefix(error->message, "line "));
        return;
    }
    GHashTable *stems = arena_text_table(arena);
    for (guint i = 0; i < suite->cases->len; i++) {
        const SuiteCase *test = suite->cases->pdata[i];
        g_assert(g_utf8_validate(test->name, -1, NULL) && g_utf8_validate(test->goal, -1, NULL));
        g_assert(!test->skill != !test->stem);
        /* No case may write over another's skills, or outside their folder. */
        if (test->stem)
            g_assert(g_hash_table_add(stems, (char *)test->stem) &&
                     !strchr(strrchr(test->stem, '/'), '.'));
    }
}
