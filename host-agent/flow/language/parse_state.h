/* What the parts of the parser share. Private to this folder. */
#pragma once

#include "language/parser.h"
#include "language/variables.h"

struct FlowParser {
    Arena *arena;
    FlowParserOptions options;
    GHashTable *trees;      /* the included files, by name */
    GHashTable *recordings; /* the place of the `do` that has each recording's name */
    guint statement_count;

    /* Of the case being read. */
    Flow *flow;
    GHashTable *readers; /* the node of the `read` that last set each variable */
    gint64 taken_steps;  /* at least, once its repeats are written out */
};

/* Where a list of steps stands. */
typedef struct Block {
    FlowParser *parser;
    const char *file;
    const struct Block *includer; /* the block of the `run` that included the file, or NULL */
    const VariableScope *scope;
    const char *recording_owner; /* how the names of its recordings start */
    Platforms platforms;
    bool is_conditional;
    int depth;
    gint64 times; /* how often it runs, by the `repeat`s around it */
} Block;

/* Adds a statement to the flow. Fails at a limit. */
Statement *parse_new_statement(const Block *block, StatementKind kind, const char *keyword,
                               const YamlNode *node, GError **error);

/* Notes the variables that `node` uses, and sets `values` to their stand-ins. */
bool parse_variables_used(Values *values, Statement *statement, const Block *block,
                          const YamlNode *node, GError **error);

/* A list of one or more steps. */
GPtrArray *parse_steps(const Block *outer, const YamlNode *list, GError **error);

/* Each of these reads the value of a step's key into its statement. */
bool parse_do(Statement *statement, const Block *block, const YamlNode *node, GError **error);
bool parse_check(Statement *statement, const Block *block, const YamlNode *node, GError **error);
bool parse_tool(Statement *statement, const Block *block, const YamlNode *node, GError **error);
bool parse_read(Statement *statement, const Block *block, const YamlNode *node, GError **error);
bool parse_include(Statement *statement, const Block *block, const YamlNode *node, GError **error);

/* A text in which an unquoted # cannot have been meant as part of it. */
bool parse_text(const char **text, const YamlNode *node, GError **error);
