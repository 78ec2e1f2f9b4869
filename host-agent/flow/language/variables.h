/* A flow's variables: those that its files declare, those that it has read from screens, and the
 * built-in ones. Pure. */
#pragma once

#include "yaml/node.h"

enum { VARIABLES_MOST = 100 }; /* in one mapping */

/* What differs from one attempt at a case to the next. */
typedef struct {
    const char *unique;
    GDate today;
} BuiltIns;

/* Some variables' values, as three objects of texts with the same keys. They differ in the parts
 * that were read from a screen, which must stay plain values. */
typedef struct {
    json_t *plain;
    json_t *authored; /* those parts are a question mark */
    json_t *for_url;  /* they are percent-encoded */
} Values;

/* The variables that one file's steps see. */
typedef struct VariableScope {
    const struct VariableScope *outer; /* that of the including file, or NULL */
    Values declared;
    json_t *read; /* shared by all the scopes of a flow */
    const BuiltIns *built_ins;
} VariableScope;

/* Stand-ins with which a flow is checked before it runs. */
const BuiltIns *variables_sample_built_ins(Arena *arena);

/* Gives {{today+7}} and {{today-7}} the form of any other name, in all the texts of a new tree. */
void variables_rename_dates(Arena *arena, const YamlNode *node);

bool variables_is_built_in(const char *name);

/* Adds the names that the node's texts use, each once. */
void variables_collect_names(GPtrArray *names, Arena *arena, const YamlNode *node);

/* Fails with INVALID_ARGUMENT, naming the line, unless the entry's key can name a variable. */
bool variables_check_name(const YamlNode *entry, GError **error);

/* `templates` is an object of texts, which may use the built-in variables. */
VariableScope *variables_new_scope(Arena *arena, const json_t *templates,
                                   const BuiltIns *built_ins);

/* The same for an included file, whose `templates` may use any variable of `outer`. */
VariableScope *variables_nest_scope(Arena *arena, const json_t *templates,
                                    const VariableScope *outer);

/* NULL passes through. */
const char *variables_fill(Arena *arena, const VariableScope *scope, const char *template);

bool variables_is_declared(const VariableScope *scope, const char *name);
bool variables_has(const VariableScope *scope, const char *name);

/* Fails with INVALID_ARGUMENT, naming the line, if a text under `node` has {{…}} that is neither a
 * secret nor a variable with a value. */
bool variables_check_used(const VariableScope *scope, const YamlNode *node, GError **error);

/* The same for a variable with a brace too few, as in ${name}. No screen would have that text, so a
 * check that it is gone would always hold. */
bool variables_check_braces(const VariableScope *scope, const YamlNode *node, GError **error);

/* The values of those of `names` that have one. */
Values variables_select(Arena *arena, const VariableScope *scope, const GPtrArray *names);

/* Whether the template takes in anything that was read from a screen. */
bool values_bring_read_text(const Values *values, const char *template);

/* Whether such a text makes a secret's placeholder there, alone or with its neighbours. */
bool values_forge_secret(const Values *values, const char *template);
