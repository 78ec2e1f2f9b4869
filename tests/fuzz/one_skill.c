#include "flow/skill_file.h"

/* The linker puts this in place of skill_file_read, so that no input makes a fuzzer open a file.
 * NOLINTBEGIN: the linker chooses the name. */
Skill *__wrap_skill_file_read(Arena *arena, const char *path, GError **error);
Skill *__wrap_skill_file_read(Arena *arena, const char *path G_GNUC_UNUSED, GError **error)
/* NOLINTEND */
{
    return skill_file_parse(arena,
                            "{goal: 'Open {{item}}', parameters: {item: Mail},"
                            " steps: [{tool: tap, target: '{{item}}'}]}",
                            error);
}
