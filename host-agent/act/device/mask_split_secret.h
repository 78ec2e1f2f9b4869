/* Masks a secret that is spread over several boxes, as a one-time code often is. No single text
 * holds such a secret, so the screen's reader does not find it. Pure, and private to this folder.
 */
#pragma once

#include "screen/screen.h"

/* Each box gets the secret's mask, and is added to the screen's `secret_rects`. `secrets` may be
 * NULL. */
void mask_split_secret(Arena *arena, Screen *screen, const ScreenSecret *secrets);
