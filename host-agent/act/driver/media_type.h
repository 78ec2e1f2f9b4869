/* The media type that a browser would give a chosen file. Private to this folder. */
#pragma once

/* By the name's extension; "" if that is not a common one. */
const char *media_type_of(const char *name);
