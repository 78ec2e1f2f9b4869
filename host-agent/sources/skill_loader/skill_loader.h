/* Reads a skill's file from the disk. */
#pragma once

#include "skill/skill.h"

/* Fails as skill_file_parse does, and the message names the file too. */
Skill *skill_file_read(Arena *arena, const char *path, GError **error);
