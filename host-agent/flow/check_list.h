/* The checks that a person gave for a task: those of a suite's case, and --check and --until. */
#pragma once

#include "screen/screen.h"
#include "skill/skill.h"
#include "yaml/node.h"

enum { CHECK_DEFAULT_TIMEOUT = -1, CHECK_LONGEST_TIMEOUT_SECONDS = 3600 };

typedef struct {
    const Pb__Sign *sign;
    const json_t *values;   /* a text for each variable that the sign uses */
    gint64 timeout_seconds; /* how long it may take to hold, or CHECK_DEFAULT_TIMEOUT */
} Check;

/* An array of Check. Wherever one is only read, NULL is an empty list. */
typedef GPtrArray CheckList;

bool check_list_is_empty(const CheckList *checks);

/* Borrows the check's sign and values. */
void check_list_add(CheckList *checks, Arena *arena, Check check);

/* Adds the checks under a skill file's `finally`. */
void check_list_add_final(CheckList *checks, Arena *arena, const Skill *skill,
                          const json_t *values);

/* Adds one check or a list of them. Fails with INVALID_ARGUMENT, naming the line. */
bool check_list_read(CheckList *checks, Arena *arena, const YamlNode *node, const json_t *values,
                     GError **error);

/* Adds one check as it is written on a command line: "shows: Buy milk". Fails with
 * INVALID_ARGUMENT. */
bool check_list_parse(CheckList *checks, Arena *arena, const char *text, GError **error);

/* The same checks with other values for their variables. Borrows both. */
CheckList *check_list_with_values(Arena *arena, const CheckList *checks, const json_t *values);

/* Whether any is an `ask`. */
bool check_list_needs_model(const CheckList *checks);

/* Whether any does not rest on the model's word, so that a task in which they held is verified. */
bool check_list_verifies(const CheckList *checks);

/* In words, such as `absent "milk"`. */
const char *check_describe(Arena *arena, const Check *check);

/* The texts and the target of a check, with its variables filled in. */
const char *check_filled_text(Arena *arena, const Check *check);

/* Those of the check's values that it uses. The others may be private, such as a password. */
json_t *check_used_values(Arena *arena, const Check *check);

/* NULL if every check holds. Otherwise, what is wrong with the first that does not. This is as far
 * as one screen can tell: `ask` holds, and `absent` does not scroll. */
const char *check_list_find_mismatch(Arena *arena, const CheckList *checks, const Screen *screen);
