/* Makes one element of a Screen: masks its secrets, and shortens its texts. */
#pragma once

#include "screen/raw_screen.h"

/* In bytes, which follow a model's tokens more closely than characters do. */
enum {
    MAX_TEXT_BYTES = 300,
    MAX_NAME_BYTES = 80,
};

typedef struct {
    Arena *arena; /* the screen's */
    Arena *scratch;
    const ScreenSecret *secrets;
    Rect bounds;
} ScreenBuilder;

/* With no id, and no label unless it has its own. */
ScreenElement element_build(const ScreenBuilder *builder, const RawElement *raw);

bool element_shows_secret(const ScreenBuilder *builder, const RawElement *raw);

/* `text` masked, folded to one line and cut to `limit` bytes, in the screen's arena. NULL if it is
 * NULL or blank. */
const char *element_text(const ScreenBuilder *builder, const char *text, size_t limit);
