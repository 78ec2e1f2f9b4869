/* A flow: the steps that a person wrote for one case, with its included files written out.
 * docs/flows.md describes the language. Pure. */
#pragma once

#include "flow/check_list.h"
#include "tools/catalog.h"

enum {
    FLOW_MOST_INCLUDE_DEPTH = 8,
    FLOW_MOST_NESTING = 24,         /* `if`, `repeat` and `run` within each other */
    FLOW_MOST_WRITTEN_STEPS = 2000, /* in a case, with its includes */
    FLOW_MOST_SUITE_STEPS = 100000, /* the same in all of a suite's cases */
    FLOW_MOST_TAKEN_STEPS = 10000,  /* in one attempt, with its repeats */
    FLOW_MOST_ROUNDS = 1000,
    FLOW_DEFAULT_ROUNDS = 100, /* of a `repeat` with `while` */
    FLOW_MOST_INTERRUPTIONS = 20,
    FLOW_MOST_INTERRUPTIONS_IN_A_ROW = 3,
};

typedef enum {
    STATEMENT_TOOL,
    STATEMENT_SCROLL_TO,
    STATEMENT_DO,
    STATEMENT_CHECK,
    STATEMENT_READ,
    STATEMENT_RUN,
    STATEMENT_IF,
    STATEMENT_REPEAT,
    STATEMENT_SCREENSHOT,
} StatementKind;

/* One step as it was written. Its texts are templates. */
typedef struct {
    StatementKind kind;
    const char *keyword; /* its key in the file, such as "tap" or "check" */
    const char *file;
    int line;
    GPtrArray *names; /* the variables that it uses */

    Platforms platforms; /* those on which it can be reached */
    bool is_conditional; /* whether it is reached depends on the screen */

    /* The sentence of a `do`, the pattern of a `read`, the file of a `run`, or a screenshot's name.
     */
    const char *text;
    const Pb__Target *targets[TOOL_MAX_ELEMENTS];
    gint64 timeout_seconds; /* or CHECK_DEFAULT_TIMEOUT */
    bool is_optional;
    const CheckList *checks; /* of a `check`, or the condition of an `if` or a `repeat` */

    /* A tool's arguments, or the variables that a `run` gives its file, as an object of texts. */
    const json_t *templates;
    /* Its variables, its sentence and its arguments, with stand-ins for what only a run knows. */
    const json_t *sample_values;
    const char *sample_text;
    const json_t *sample_arguments;

    GPtrArray *outputs; /* the variables that a `read` sets */

    const GPtrArray *body, *otherwise; /* of Statement; `otherwise` may be NULL */
    Platforms wanted_platforms;        /* the condition of an `if` that has no checks */
    gint64 rounds;                     /* of a `repeat`; with checks, the most */

    const char *recording; /* the start of the names of a `do`'s recordings */
    const Skill *skill;    /* or the skill file that it replays */
} Statement;

typedef enum { SECTION_SETUP, SECTION_STEPS, SECTION_TEARDOWN } SectionKind;

typedef struct {
    SectionKind kind;
    const GPtrArray *statements;
} Section;

typedef struct {
    const char *file;         /* the suite's */
    int line;                 /* the case's */
    const json_t *variables;  /* an object of texts, which may use the built-in variables */
    GPtrArray *sections;      /* in the order in which they run */
    GPtrArray *interruptions; /* an `if` for each */
    GPtrArray *statements;    /* all of them, however they are nested */
} Flow;

/* "android", "ios" or "web". */
const char *flow_platform_name(ScreenKind kind);

bool statement_is_for(const Statement *statement, ScreenKind kind);

/* Puts the statement's line before the message, and its file unless that is the suite. Returns
 * false. */
bool statement_locate(const Flow *flow, const Statement *statement, GError **error);

/* Fails with INVALID_ARGUMENT if the platform lacks a tool or an argument that the flow would use
 * on it. */
bool flow_check_platform(const Flow *flow, ScreenKind kind, GError **error);
