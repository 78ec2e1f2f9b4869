/* Reads XML as phones write it, which is not always well-formed. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

/* Lives only as long as the call that it is passed to. */
typedef struct {
    const char *name;
    const char **attributes; /* name, value, name, value, ..., NULL */
} XmlTag;

/* Events start again with `reset` if the source has to be repaired. */
typedef struct {
    void (*reset)(void *context);
    bool (*open)(void *context, const XmlTag *tag, GError **error);
    void (*close)(void *context);
} XmlHandler;

/* Fails with INVALID_ARGUMENT, naming the line, or with the error of `open`. */
bool xml_read(const char *text, const XmlHandler *handler, void *context, GError **error);

/* NULL if the attribute is absent or empty. */
const char *xml_text(const XmlTag *tag, const char *name);

/* Whether the attribute is there and has this value. */
bool xml_is(const XmlTag *tag, const char *name, const char *value);

/* 0 if the attribute is absent or not a number. */
double xml_number(const XmlTag *tag, const char *name);
