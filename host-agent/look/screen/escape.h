/* Decodes one URL, JSON or XML escape, such as %20, \n or &amp;. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    ESCAPE_NONE,
    ESCAPE_URL,
    ESCAPE_JSON,
    ESCAPE_XML,
    ESCAPE_KINDS,
} EscapeKind;

/* Reads the escape that `at` starts with, and returns where it ends. NULL if there is none. */
const char *escape_read(gunichar *character, EscapeKind kind, const char *at);
