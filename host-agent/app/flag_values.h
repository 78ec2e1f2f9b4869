/* Parses the flags and operands whose values have a structure. Each function fails with
 * INVALID_ARGUMENT, naming the flag. */
#pragma once

#include "flow/check_list.h"

/* An argument as valid UTF-8. NULL passes through. */
const char *flag_text(Arena *arena, const char *argument);

/* The values of --set, as an object of texts. `assignments` may be NULL. */
json_t *flag_assignments(Arena *arena, const char *const *assignments, GError **error);

/* The labels or tags that `flag` was given, with commas between. `list` may be NULL. */
GPtrArray *flag_names(Arena *arena, const char *flag, const char *list, GError **error);

/* The checks that `flag` was given. `texts` may be NULL. */
CheckList *flag_checks(Arena *arena, const char *flag, const char *const *texts, GError **error);

bool flag_check_task_id(const char *task_id, GError **error);
