/* The value of --confirm: which actions wait for a person. Pure. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

/* A list with commas between. An entry is a label, in which * stands for any text, or a tool's
 * name, or "irreversible". NULL holds no action. */
typedef const char *ConfirmList;

/* Fails with INVALID_ARGUMENT; the message starts with "must". */
bool confirm_list_check(const char *list, GError **error);

bool confirm_list_has_tool(ConfirmList list, const char *name);
bool confirm_list_has_irreversible(ConfirmList list);

/* The entry that matches all of `label`, or one part of a row's label, as a person reads them. NULL
 * if there is none, or if `label` is NULL. */
const char *confirm_list_match(Arena *arena, ConfirmList list, const char *label);

/* A list that holds all that either does. */
ConfirmList confirm_list_join(Arena *arena, ConfirmList a, ConfirmList b);
