#pragma once

/* The project of a token that was made without one, and of all that version 0.1.0 stored. */
#define DEFAULT_PROJECT "default"
