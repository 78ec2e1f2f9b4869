/* {{secret:NAME}} stands for the value of WHYTAP_SECRET_NAME, which only the device ever gets.
 * A list of secrets has the placeholders as its masks, so secret_mask undoes secrets_expand. */
#pragma once

#include "screen/secret.h"

/* Every secret in `environment`, so that one from an earlier task is masked too. Fails with
 * INVALID_ARGUMENT if one cannot be read. */
const ScreenSecret *secrets_load(Arena *arena, char **environment, GError **error);

/* Fails with INVALID_ARGUMENT if `text`, which the message calls `what`, mentions a secret that is
 * not set. */
bool secrets_check(const ScreenSecret *secrets, const char *what, const char *text, GError **error);

/* `text` with the value of each secret that `goal` mentions. Other placeholders stay as they are.
 */
const char *secrets_expand(Arena *arena, const ScreenSecret *secrets, const char *goal,
                           const char *text);
