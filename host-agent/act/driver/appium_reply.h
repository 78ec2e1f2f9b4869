/* Reads the reply of an Appium server, or of a device cloud in front of one. Pure. Private to this
 * folder. */
#pragma once

#include "http/http.h"
#include "screen/screen.h"

/* The reply's `value`, or NULL with one of the errors that appium.h lists. `url` is the server's.
 * Neither its credentials nor `secrets` reach the message. */
json_t *appium_reply_parse(Arena *arena, const HttpReply *reply, const char *url,
                           const ScreenSecret *secrets, GError **error);
