/* Recordings over fake screens, and the skills that are learned from them. */
#pragma once

#include "fake_screen.h"
#include "learn/learn.h"

Recording *start(Arena *arena, const char *screen);

/* With NULL for `after`, the screen stays as it is. */
RecordedStep *record_step(Recording *recording, const char *tool, const char *arguments,
                          const char *after);
RecordedStep *tap(Recording *recording, int element, const char *after);

#define LEARN(...) learn_skill(arena, &(Lesson){.recording = recording, __VA_ARGS__}, error)

/* A value of the skill's file: of a step, counted from 1, or with 0 of the whole. */
const json_t *part(Arena *arena, const Skill *skill, int step, const char *key);
