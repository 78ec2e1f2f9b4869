/* A skill file. One that is taken must be written out, read again and written the same. */
#include "base/fault.h"
#include "base/text.h"
#include "flow/skill_file.h"
#include "fuzz.h"
#include "skill/wording.h"

FUZZ()
{
    g_autoptr(GError) error = NULL;
    const Skill *skill = skill_file_parse(arena, text_mend(arena, bytes, size), &error);
    if (!skill) {
        g_assert(fault_is(error, FAULT_INVALID_ARGUMENT));
        g_assert(g_str_has_prefix(error->message, "line "));
        return;
    }
    wording_match(arena, skill->wording, skill->goal);

    const char *written = skill_file_write(arena, skill);
    const Skill *again = skill_file_parse(arena, written, &error);
    g_assert_no_error(error);
    g_assert(skill_same_flow(skill, again));
    g_assert_cmpstr(skill_file_write(arena, again), ==, written);
}
