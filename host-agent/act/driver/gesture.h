/* A gesture as W3C pointer actions. Pure, and private to this folder. */
#pragma once

#include "driver/driver.h"

typedef enum { POINTER_PHONE_FINGER, POINTER_BROWSER_FINGER, POINTER_MOUSE } Pointer;

/* The body of a request to perform it. The caller owns the reference. */
json_t *gesture_to_actions(Gesture gesture, Pointer pointer);
