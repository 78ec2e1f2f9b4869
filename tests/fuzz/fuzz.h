/* What every fuzzer shares. A fuzzer aborts when its parser breaks a promise. */
#pragma once

#include "base/arena.h"

#include <stdint.h>

/* NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Defines the fuzzer. Its body has an `arena`, and the input as `bytes` and `size`. */
#define FUZZ()                                                      \
    static void fuzz(Arena *arena, const char *bytes, size_t size); \
    int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)    \
    {                                                               \
        g_autoptr(Arena) arena = arena_new();                       \
        fuzz(arena, (const char *)data, size);                      \
        return 0;                                                   \
    }                                                               \
    static void fuzz(Arena *arena, const char *bytes, size_t size)

/* NULL passes. */
#define fuzz_assert_text(text) g_assert(!(text) || g_utf8_validate(text, -1, NULL))
