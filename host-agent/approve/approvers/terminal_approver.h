/* Asks the person at the host's terminal. */
#pragma once

#include "task/approver.h"

#include <stdio.h>

/* Lives as long as `arena`. `input` and `output` are a terminal. Any number of threads may use it,
 * and it asks one question at a time. */
Approver *terminal_approver_new(Arena *arena, int input, FILE *output);
