#include "skill_loader/skill_loader.h"

#include "base/file.h"
#include "flow/skill_file.h"

Skill *skill_file_read(Arena *arena, const char *path, GError **error)
{
    const char *text = file_read_text(arena, path, YAML_LARGEST_MIB, error);
    if (!text)
        return NULL;
    Skill *skill = skill_file_parse(arena, text, error);
    if (!skill)
        g_prefix_error(error, "%s, ", path);
    return skill;
}
