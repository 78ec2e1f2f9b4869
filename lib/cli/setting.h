/* A setting is one row, which gives its flag, variable, default, check and help.
 * A flag beats its variable, which beats the default. An empty variable counts as unset. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

typedef enum {
    SETTING_TEXT,   /* const char *, NULL if unset */
    SETTING_NUMBER, /* gint64, 0 if unset */
    SETTING_SWITCH, /* bool; a flag with no value, or a variable that is true or false */
    SETTING_SECRET, /* a text that has no flag, is never quoted, and may be in VARIABLE_FILE */
    SETTING_URL,    /* a text that is treated as a secret if it holds a password */
    SETTING_LIST,   /* const char *const *, which ends with NULL; a flag that may be repeated */
} SettingKind;

typedef struct {
    const char *flag;        /* without its dashes; NULL if it has none */
    const char *variable;    /* NULL if it has none */
    const char *placeholder; /* names the value in the help, such as "FILE" */
    const char *help;
    const char *fallback; /* the default, as a user would write it */
    SettingKind kind;
    bool required;
    bool has_spaces;    /* a secret that need not be one word */
    bool joins_repeats; /* a list with commas between: a second flag adds to the first */
    size_t offset;      /* of the value within its group's struct */

    gint64 minimum, maximum;    /* of a number */
    const char *const *choices; /* of a text; ends with NULL */
    /* The error's message continues a sentence that starts with the setting's name: "must be…". */
    bool (*check)(const char *value, GError **error);
} Setting;

/* Parts of a row. */
#define SETTING_RANGE(from, to) .kind = SETTING_NUMBER, .minimum = (from), .maximum = (to)
#define SETTING_CHOICES(...) .choices = ((const char *const[]){__VA_ARGS__, NULL})

/* Settings that fill one struct, under one heading of the help. */
typedef struct {
    const char *title;
    const Setting *rows; /* ends with a row of zeros */
} SettingGroup;

/* Stores the setting's value in the struct `values`. `flag_value` is NULL if the flag was not
 * given. Fails with INVALID_ARGUMENT, naming the flag or the variable that was wrong. */
bool setting_resolve(void *values, Arena *arena, const Setting *setting, const char *flag_value,
                     char **environment, GError **error);

/* Whether VARIABLE_FILE is read too. */
bool setting_has_file(const Setting *setting);
