/* Which button of a phone's alert accepts it, and which refuses it. Pure.
 *
 * Appium's drivers go by position, and on many permission prompts that is the opposite button. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

typedef struct {
    const char *label; /* never NULL */
    const char *id;    /* Android's resource id, or NULL */
} DialogButton;

/* Whether a view with this resource id, which may be NULL, is a button of one of Android's alerts.
 */
bool dialog_is_android_button(const char *id);

/* The index of the button to press; -1 if that is in doubt. */
int dialog_choose_button(const DialogButton *buttons, int count, bool accept);
