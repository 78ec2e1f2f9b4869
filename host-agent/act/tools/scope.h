/* The apps and sites that a task is limited to. */
#pragma once

#include "screen/screen.h"

/* A list with commas between. An entry is an app's id, or a host with or without a port, which
 * covers its subdomains too, or a scheme with its colon ("myapp:"). NULL allows everything. */
typedef const char *Scope;

/* Fails with INVALID_ARGUMENT; the message starts with "must". */
bool scope_check(const char *scope, GError **error);

/* `place` is an app's id or a URL. One that is NULL or cannot be parsed is allowed only by NULL. */
bool scope_allows(Scope scope, const char *place);
